/* A flat call skips the planner, and no result may show that. The same elements as one row of a
 * matrix are not flat. test_process.c checks which route each takes. */
#include "refusal.h"
#include "support/random.h"

#include <string.h>

enum { MOST = 1000, LARGEST = sizeof(sumac_cf64) };

/* As any type, these bytes are finite numbers of mixed sizes, whose sums depend on their order. */
static char *allocate_elements(void) {
  static uint8_t bytes[2 * MOST * LARGEST];
  rng r = {1};
  for (int i = 0; i < COUNT_OF(bytes); i++)
    bytes[i] = (uint8_t)(i % 2 ? random_between(&r, 0x3c, 0x42) : random_below(&r, 256));
  void *elements = NULL;
  assert_ok(sumac_alloc(NULL, sizeof bytes, &elements));
  assert_ok(sumac_copy(NULL, elements, bytes, sizeof bytes));
  return elements;
}

struct outcome {
  sumac_status status;
  sumac_exact result;
};

/* An accumulator is compared by its result, since its bytes are not all in use. */
static struct outcome run(const sumac_op *op, sumac_view x, sumac_view y, bool in_parts) {
  struct outcome outcome = {SUMAC_OK, {{0}}};
  const sumac_view out = sumac_scalar(&outcome.result, sumac_result_type(op, x.type));
  sumac_exact accumulator = {0};
  sumac_type type = SUMAC_NO_TYPE;
  if (!in_parts || sumac_accumulator_type(op, x.type, NULL, &type) != SUMAC_OK) {
    outcome.status = sumac_reduce(NULL, op, x, out, SUMAC_OPTIONS(.y = y));
    return outcome;
  }
  outcome.status =
      sumac_accumulate(NULL, op, x, sumac_scalar(&accumulator, type), SUMAC_OPTIONS(.y = y));
  if (outcome.status == SUMAC_OK)
    assert_ok(sumac_finish(NULL, op, x.type, &accumulator, out, NULL));
  return outcome;
}

/* Leaves out the padding of a location or of statistics. */
static bool have_same_result(const sumac_op *op, sumac_type input, const struct outcome *a,
                             const struct outcome *b) {
  const size_t size = sumac_type_size(input);
  size_t used = sumac_type_size(sumac_result_type(op, input));
  if (op == SUMAC_ARGMIN || op == SUMAC_ARGMAX || op == SUMAC_ARGABSMAX)
    used = sizeof(int64_t) + (input >= SUMAC_CF32 ? size / 2 : size);
  if (op == SUMAC_STATISTICS)
    used = (input <= SUMAC_F32 ? 16 : 24) + 2 * size;
  return a->status == b->status && memcmp(a->result.words, b->result.words, used) == 0;
}

static void compare_ways(const sumac_op *op, sumac_type type, const char *elements, int64_t n) {
  const char *second = elements + (size_t)MOST * LARGEST;
  const sumac_view absent = {0};
  for (int form = 0; form < 4; form++) {
    const bool paired = form % 2;
    const struct outcome plain = run(op, sumac_vector(elements, type, n),
                                     paired ? sumac_vector(second, type, n) : absent, form / 2);
    const struct outcome planned =
        run(op, sumac_pitched(elements, type, n, 1, n),
            paired ? sumac_pitched(second, type, n, 1, n) : absent, form / 2);
    if (!have_same_result(op, type, &plain, &planned))
      report_miss("%s of %lld %s, form %d: the two ways differ", sumac_op_name(op), (long long)n,
                  sumac_type_name(type), form);
  }
}

TEST(flat_calls_give_the_bits_that_the_planner_does) {
  char *elements = allocate_elements();
  for (sumac_builtin number = SUMAC_BUILTIN_SUM; sumac_builtin_op(number); number++)
    for (sumac_type type = SUMAC_F16; type <= SUMAC_CF64; type++) {
      compare_ways(sumac_builtin_op(number), type, elements, 1);
      compare_ways(sumac_builtin_op(number), type, elements, MOST - 3);
    }
  assert_ok(sumac_free(NULL, elements));
  assert_no_misses();
}

TEST(flat_scans_give_the_bits_that_the_planner_does) {
  enum { BYTES = MOST * LARGEST };
  static char results[2][BYTES];
  char *elements = allocate_elements();
  char *out = elements + BYTES;
  for (sumac_type type = SUMAC_F16; type <= SUMAC_CF64; type++)
    for (int form = 0; form < 4; form++) {
      const bool in_place = form / 2;
      for (int planned = 0; planned < 2; planned++) {
        assert_ok(sumac_copy(NULL, out, elements, BYTES));
        assert_ok((form % 2 ? sumac_exclusive_scan : sumac_inclusive_scan)(
            NULL, SUMAC_SUM, sumac_vector(in_place ? out : elements, type, MOST - 3),
            sumac_vector(out, type, MOST - 3), planned ? SUMAC_OPTIONS(.axis_count = 1) : NULL));
        assert_ok(sumac_copy(NULL, results[planned], out, BYTES));
      }
      assert_memory_equal(results[0], results[1], BYTES);
    }
  assert_ok(sumac_free(NULL, elements));
}

TEST(flat_calls_refuse_overlaps_and_bad_pairs) {
  double x[] = {1, 2, 3};
  double y[] = {4, 5, 6};
  sumac_location_f64 found;
  EXPECT_REFUSAL(sumac_sum(NULL, x, 3, &x[2]), BAD_ARGUMENT, "out");
  EXPECT_REFUSAL(sumac_dot(NULL, x, y, 3, &y[0]), BAD_ARGUMENT, "out");
  EXPECT_REFUSAL(sumac_dot_f64(NULL, x, NULL, 3, &found.value), BAD_ARGUMENT, "y");
  EXPECT_REFUSAL(sumac_argmax(NULL, x, 3, &found.index, &x[1]), BAD_ARGUMENT, "value");
  EXPECT_REFUSAL(sumac_argmax_f64(NULL, x, 3, &found.index, (void *)&found.index), BAD_ARGUMENT,
                 "index");
  EXPECT_REFUSAL(sumac_reduce(NULL, SUMAC_DOT, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&found.value),
                              SUMAC_OPTIONS(.y = SUMAC_ARRAY(y, 2))),
                 BAD_ARGUMENT, "y");
  EXPECT_REFUSAL(sumac_inclusive_sum_f64(NULL, x, 2, &x[1]), BAD_ARGUMENT, "out");
  for (sumac_type tag = 0x10000000; tag <= 0x14000000; tag += 0x4000000)
    EXPECT_REFUSAL(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 3),
                                sumac_scalar(&found.value, tag | SUMAC_F64), NULL),
                   BAD_ARGUMENT, "out");
  assert_ok(sumac_sum(NULL, x, 2, &x[2]));
  assert_ok(sumac_argmax(NULL, x, 3, &found.index, NULL));
  assert_ok(sumac_dot(NULL, x, y, 3, &found.value));
  assert_true(found.index == 2 && found.value == 32);
  assert_no_misses();
}
