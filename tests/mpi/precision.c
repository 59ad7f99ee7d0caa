/* A rank's part is never rounded to its input's type on the way. */
#include "world.h"

#include <complex.h>
#include <float.h>
#include <math.h>

/* Every sum of these is exact in double, and none in float. */
static void an_f64_output_computes_in_double(void **state) {
  (void)state;
  enum { N = 4096 };
  static float x[N];
  static double running[N];
  for (int i = 0; i < N; i++)
    x[i] = i < 64 ? 0x1p24F : 1;
  const double each = 0x1p30 + (N - 64);
  const sumac_view in = SUMAC_ARRAY(x, N);
  const sumac_term terms[] = {{SUMAC_SUM, .x = in}, {SUMAC_MEAN, .x = in}};
  double sum;
  double results[2];
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_SUM, in, SUMAC_SCALAR(&sum), NULL, WORLD));
  assert_true(sum == each * rank_count);
  assert_ok(sumac_mpi_allreduce_many(queue, terms, 2, SUMAC_ARRAY(results, 2), NULL, WORLD));
  assert_true(results[0] == sum && results[1] == each / N);
  assert_ok(sumac_mpi_inclusive_scan(queue, SUMAC_SUM, in, SUMAC_ARRAY(running, N),
                                     SUMAC_OPTIONS(.total = SUMAC_SCALAR(&sum)), WORLD));
  assert_true(running[N - 1] == each * (my_rank + 1) && sum == each * rank_count);
}

static void every_operator_matches_one_rank_in_double(void **state) {
  (void)state;
  enum { N = 200 };
  rng r = {1};
  float numbers[2][2 * N];
  for (int i = 0; i < 4 * N; i++)
    numbers[i % 2][i / 2] = (float)(0.3 + 0.9 * random_unit(&r));
  for (int kind = 0; kind < 2; kind++)
    for (sumac_builtin number = SUMAC_BUILTIN_SUM; sumac_builtin_op(number); number++) {
      const sumac_op *const op = sumac_builtin_op(number);
      const sumac_view x = sumac_vector(numbers[0], kind ? SUMAC_CF32 : SUMAC_F32, N);
      const sumac_view y = sumac_vector(numbers[1], x.type, N);
      const sumac_type result = sumac_result_type(op, x.type);
      if (result != SUMAC_F32 && result != SUMAC_CF32)
        continue;
      const sumac_type wide = result == SUMAC_F32 ? SUMAC_F64 : SUMAC_CF64;
      const struct share share = draw_share(&r, N);
      sumac_cf64 expected = 0;
      sumac_cf64 got = 0;
      assert_ok(sumac_reduce(cpu, op, x, sumac_scalar(&expected, wide),
                             takes_y(number) ? SUMAC_OPTIONS(.y = y) : NULL));
      assert_ok(sumac_mpi_allreduce(queue, op, part_of(x, share), sumac_scalar(&got, wide),
                                    takes_y(number) ? SUMAC_OPTIONS(.y = part_of(y, share)) : NULL,
                                    WORLD));
      if (!(cabs(got - expected) <= 1e-12 * cabs(expected)))
        fail_msg("%s of %s is not computed in double", sumac_op_name(op), sumac_type_name(x.type));
    }
}

static void parts_of_a_shared_pass_may_exceed_f32(void **state) {
  (void)state;
  const float x[4] = {FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
  const int first = my_rank == 0 ? 0 : 2;
  const int end = my_rank == rank_count - 1 ? 4 : 2;
  const sumac_term term = {SUMAC_SUM, .x = SUMAC_ARRAY(x + first, end - first)};
  float sum = -1;
  assert_ok(sumac_mpi_allreduce_many(queue, &term, 1, SUMAC_ARRAY(&sum, 1), NULL, WORLD));
  assert_true(sum == 0);
}

/* A part with nothing left adds nothing, but a NaN that arises is no element to skip. */
static void skipping_nans_spares_only_elements(void **state) {
  (void)state;
  const bool last = my_rank == rank_count - 1;
  const double x[2] = {NAN, last ? -5 : NAN};
  const double infinities[2] = {last ? INFINITY : 1, last ? -INFINITY : 1};
  const sumac_view in = SUMAC_ARRAY(x, 2);
  const sumac_term terms[] = {{SUMAC_MAX, .x = in},
                              {SUMAC_MIN, .x = in},
                              {SUMAC_ABSMAX, .x = in},
                              {SUMAC_SUM, .x = SUMAC_ARRAY(infinities, 2)}};
  const sumac_options skip = {.flags = SUMAC_SKIP_NAN};
  double results[4] = {0};
  assert_ok(sumac_mpi_allreduce_many(queue, terms, 4, SUMAC_ARRAY(results, 4), &skip, WORLD));
  assert_true(results[0] == -5 && results[1] == -5 && results[2] == 5 && isnan(results[3]));
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_MAX, in, SUMAC_SCALAR(results), &skip, WORLD));
  assert_true(results[0] == -5);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(an_f64_output_computes_in_double),
    cmocka_unit_test(every_operator_matches_one_rank_in_double),
    cmocka_unit_test(parts_of_a_shared_pass_may_exceed_f32),
    cmocka_unit_test(skipping_nans_spares_only_elements),
};
const struct test_list precision_tests = {tests, COUNT_OF(tests)};
