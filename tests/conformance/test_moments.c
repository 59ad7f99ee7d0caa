/* Weighted moments, covariance, log-sum-exp and exact means, where plain formulas fail. */
#include "model.h"
#include "support/device.h"
#include "support/harness.h"
#include "support/random.h"

#include <float.h>
#include <string.h>
#include <sumac/sumac.h>

enum { MOST = 700, COPIES = 9 };

/* The elements repeat, so that a result passes through batches, lanes and merges. */
typedef struct sample {
  int n;
  double x[4], weights[4], y[4];
  uint32_t flags;
  int64_t ddof; /* for each repeat */
} sample;

#define X(...) .n = (int)(sizeof((double[]){__VA_ARGS__}) / sizeof(double)), .x = {__VA_ARGS__}

static double operands[3][MOST][COPIES];

static bool is_close(double got, double want) {
  return got == want || (isnan(got) && isnan(want)) || fabs(got - want) < 1e-13 * fabs(want);
}

static void expect_repeated(const sumac_op *op, sample s, int repeats, double want) {
  const int n = s.n * repeats;
  bool weighs = false;
  for (int i = 0; i < n * COPIES; i++) {
    operands[0][i / COPIES][i % COPIES] = s.x[i / COPIES % s.n];
    operands[1][i / COPIES][i % COPIES] = s.y[i / COPIES % s.n];
    weighs |= (operands[2][i / COPIES][i % COPIES] = s.weights[i / COPIES % s.n]) != 0;
  }
  const mirror m = mirror_begin(operands, sizeof operands);
  for (int axes = 1; axes <= 2; axes++) {
    sumac_options options = {.flags = s.flags, .axis_count = axes, .axes = {0, 1}};
    options.ddof = s.ddof * repeats * (axes == 2 ? COPIES : 1);
    if (op == SUMAC_COVARIANCE)
      options.y = SUMAC_ARRAY(&operands[1][0][0], n, COPIES);
    if (weighs)
      options.weights = SUMAC_ARRAY(&operands[2][0][0], n, COPIES);
    const double terms = repeats * (axes == 2 ? COPIES : 1);
    const double each = op == SUMAC_LOGSUMEXP ? want + log(terms) : want;
    const sumac_view x = SUMAC_ARRAY(&operands[0][0][0], n, COPIES);
    static double running[MOST][COPIES];
    double got[COPIES];
    const int count = axes == 2 ? 1 : COPIES;
    assert_ok(sumac_reduce(NULL, op, x, SUMAC_ARRAY(got, count), &options));
    options.axis_count %= 2;
    const bool scans = op != SUMAC_EXACT_MEAN;
    if (scans)
      assert_ok(sumac_inclusive_scan(NULL, op, x, SUMAC_ARRAY(running[0], n, COPIES), &options));
    for (int i = 0; i < count; i++) {
      const double last = running[n - 1][COPIES - 1 - i];
      if (!is_close(got[i], each) || (scans && !is_close(last, each)))
        fail_msg("%s of %g, ... %d times over %d axes is %.17g, and as a scan %.17g, not %.17g",
                 sumac_op_name(op), s.x[0], repeats, axes, got[i], last, each);
    }
  }
  mirror_end(&m);
}

static void expect(const sumac_op *op, sample s, double want) {
  expect_repeated(op, s, 1, want);
  expect_repeated(op, s, MOST / 4, want);
}

TEST(examples_of_weighted_moments) {
  const sumac_op *const means[] = {SUMAC_MEAN, SUMAC_EXACT_MEAN};
  for (int i = 0; i < 2; i++) {
    expect(means[i], (sample){X(NAN, 1, 2), {0, 1, 1}, .flags = SUMAC_SKIP_NAN}, 1.5);
    expect(means[i], (sample){X(NAN, 1, 2), {5, 1, 3}, .flags = SUMAC_SKIP_NAN}, 1.75);
    expect(means[i], (sample){X(NAN, 1, 2), {0, 1, 1}}, NAN);
    expect(means[i], (sample){X(1, 2), {1, -1}}, NAN);
    expect(means[i], (sample){X(1, 2), {1, INFINITY}}, NAN);
    expect(means[i], (sample){X(1, INFINITY), {1, -3}}, INFINITY);
  }
  expect(SUMAC_VARIANCE, (sample){X(1, 4), {2, 1}}, 2);
  expect(SUMAC_VARIANCE, (sample){X(1, 4), {2, 1}, .ddof = 1}, 3);
  expect(SUMAC_VARIANCE, (sample){X(1, 4), {2, 1}, .ddof = 3}, NAN);
  expect(SUMAC_VARIANCE, (sample){X(1, 4), {1, -1}}, NAN);
  expect(SUMAC_VARIANCE, (sample){X(1e15 + 7, 1e15 + 7, 1e15 + 1, 1e15 + 4), {1, -1, 2, 1}}, 2);
  expect(SUMAC_VARIANCE, (sample){X(DBL_MAX, 1, 4), {0, 2, 1}}, 2);
  expect(SUMAC_VARIANCE, (sample){X(1e30, 1, 4), {1e-90, 2, 1}}, 2);
  expect(SUMAC_VARIANCE, (sample){X(1, 2), {1, 1e-30}}, 1e-30);
  /* The weights so far pass through zero. */
  expect(SUMAC_VARIANCE, (sample){X(1, 2, 0, 8), {1, -1, 3, 1}}, 12.1875);
}

