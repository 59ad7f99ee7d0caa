/* A file that is compiled without the offload flags, or by another compiler. */
#define TWIN_FACTOR 5
#include "twin.h"

#include <string.h>

TEST(an_operator_without_kernels_runs_on_the_cpu) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_CPU, 0, false);
  check_twin(q);
  assert_ok(sumac_queue_destroy(q));
}

TEST(an_operator_without_kernels_says_why_it_cannot_take_device_data) {
  if (!backend_is_device())
    skip_because("it needs a device");
  int32_t x[] = {1, 2, 3}, sum = 7;
  const mirror m = mirror_begin(x, sizeof x);
  assert_status(twin_reduce(NULL, x, 3, &sum), SUMAC_ERROR_UNSUPPORTED);
  assert_non_null(strstr(sumac_last_error(), "sumac_add_kernels"));
  assert_int_equal(sum, 7);
  mirror_end(&m);
}
