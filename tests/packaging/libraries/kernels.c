/* An operator and a region of the project's own, which must both run where Sumac does. */
#include "kernels.h"
#include "../consumer/expect.h"

#include <omp.h>

static inline double total_identity(void) { return 0; }
static inline double total_lift(double x, int64_t index) { return x * (double)index; }
static inline double total_combine(double a, double b) { return a + b; }
static inline double total_finish(double all) { return all; }
#define SUMAC_OP_NAME total
#define SUMAC_OP_INPUT double
#define SUMAC_OP_ACCUMULATOR double
#define SUMAC_OP_RESULT double
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

void check_kernels(void) {
  double x[] = {1, 2, 3};
  double total = 0;
  int on_host = -1;
#pragma omp target data map(to : x)
  {
    EXPECT_OK(total_reduce(NULL, x, 3, &total));
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
  }
  EXPECT(total == 8);
  EXPECT(on_host == (sumac_device_check(0) != SUMAC_OK));
}