TEST(examples_of_standard_deviations) {
  expect(SUMAC_STDDEV, (sample){X(DBL_MAX / 2, -DBL_MAX / 2)}, DBL_MAX / 2);
  expect(SUMAC_STDDEV, (sample){X(1.7e308, 1.7e308, -1.7e308, -1.7e308)}, 1.7e308);
  expect(SUMAC_STDDEV, (sample){X(1.7e308, -1.7e308), .ddof = 1}, INFINITY);
  expect(SUMAC_STDDEV, (sample){X(DBL_MAX, DBL_MAX)}, 0);
  expect(SUMAC_STDDEV, (sample){X(3e-300, -1e-300)}, 2e-300);
  expect(SUMAC_STDDEV, (sample){X(0x1p-1072, 0)}, 0x1p-1073);
  expect(SUMAC_STDDEV, (sample){X(1e15 + 1, 1e15 + 2, 1e15 + 3), .ddof = 1}, 1);
  expect(SUMAC_STDDEV, (sample){X(1e300, 4e300), {2e200, 1e200}}, sqrt(2) * 1e300);
  expect(SUMAC_STDDEV, (sample){X(0, 0x1p-500), {1, 0x1p-600}}, 0x1p-800);
  expect(SUMAC_STDDEV, (sample){X(1, INFINITY)}, NAN);
}

TEST(examples_of_covariances) {
  const sample line = {X(1e15 + 1, 1e15 + 2, 1e15 + 3), .y = {4e15, 4e15 - 2, 4e15 - 4}, .ddof = 1};
  expect(SUMAC_COVARIANCE, line, -2);
  expect(SUMAC_COVARIANCE, (sample){X(1, 4, 9), {2, 1, 0}, {3, 9, -1e300}}, 4);
  expect(SUMAC_COVARIANCE, (sample){X(1, INFINITY), .y = {2, 1}}, NAN);

  /* The second has no variance, and the third's overflows. */
  static double x[3][3] = {{0.1, 0.7, 0.3}, {5, 5, 5}, {1e200, 0, -1e200}};
  sumac_covariance_f64 got[3] = {0};
  const mirror m = mirror_begin(x, sizeof x);
  assert_ok(sumac_reduce(NULL, SUMAC_COVARIANCE, SUMAC_ARRAY(x[0], 3, 3), SUMAC_ARRAY(got, 3),
                         SUMAC_OPTIONS(SUMAC_AXES(1), .y = SUMAC_ARRAY(x[0], 3, 3))));
  mirror_end(&m);
  assert_true(is_close(got[0].correlation, 1) && got[0].correlation <= 1);
  assert_true(got[1].covariance == 0 && isnan(got[1].correlation) && isnan(got[2].correlation));
}

TEST(examples_of_log_sum_exp) {
  expect(SUMAC_LOGSUMEXP, (sample){X(1000, 1000)}, 1000 + log(2));
  expect(SUMAC_LOGSUMEXP, (sample){X(-1000, -INFINITY, -1000)}, log(2) - 1000);
  expect(SUMAC_LOGSUMEXP, (sample){X(-INFINITY, -INFINITY)}, -INFINITY);
  expect(SUMAC_LOGSUMEXP, (sample){X(INFINITY, 1, INFINITY, -INFINITY)}, INFINITY);
  expect(SUMAC_LOGSUMEXP, (sample){X(-DBL_MAX, DBL_MAX)}, DBL_MAX);
  expect(SUMAC_LOGSUMEXP, (sample){X(INFINITY, NAN)}, NAN);
  expect(SUMAC_LOGSUMEXP, (sample){X(NAN, -INFINITY)}, NAN);
  expect(SUMAC_LOGSUMEXP, (sample){X(NAN, 3), .flags = SUMAC_SKIP_NAN}, 3);
  expect_repeated(SUMAC_LOGSUMEXP, (sample){X(-50, 0)}, 1, exp(-50));
}

