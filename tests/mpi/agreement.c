/* Ranks that disagree all get an error that names the cause, from the one collective. */
#include "world.h"

#include <string.h>

static const double elements[4] = {1, 2, 3, 4};

/* The rank that differs from the others. */
static bool is_odd_one(void) { return my_rank == rank_count / 2; }

static void begin_dispute(void) {
  if (rank_count < 2)
    skip_on_all_ranks("it needs two ranks");
  collectives = 0;
}

static void assert_disputed(sumac_status status, const char *cause) {
  assert_status(status, SUMAC_ERROR_ARGUMENT);
  if (!strstr(sumac_last_error(), "the ranks disagree") || !strstr(sumac_last_error(), cause))
    fail_msg("\"%s\" does not name \"%s\"", sumac_last_error(), cause);
  assert_int_equal(collectives, 1);
  collectives = 0;
}

/* In every call that takes one operator and has one result. */
static void dispute(const sumac_op *op, sumac_view x, sumac_options options, const char *cause) {
  _Alignas(16) char result[64] = {0};
  const sumac_view out = sumac_scalar(result, sumac_result_type(op, x.type));
  assert_disputed(sumac_mpi_allreduce(queue, op, x, out, &options, WORLD), cause);
  assert_disputed(sumac_mpi_reduce(queue, op, x, out, &options, 0, WORLD), cause);
  sumac_mpi_request *request;
  assert_ok(sumac_mpi_iallreduce(queue, op, x, out, &options, WORLD, &request));
  assert_disputed(sumac_mpi_wait(&request), cause);
  assert_memory_equal(result, (char[64]){0}, sizeof result);
}

static void dispute_scan(const sumac_op *op, sumac_options options, const char *cause) {
  double out[4] = {0};
  assert_disputed(sumac_mpi_inclusive_scan(queue, op, SUMAC_ARRAY(elements, 4), SUMAC_ARRAY(out, 4),
                                           &options, WORLD),
                  cause);
  assert_true(out[0] == 0 && out[3] == 0);
}

static void every_ordinary_operator_against_the_sum(void **state) {
  (void)state;
  begin_dispute();
  const sumac_type types[] = {SUMAC_F32, SUMAC_F64, SUMAC_I64, SUMAC_CF64};
  for (sumac_builtin number = SUMAC_BUILTIN_PROD; number < SUMAC_BUILTIN_EXACT_SUM; number++)
    for (int t = 0; t < COUNT_OF(types); t++) {
      const sumac_op *const op = sumac_builtin_op(number);
      const sumac_view x = sumac_vector(elements, types[t], 2);
      if (sumac_result_type(op, x.type) == SUMAC_NO_TYPE)
        continue;
      dispute(is_odd_one() ? op : SUMAC_SUM, x,
              (sumac_options){.y = is_odd_one() && takes_y(number) ? x : (sumac_view){0}},
              "operator");
    }
  dispute_scan(is_odd_one() ? SUMAC_MAX : SUMAC_SUM, (sumac_options){0}, "operator");
}

static void users_operators_and_weights(void **state) {
  (void)state;
  begin_dispute();
  const bool odd = is_odd_one();
  const sumac_view x = SUMAC_ARRAY(elements, 4);
  dispute(odd ? moment_operator() : compose_operator(),
          sumac_vector(elements, odd ? SUMAC_F64 : SUMAC_U64, 4),
          (sumac_options){.arguments = odd ? elements : NULL}, "operator");
  dispute(SUMAC_SUM, x, (sumac_options){.weights = odd ? x : (sumac_view){0}}, "weights");
  dispute(odd ? SUMAC_EXACT_ASUM : SUMAC_EXACT_SUM, x, (sumac_options){0}, "operator");
}

/* Their whole messages differ in size, so the window must be the last that is sent. */
static void exact_sums_against_dots_beyond_the_window(void **state) {
  (void)state;
  begin_dispute();
  const double x[2] = {1, 1e150};
  double result = -1;
  for (int n = 1; n <= 2; n++)
    assert_disputed(is_odd_one() ? sumac_mpi_exact_dot(queue, x, x, n, &result, WORLD)
                                 : sumac_mpi_exact_sum(queue, x, n, &result, WORLD),
                    "operator");
  assert_true(result == -1);
}

static void types_and_options(void **state) {
  (void)state;
  begin_dispute();
  const bool odd = is_odd_one();
  const sumac_view x = SUMAC_ARRAY(elements, 4);
  const sumac_options none = {0};
  const sumac_options skips = {.flags = odd ? SUMAC_SKIP_NAN : 0};
  dispute(SUMAC_MAX, odd ? sumac_vector(NULL, SUMAC_F32, 0) : x, none, "element type");
  dispute(SUMAC_MIN, sumac_vector(elements, odd ? SUMAC_U64 : SUMAC_I64, 4), none, "element type");
  dispute(SUMAC_VARIANCE, x, (sumac_options){.ddof = odd}, "ddof");
  /* Differences that cancel in a plain sum. */
  dispute(SUMAC_STATISTICS, x, (sumac_options){.ddof = my_rank}, "ddof");
  dispute(SUMAC_MEAN, x, skips, "SUMAC_SKIP_NAN");
  dispute(SUMAC_EXACT_SUM, x, skips, "SUMAC_SKIP_NAN");
  dispute_scan(SUMAC_SUM, skips, "SUMAC_SKIP_NAN");
}

