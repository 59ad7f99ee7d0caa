/* Calls that a user's operator cannot serve. */
#define TWIN_FACTOR 2
#include "twin.h"

#include <string.h>

static const int32_t x[] = {1, 2, 3, 4};

static void assert_refused(sumac_status status, sumac_status expected, const char *word) {
  assert_status(status, expected);
  if (!strstr(sumac_last_error(), word))
    fail_msg("\"%s\" does not mention %s", sumac_last_error(), word);
}

TEST(a_static_operator_keeps_its_own_kernels) { check_twin(NULL); }

TEST(a_shape_that_was_left_out_is_refused_at_the_call) {
  int32_t out[4] = {0};
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  assert_refused(sumac_reduce(q, twin_op(), SUMAC_ARRAY(x, 2, 2), SUMAC_ARRAY(out, 2),
                              SUMAC_OPTIONS(SUMAC_AXES(0))),
                 SUMAC_ERROR_UNSUPPORTED, "SUMAC_SHAPE_AXES");
  assert_refused(sumac_reduce_segments(q, twin_op(), SUMAC_ARRAY(x, 4), SUMAC_ARRAY(x, 3),
                                       SUMAC_ARRAY(out, 2), NULL),
                 SUMAC_ERROR_UNSUPPORTED, "SUMAC_SHAPE_SEGMENTS");
  assert_refused(sumac_inclusive_scan(q, twin_op(), SUMAC_ARRAY(x, 4), SUMAC_ARRAY(out, 4), NULL),
                 SUMAC_ERROR_UNSUPPORTED, "SUMAC_SHAPE_SCAN");
  assert_ok(sumac_reduce(q, twin_op(), sumac_pitched(x, SUMAC_I32, 1, 2, 2), SUMAC_SCALAR(out + 3),
                         NULL));
  assert_ok(sumac_queue_destroy(q));
  assert_memory_equal(out, ((int32_t[]){0, 0, 0, 8}), sizeof out);
}

TEST(other_types_and_stray_options_are_refused) {
  int32_t sum = 7;
  const sumac_view in = SUMAC_ARRAY(x, 4), out = SUMAC_SCALAR(&sum);
  assert_refused(sumac_reduce(NULL, twin_op(), sumac_vector(x, SUMAC_F32, 4), out, NULL),
                 SUMAC_ERROR_UNSUPPORTED, "f32");
  assert_refused(sumac_reduce(NULL, twin_op(), in, out, SUMAC_OPTIONS(.y = in)),
                 SUMAC_ERROR_UNSUPPORTED, "y:");
  assert_refused(sumac_reduce(NULL, twin_op(), in, out, SUMAC_OPTIONS(.arguments = x)),
                 SUMAC_ERROR_UNSUPPORTED, "arguments");
  assert_int_equal(sum, 7);
}

TEST(a_descriptor_of_another_version_is_refused) {
  struct sumac_op other = *twin_op();
  other.version++;
  int32_t sum = 7;
  sumac_type type;
  const sumac_view in = SUMAC_ARRAY(x, 1), out = SUMAC_ARRAY(&sum, 1);
  assert_refused(sumac_reduce(NULL, &other, in, out, NULL), SUMAC_ERROR_VERSION, "recompile");
  assert_refused(sumac_exclusive_scan(NULL, &other, in, out, NULL), SUMAC_ERROR_VERSION,
                 "recompile");
  assert_refused(sumac_reduce_many(NULL, &(sumac_term){.op = &other, .x = in}, 1, out, NULL),
                 SUMAC_ERROR_VERSION, "recompile");
  assert_refused(sumac_accumulator_type(&other, SUMAC_I32, NULL, &type), SUMAC_ERROR_VERSION,
                 "recompile");
  assert_refused(sumac_merge(&other, SUMAC_I32, &sum, x, 1, NULL), SUMAC_ERROR_VERSION,
                 "recompile");
  assert_int_equal(sum, 7);
}
