/* When initial values are read, and what they may be. The random cases cover types and layouts. */
#include "support/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 3, BLOCKS = 4, BLOCK = 50000 };

/* Ones, in memory where the back end works. */
static double *ones_for(sumac_queue *q, int64_t count) {
  double *host = malloc((size_t)count * sizeof *host);
  void *ones = NULL;
  assert_non_null(host);
  for (int64_t i = 0; i < count; i++)
    host[i] = 1;
  assert_ok(sumac_alloc(q, (size_t)count * sizeof *host, &ones));
  assert_ok(sumac_copy(q, ones, host, (size_t)count * sizeof *host));
  assert_ok(sumac_queue_wait(q));
  free(host);
  return ones;
}

static double fetch(sumac_queue *q, const double *address) {
  double value = NAN;
  assert_ok(sumac_copy(q, &value, address, sizeof value));
  assert_ok(sumac_queue_wait(q));
  return value;
}

TEST(initial_values_carry_a_scan_from_block_to_block) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  for (int round = 0; round < 4; round++) {
    const int64_t lines = round & 1 ? LINES : 1;
    const int64_t length = (int64_t)BLOCKS * BLOCK;
    double on_host[LINES] = {1, 1, 1};
    double *x = ones_for(q, lines * length + LINES);
    double *carries = round & 2 ? on_host : x + lines * length;
    for (int64_t first = 0; first < length; first += BLOCK) {
      const sumac_view block = sumac_pitched(x + first, SUMAC_F64, BLOCK, lines, length);
      const sumac_view carry = SUMAC_ARRAY(carries, lines);
      assert_ok(
          sumac_exclusive_scan(q, SUMAC_SUM, block, block,
                               SUMAC_OPTIONS(SUMAC_AXES(1), .initial = carry, .total = carry)));
    }
    for (int64_t line = 0; line < lines; line++) {
      assert_true(fetch(q, carries + line) == (double)length + 1);
      for (int64_t i = 0; i < length; i += BLOCK / 2)
        assert_true(fetch(q, x + line * length + i) == (double)i + 1);
    }
    assert_ok(sumac_free(q, x));
  }
  assert_ok(sumac_queue_destroy(q));
}

TEST(initial_values_may_be_the_results) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  const sumac_op *const ops[] = {SUMAC_SUM, SUMAC_EXACT_SUM};
  for (int round = 0; round < 4; round++) {
    const int64_t lines = round & 1 ? LINES : 1;
    double *x = ones_for(q, lines * BLOCK + LINES);
    double *sums = x + lines * BLOCK;
    const sumac_view out = SUMAC_ARRAY(sums, lines);
    for (int block = 0; block < BLOCKS; block++)
      assert_ok(sumac_reduce(q, ops[round / 2], SUMAC_ARRAY(x, lines, BLOCK), out,
                             SUMAC_OPTIONS(SUMAC_AXES(1), .initial = out)));
    for (int64_t line = 0; line < lines; line++)
      assert_true(fetch(q, sums + line) == 1 + BLOCKS * BLOCK);
    assert_ok(sumac_free(q, x));
  }
  assert_ok(sumac_queue_destroy(q));
}

TEST(initial_value_may_be_an_element_that_the_call_overwrites) {
  double x[] = {5, 1, 2};
  assert_ok(sumac_exclusive_scan(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 3), SUMAC_ARRAY(x, 3),
                                 SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&x[2]))));
  assert_true(x[0] == 2 && x[1] == 7 && x[2] == 8);
}

TEST(initial_value_keeps_its_bits_for_a_double_output) {
  const float x[] = {1, 2};
  const double start = 0.1;
  const sumac_options *options = SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&start));
  const sumac_op *const ops[] = {SUMAC_SUM, SUMAC_EXACT_SUM};
  double results[2] = {0};
  for (int op = 0; op < COUNT_OF(ops); op++) {
    assert_ok(sumac_reduce(NULL, ops[op], SUMAC_ARRAY(x, 2), SUMAC_SCALAR(results), options));
    assert_true(results[0] == start + 3);
  }
  assert_ok(sumac_reduce(NULL, SUMAC_MIN, SUMAC_ARRAY(x, 2), SUMAC_SCALAR(results), options));
  assert_true(results[0] == start);
  assert_ok(
      sumac_inclusive_scan(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 2), SUMAC_ARRAY(results, 2), options));
  assert_true(results[0] == start + 1);
}

