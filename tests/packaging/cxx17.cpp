// A strict C++17 caller: C linkage, the general call without its C macros, and std::complex.
#include "consumer/expect.h"
#include <vector>

int main() {
  const std::vector<double> x{1, 2, 3, 4, 5, 6};
  double sum = 0;
  EXPECT_OK(sumac_sum_f64(nullptr, x.data(), 6, &sum));
  EXPECT(sum == 21);

  std::vector<double> rows(2);
  sumac_options options{};
  options.axis_count = 1;
  options.axes[0] = 1;
  EXPECT_OK(sumac_reduce(nullptr, SUMAC_MAX, sumac_pitched(x.data(), SUMAC_F64, 3, 2, 3),
                         sumac_vector(rows.data(), SUMAC_F64, 2), &options));
  EXPECT(rows[0] == 3 && rows[1] == 6);

  const std::vector<std::complex<float>> z{{1, 2}, {3, -5}};
  std::complex<float> total;
  EXPECT_OK(sumac_sum_cf32(nullptr, z.data(), 2, &total));
  EXPECT(total == std::complex<float>(4, -3));
}