TEST(examples_of_exact_means) {
  expect(SUMAC_EXACT_MEAN, (sample){X(DBL_MAX, DBL_MAX, DBL_MAX)}, DBL_MAX);
  expect(SUMAC_EXACT_MEAN, (sample){X(1e300, 3, -1e300)}, 1);
  expect(SUMAC_EXACT_MEAN, (sample){X(DBL_MAX, DBL_MAX), {DBL_MAX, DBL_MAX}}, DBL_MAX);
  expect(SUMAC_EXACT_MEAN, (sample){X(0x1p-1074, 0x3p-1074), {0x1p-1074, 0x1p-1074}}, 0x2p-1074);
  expect(SUMAC_EXACT_MEAN, (sample){X(1, 1, 7), {DBL_MAX, -DBL_MAX, 0x1p-1074}}, 7);
  expect(SUMAC_EXACT_MEAN, (sample){X(0x1p-1074, 0x2p-1074)}, 0x2p-1074);
}

/* Two neighbouring numbers put the mean on a tie, and a third of tiny weight just beside it. */
TEST(exact_means_round_ties_and_their_neighbours) {
  rng r = {19};
  for (int round = 0; round < 200; round++) {
    const double low = ldexp(1 + random_unit(&r), (int)random_between(&r, -1070, 1000));
    const double high = nextafter(low, INFINITY);
    const double weight = ldexp(1 + random_unit(&r), (int)random_between(&r, -500, 1000));
    const int side = round % 3;
    double x[2][3] = {{low, high, side == 1 ? low : high}};
    double weights[2][3] = {{weight, weight, side ? ldexp(weight, -60 - round * 2) : 0}};
    for (int i = 0; i < 3; i++)
      x[1][i] = -x[0][i], weights[1][i] = -weights[0][i];
    uint64_t bits;
    memcpy(&bits, &low, sizeof bits);
    const double want = side == 1 || (side == 0 && bits % 2 == 0) ? low : high;
    double got[2] = {0}, alone = 0;
    assert_ok(sumac_reduce(NULL, SUMAC_EXACT_MEAN, SUMAC_ARRAY(x[0], 2, 3), SUMAC_ARRAY(got, 2),
                           SUMAC_OPTIONS(SUMAC_AXES(1), .weights = SUMAC_ARRAY(weights[0], 2, 3))));
    assert_ok(sumac_reduce(NULL, SUMAC_EXACT_MEAN, SUMAC_ARRAY(x[0], 3), SUMAC_SCALAR(&alone),
                           SUMAC_OPTIONS(.weights = SUMAC_ARRAY(weights[0], 3))));
    if (got[0] != want || got[1] != -want || alone != want)
      fail_msg("round %d: %a, %a and %a, not %a", round, got[0], got[1], alone, want);
  }
}

TEST(weighted_statistics_keep_the_bits_of_wide_integers) {
  const int64_t x[] = {INT64_MAX - 1, 0, INT64_MIN + 1}, weights[] = {0, 2, 0};
  sumac_statistics_i64 got = {0};
  assert_ok(sumac_reduce(NULL, SUMAC_STATISTICS, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&got),
                         SUMAC_OPTIONS(.weights = SUMAC_ARRAY(weights, 3))));
  assert_true(got.count == 3 && got.mean == 0 && got.variance == 0);
  assert_true(got.min == x[2] && got.max == x[0]);
}

/* Threads share few columns out in narrower blocks, which hold more rows. */
TEST(running_moments_down_columns_keep_their_bits_with_any_threads) {
  enum { ROWS = 1500, COLUMNS = 300 };
  static int32_t x[ROWS][COLUMNS];
  static double results[2][ROWS][COLUMNS];
  static uint8_t mask[ROWS][COLUMNS];
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_CPU, 0, false);
  rng r = {1};
  for (int i = 0; i < ROWS * COLUMNS; i++) {
    x[i / COLUMNS][i % COLUMNS] = (int32_t)random_below(&r, 1 << i / COLUMNS % 30);
    mask[i / COLUMNS][i % COLUMNS] = !one_in(&r, 5);
  }
  const sumac_op *const ops[] = {SUMAC_VARIANCE, SUMAC_STDDEV, SUMAC_LOGSUMEXP};
  const int usual = thread_count();
  for (int number = 0; number < 2 * 3; number++) {
    for (int side = 0; side < 2; side++) {
      sumac_view views[] = {SUMAC_ARRAY(x[0], ROWS, COLUMNS), SUMAC_ARRAY(mask[0], ROWS, COLUMNS),
                            SUMAC_ARRAY(results[side][0], ROWS, COLUMNS)};
      if (number % 2) {
        views[0] = SUMAC_ARRAY(x[0], COLUMNS / 3, ROWS, 3);
        views[1] = SUMAC_ARRAY(mask[0], COLUMNS / 3, ROWS, 3);
        views[2] = SUMAC_ARRAY(results[side][0], COLUMNS / 3, ROWS, 3);
      }
      set_thread_count(side ? 7 : 1);
      assert_ok(sumac_inclusive_scan(q, ops[number / 2], views[0], views[2],
                                     SUMAC_OPTIONS(SUMAC_AXES(number % 2), .mask = views[1])));
    }
    assert_memory_equal(results[0], results[1], sizeof *results);
  }
  set_thread_count(usual);
  assert_ok(sumac_queue_destroy(q));
}