static void initial_values(void **state) {
  (void)state;
  begin_dispute();
  const sumac_view x = SUMAC_ARRAY(elements, 4);
  const double own = my_rank;
  const sumac_options cases[] = {{.initial = SUMAC_SCALAR(&own)},
                                 {.initial = is_odd_one() ? SUMAC_SCALAR(&own) : (sumac_view){0}}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    dispute(SUMAC_SUM, x, cases[i], "initial value");
    dispute(SUMAC_EXACT_SUM, x, cases[i], "initial value");
    dispute_scan(SUMAC_SUM, cases[i], "initial value");
    sumac_options with_gain = cases[i];
    with_gain.arguments = elements;
    dispute(moment_operator(), x, with_gain, "initial value");
  }
}

static void equal_initial_values_in_other_bytes_agree(void **state) {
  (void)state;
  const float x = 1;
  sumac_location_f32 start;
  sumac_location_f32 found;
  memset(&start, my_rank, sizeof start);
  start.index = 77;
  start.value = 2;
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_ARGMAX, SUMAC_ARRAY(&x, 1), SUMAC_SCALAR(&found),
                                SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&start)), WORLD));
  assert_int_equal(found.index, 77);

  sumac_exact sum = {{0}};
  const int terms = 1 << my_rank % 8;
  for (int i = 0; i < terms; i++)
    assert_ok(sumac_exact_add(&sum, 0x1p40 / terms));
  double total;
  assert_ok(sumac_mpi_allreduce(
      queue, SUMAC_EXACT_SUM, SUMAC_ARRAY(elements, 1), SUMAC_SCALAR(&total),
      SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&sum), .flags = SUMAC_INITIAL_ACCUMULATOR), WORLD));
  assert_true(total == 0x1p40 + rank_count);
}

static void terms(void **state) {
  (void)state;
  begin_dispute();
  const bool odd = is_odd_one();
  const sumac_view x = SUMAC_ARRAY(elements, 4);
  const struct {
    sumac_term terms[2];
    uint32_t flags;
    const char *cause;
  } cases[] = {
      {{{odd ? SUMAC_MAX : SUMAC_SUM, .x = x}, {odd ? SUMAC_SUM : SUMAC_MAX, .x = x}},
       0,
       "operator"},
      {{{SUMAC_SUM, .x = x}, {odd ? SUMAC_ASUM : SUMAC_SUMSQ, .x = x}}, 0, "operator"},
      {{{SUMAC_SUM, .x = x}, {SUMAC_SUM, .x = odd ? sumac_vector(elements, SUMAC_F32, 4) : x}},
       0,
       "element type"},
      {{{SUMAC_SUM, .x = x}, {SUMAC_VARIANCE, .x = x, .options = SUMAC_OPTIONS(.ddof = odd)}},
       0,
       "ddof"},
      {{{SUMAC_SUM, .x = x}, {SUMAC_ASUM, .x = x}}, odd ? SUMAC_SKIP_NAN : 0, "SUMAC_SKIP_NAN"}};
  double out[2] = {0, 0};
  for (int i = 0; i < COUNT_OF(cases); i++)
    assert_disputed(sumac_mpi_allreduce_many(queue, cases[i].terms, 2, SUMAC_ARRAY(out, 2),
                                             SUMAC_OPTIONS(.flags = cases[i].flags), WORLD),
                    cases[i].cause);
  assert_true(out[0] == 0 && out[1] == 0);
}

static void calls_roots_and_shapes(void **state) {
  (void)state;
  begin_dispute();
  const bool odd = is_odd_one();
  double out[6] = {0};
  const sumac_view x = SUMAC_ARRAY(elements, 4);
  const sumac_view one = SUMAC_SCALAR(out);
  assert_disputed((odd ? sumac_mpi_inclusive_scan : sumac_mpi_exclusive_scan)(
                      queue, SUMAC_SUM, x, SUMAC_ARRAY(out, 4), NULL, WORLD),
                  "which call");
  assert_disputed(odd ? sumac_mpi_merge(SUMAC_MAX, SUMAC_F64, out, 1, NULL, WORLD)
                      : sumac_mpi_allreduce(queue, SUMAC_MAX, x, one, NULL, WORLD),
                  "which call");
  assert_disputed(sumac_mpi_merge(odd ? SUMAC_MIN : SUMAC_MAX, SUMAC_F64, out, 3, NULL, WORLD),
                  "operator");
  assert_disputed(sumac_mpi_reduce(queue, SUMAC_SUM, x, one, NULL, odd, WORLD), "root");
  const sumac_view results = odd ? SUMAC_ARRAY(out, 2, 3) : SUMAC_ARRAY(out, 3, 2);
  assert_disputed(sumac_mpi_allreduce(queue, SUMAC_SUM, sumac_broadcast(results, 0, 1), results,
                                      SUMAC_OPTIONS(SUMAC_AXES(0)), WORLD),
                  "shape");
  assert_memory_equal(out, (double[6]){0}, sizeof out);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_ordinary_operator_against_the_sum),
    cmocka_unit_test(users_operators_and_weights),
    cmocka_unit_test(exact_sums_against_dots_beyond_the_window),
    cmocka_unit_test(types_and_options),
    cmocka_unit_test(initial_values),
    cmocka_unit_test(equal_initial_values_in_other_bytes_agree),
    cmocka_unit_test(terms),
    cmocka_unit_test(calls_roots_and_shapes),
};
const struct test_list agreement_tests = {tests, COUNT_OF(tests)};