TEST(initial_bound_of_halves_keeps_its_bits_for_a_float_output) {
  static sumac_f16 zeros[64];
  const mirror m = mirror_begin(zeros, sizeof zeros);
  const float bound = -0x1.800002p30F;
  for (int step = 1; step <= 2; step++) {
    sumac_view x = SUMAC_ARRAY(zeros, 32);
    x.strides[0] = step;
    float least = 0;
    assert_ok(sumac_reduce(NULL, SUMAC_MIN, x, SUMAC_SCALAR(&least),
                           SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&bound))));
    assert_true(least == bound);
  }
  mirror_end(&m);
}

TEST(initial_bound_beyond_the_type_does_not_wrap) {
  const int8_t x[] = {5, 9};
  const uint64_t above = UINT64_MAX;
  const int below = -1000;
  int8_t least = 0;
  uint8_t largest = 0;
  assert_ok(sumac_reduce(NULL, SUMAC_MIN, SUMAC_ARRAY(x, 2), SUMAC_SCALAR(&least),
                         SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&above))));
  assert_ok(sumac_reduce(NULL, SUMAC_MAX, sumac_vector(x, SUMAC_U8, 2), SUMAC_SCALAR(&largest),
                         SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&below))));
  assert_true(least == 5 && largest == 9);
}

/* The result of a block that had only NaNs starts the next. */
TEST(initial_nan_is_an_empty_end_when_skipping) {
  const float x[] = {NAN, -INFINITY};
  float max = 0;
  sumac_range_f32 range = {0};
  sumac_location_f32 peak = {0};
  const sumac_view outs[] = {SUMAC_SCALAR(&max), SUMAC_SCALAR(&range), SUMAC_SCALAR(&peak)};
  const sumac_op *const ops[] = {SUMAC_MAX, SUMAC_MINMAX, SUMAC_ARGMAX};
  for (int i = 0; i < 2; i++) {
    for (int op = 0; op < COUNT_OF(ops); op++)
      assert_ok(sumac_reduce(NULL, ops[op], SUMAC_ARRAY(x + i, 1), outs[op],
                             SUMAC_OPTIONS(.flags = SUMAC_SKIP_NAN, .first_index = i,
                                           .initial = i ? outs[op] : (sumac_view){0})));
    const float ends[] = {max, range.min, range.max, peak.value};
    for (int end = 0; end < COUNT_OF(ends); end++)
      assert_true(i ? ends[end] == -INFINITY : isnan(ends[end]));
    assert_int_equal(peak.index, i ? 1 : -1);
  }
}

static void expect_refusal(sumac_status status, const char *words) {
  assert_status(status, SUMAC_ERROR_ARGUMENT);
  assert_non_null(strstr(sumac_last_error(), words));
}

TEST(initial_values_that_make_no_sense_are_refused) {
  const int32_t x[] = {1, 2, 3, 4};
  const double half = 0.5;
  int64_t sums[4] = {7, 7, 7, 7};
  const sumac_view matrix = SUMAC_ARRAY(x, 2, 2);
  const sumac_view out = SUMAC_ARRAY(sums, 2);
  const struct {
    sumac_view initial;
    const char *words;
  } cases[] = {{{.data = sums + 3}, "SUMAC_SCALAR("},
               {SUMAC_SCALAR(&half), "initial: its type is f64"},
               {SUMAC_ARRAY(x, 3), "initial: its shape"},
               {SUMAC_ARRAY(sums + 1, 2), "overlaps initial"}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(sumac_reduce(NULL, SUMAC_SUM, matrix, out,
                                SUMAC_OPTIONS(SUMAC_AXES(1), .initial = cases[i].initial)),
                   cases[i].words);
  expect_refusal(
      sumac_inclusive_scan(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 4), SUMAC_ARRAY(sums, 4),
                           SUMAC_OPTIONS(.heads = SUMAC_ARRAY(x, 4), .initial = SUMAC_ARRAY(x, 4))),
      "one value");
  for (int i = 0; i < COUNT_OF(sums); i++)
    assert_int_equal(sums[i], 7);
}
