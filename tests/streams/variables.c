/* An expression that reads what the program's own regions have written to a variable on the device.
 */
#include "support/cuda.h"
#include "support/device.h"

#include <string.h>
#include <sumac/operators.h>

#pragma omp declare target
static double factor = 1;
#pragma omp end declare target

struct on {
  const double *x;
};

static inline double scaled_at(int64_t i, const struct on *on) { return factor * on->x[i]; }
#define SUMAC_EXPRESSION_NAME scaled
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct on
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

TEST(an_expression_sees_the_programs_variables) {
  require_devices(1);
  const double x[] = {1, 2, 3};
  double sum = 0;
  sumac_status status = SUMAC_OK;
#pragma omp target
  factor = 5;
#pragma omp target data map(to : x)
  status = scaled_reduce(NULL, 3, &(struct on){x}, &sum);
  assert_ok(status);
  assert_true(sum == 30);
}

TEST(such_an_expression_cannot_be_captured) {
  use_gpu(0);
  void *stream = make_stream();
  sumac_queue *q = NULL;
  double *x = NULL;
  assert_ok(sumac_queue_on_stream(stream, &q));
  assert_ok(sumac_alloc(q, 2 * sizeof *x, (void **)&x));
  assert_false(cuda.begin_capture(stream, 0));
  assert_status(scaled_reduce(q, 1, &(struct on){x}, x + 1), SUMAC_ERROR_UNSUPPORTED);
  assert_non_null(strstr(sumac_last_error(), "captured"));
  assert_false(cuda.destroy_executable(end_capture(stream)));
  assert_ok(sumac_free(q, x));
  assert_ok(sumac_queue_destroy(q));
}

TEST(such_an_expression_is_refused_on_a_newer_gpu) {
  if (!stand_in())
    skip_because("it takes the stand-in driver");
  double *x = NULL;
  assert_ok(sumac_alloc(NULL, 2 * sizeof *x, (void **)&x));
  assert_status(scaled_reduce(NULL, 1, &(struct on){x}, x + 1), SUMAC_ERROR_UNAVAILABLE);
  assert_non_null(strstr(sumac_last_error(), "older GPU"));
  assert_ok(sumac_free(NULL, x));
}
