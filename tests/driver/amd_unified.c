/* A program that requires unified memory, on one GPU of the stand-in HSA runtime. */
#include "hsa/stand_in.h"
#include "support/harness.h"

#include <string.h>

#pragma omp requires unified_shared_memory

TEST(host_memory_goes_to_the_gpu_only_with_xnack) {
  enum { LENGTH = 1000 };
  static int32_t x[LENGTH] = {1, 2}, sums[LENGTH];
#pragma omp target map(x)
  x[2] = 0;
  const int before = hsa_record.launches;
  assert_true(before > 0);
  assert_ok(sumac_inclusive_scan(NULL, SUMAC_SUM, SUMAC_ARRAY(x, LENGTH), SUMAC_ARRAY(sums, LENGTH),
                                 NULL));
  const char *gpu = getenv("STAND_IN_GPUS");
  const bool has_xnack = gpu && strstr(gpu, "xnack+");
  assert_int_equal(hsa_record.launches > before, has_xnack);
  assert_int_equal(sums[LENGTH - 1], has_xnack ? 0 : 3);
}
