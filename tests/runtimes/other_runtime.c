/* A runtime that is neither GCC's nor LLVM's, played by this program. Its OpenMP is too old to give
 * a device's address. */
#include "support/cuda.h"

#include <string.h>

enum { N = 100, ONE = 0x3f800000 };
static float by_openmp[N], by_openacc[N], unmapped[N] = {5};
static float *on_device;
static int questions;

static bool is_in(const float *array, const void *address) {
  questions++;
  return (uintptr_t)address - (uintptr_t)array < N * sizeof *array;
}

int omp_get_num_devices(void) { return 1; }
int omp_target_is_present(const void *address, int device) {
  return device == 0 && is_in(by_openmp, address);
}
void *acc_deviceptr(const void *address) {
  return is_in(by_openacc, address)
             ? (char *)on_device + ((const char *)address - (char *)by_openacc)
             : NULL;
}

TEST(it_is_asked_once_it_has_started) {
  float sum = 0;
  assert_ok(sumac_sum_f32(NULL, unmapped, N, &sum));
  assert_int_equal(questions, 0);

  use_gpu(0);
  assert_false(cuda.allocate((void **)&on_device, sizeof by_openacc));
  assert_false(cuda.fill_words(on_device, ONE, N, NULL));
  assert_ok(sumac_sum_f32(NULL, by_openacc + 1, N - 1, &sum));
  assert_true(sum == N - 1);
  assert_ok(sumac_sum_f32(NULL, unmapped, N, &sum));
  assert_true(sum == 5);
  assert_int_equal(sumac_sum_f32(NULL, by_openmp, N, &sum), SUMAC_ERROR_PLACEMENT);
  assert_non_null(strstr(sumac_last_error(), "use_device_ptr"));
}
