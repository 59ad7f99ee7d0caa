/* A strict C11 caller: the generic forms, the macros and complex numbers. */
#include "consumer/expect.h"
#include <complex.h>

int main(void) {
  const double x[2][3] = {{1, 2, 3}, {4, 5, 6}};
  double sum = 0, columns[3] = {0};
  EXPECT_OK(sumac_sum(NULL, x[1], 3, &sum));
  EXPECT(sum == 15);
  EXPECT_OK(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x[0], 2, 3), SUMAC_ARRAY(columns, 3),
                         SUMAC_OPTIONS(SUMAC_AXES(0))));
  EXPECT(columns[0] == 5 && columns[1] == 7 && columns[2] == 9);

  const float complex z[] = {1 + 2 * I, 3 - 5 * I};
  float complex total = 0;
  EXPECT_OK(sumac_sum(NULL, z, 2, &total));
  EXPECT(total == 4 - 3 * I);
  return 0;
}
