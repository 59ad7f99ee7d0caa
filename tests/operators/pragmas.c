/* Operators as identifiers in a caller's own reduction clauses. */
#include "support/device.h"

#include <math.h>
#include <omp.h>
#include <sumac/operators.h>

enum { N = 10007 };

struct results {
  sumac_location_f64 lowest, highest;
  double min, max, sum;
  sumac_statistics_f64 statistics;
  sumac_complex_f64 complex_sum;
};

/* One loop, which the host's threads run unless the back end is a device. */
static struct results reduce(const double *x, int n) {
  const int64_t ddof = 1;
  sumac_argmin_f64_accumulator lowest = sumac_argmin_f64_identity();
  sumac_argmax_f64_accumulator highest = sumac_argmax_f64_identity();
  double min = sumac_min_f64_identity(), max = sumac_max_f64_identity();
  sumac_compensated_sum_f64_accumulator sum = sumac_compensated_sum_f64_identity();
  sumac_statistics_f64_accumulator moments = sumac_statistics_f64_identity();
  sumac_sum_cf64_accumulator z = sumac_sum_cf64_identity();
  // clang-format off
#pragma omp target teams distribute parallel for if (target : backend_is_device()) \
    map(to : x[0 : n]) firstprivate(ddof) \
    reduction(sumac_argmin_f64 : lowest) reduction(sumac_argmax_f64 : highest) \
    reduction(sumac_min_f64 : min) reduction(sumac_max_f64 : max) \
    reduction(sumac_compensated_sum_f64 : sum) reduction(sumac_statistics_f64 : moments) \
    reduction(sumac_sum_cf64 : z)
  // clang-format on
  for (int i = 0; i < n; i++) {
    lowest = sumac_argmin_f64_combine(lowest, sumac_argmin_f64_lift(x[i], i));
    highest = sumac_argmax_f64_combine(highest, sumac_argmax_f64_lift(x[i], i));
    min = sumac_min_f64_combine(min, x[i]);
    max = sumac_max_f64_combine(max, x[i]);
    sum = sumac_compensated_sum_f64_combine(sum, sumac_compensated_sum_f64_lift(x[i], i));
    moments = sumac_statistics_f64_combine(moments, sumac_statistics_f64_lift(x[i], i, NULL));
    z = sumac_sum_cf64_combine(z, sumac_sum_cf64_lift((sumac_complex_f64){1, -i}, i));
  }
  return (struct results){sumac_argmin_f64_finish(lowest),
                          sumac_argmax_f64_finish(highest),
                          min,
                          max,
                          sumac_compensated_sum_f64_finish(sum),
                          sumac_statistics_f64_finish(moments, &ddof),
                          sumac_sum_cf64_finish(z)};
}

static double x[N];

TEST(clauses_break_ties_and_do_not_cancel) {
  for (int i = 0; i < N; i++)
    x[i] = 1e12 + (i < 8 ? 0 : i % 3 - 1);
  const struct results r = reduce(x, N);
  assert_int_equal(r.lowest.index, 9);
  assert_int_equal(r.highest.index, 8);
  assert_true(r.min == 1e12 - 1 && r.max == 1e12 + 1);
  assert_int_equal(r.statistics.count, N);
  assert_true(fabs(r.statistics.mean - 1e12) < 1e-3);
  assert_true(fabs(r.statistics.variance - 6666.0 / (N - 1)) < 1e-9);
  assert_true(r.complex_sum.re == N && r.complex_sum.im == -0.5 * N * (N - 1));
}

TEST(a_compensated_clause_keeps_small_terms) {
  for (int i = 0; i < N; i++)
    x[i] = 1;
  x[0] = 1e30;
  x[N - 1] = -1e30;
  assert_true(reduce(x, N).sum == N - 2);
}

TEST(clauses_get_infinity_and_nan_right) {
  for (int i = 0; i < N; i++)
    x[i] = INFINITY;
  struct results r = reduce(x, N);
  assert_true(r.min == INFINITY && r.sum == INFINITY && r.statistics.mean == INFINITY);
  assert_int_equal(r.lowest.index, 0);
  x[5000] = x[9000] = NAN;
  r = reduce(x, N);
  assert_true(isnan(r.min) && isnan(r.max) && isnan(r.sum) && isnan(r.statistics.variance));
  assert_int_equal(r.lowest.index, 5000);
  assert_int_equal(r.highest.index, 5000);
  r = reduce(x, 0);
  assert_true(r.min == INFINITY && r.max == -INFINITY && r.sum == 0);
  assert_int_equal(r.lowest.index, -1);
}

TEST(a_host_clause_finds_the_first_extreme) {
  sumac_argmax_i32_accumulator best = sumac_argmax_i32_identity();
#pragma omp parallel for num_threads(3) schedule(static, 7) reduction(sumac_argmax_i32 : best)
  for (int i = 0; i < N; i++)
    best = sumac_argmax_i32_combine(best, sumac_argmax_i32_lift(i % 100, i));
  assert_int_equal(sumac_argmax_i32_finish(best).index, 99);
}
