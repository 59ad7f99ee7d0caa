/* Expressions over the built-in operators: their options, and where their pointers live. */
#include "support/device.h"

#include <math.h>
#include <sumac/operators.h>

enum { ROWS = 37, COLUMNS = 301, N = ROWS * COLUMNS };

struct grid {
  const double *x;
  double scale;
};

static inline double cell(int64_t j, int64_t i, const struct grid *grid) {
  return grid->scale * grid->x[j * COLUMNS + i];
}

#define peak_at cell
#define SUMAC_EXPRESSION_NAME peak
#define SUMAC_EXPRESSION_OP sumac_argmax_f64
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct grid
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES (SUMAC_SHAPE_AXES | SUMAC_SHAPE_SCAN)
#include <sumac/define_expression.h>

#define spread_at cell
#define SUMAC_EXPRESSION_NAME spread
#define SUMAC_EXPRESSION_OP sumac_variance_f64
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct grid
#define SUMAC_EXPRESSION_POINTERS x
#include <sumac/define_expression.h>

/* y += *alpha * x, where an earlier call may have left alpha on the device. */
struct update {
  double *y;
  const double *x, *alpha;
};

static inline double axpy_at(int64_t i, const struct update *update) {
  return update->y[i] += *update->alpha * update->x[i];
}
#define SUMAC_EXPRESSION_NAME axpy
#define SUMAC_EXPRESSION_OP sumac_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct update
#define SUMAC_EXPRESSION_POINTERS y, x, alpha
#include <sumac/define_expression.h>

static inline int32_t odd_at(int64_t i, const int32_t *first) { return *first + 2 * (int32_t)i; }
#define SUMAC_EXPRESSION_NAME odd
#define SUMAC_EXPRESSION_OP sumac_sum_i32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS int32_t
#include <sumac/define_expression.h>

static inline float ramp_at(int64_t i, const float *slope) { return *slope * (float)i; }
#define SUMAC_EXPRESSION_NAME ramp
#define SUMAC_EXPRESSION_OP sumac_logsumexp_f32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS float
#include <sumac/define_expression.h>

static inline sumac_f64x3 moments_at(int64_t j, int64_t i, const struct grid *grid) {
  const double value = cell(j, i, grid);
  return (sumac_f64x3){{-0.0, value, value * (double)j}};
}
#define SUMAC_EXPRESSION_NAME moments
#define SUMAC_EXPRESSION_OP sumac_sum_f64x3
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct grid
#define SUMAC_EXPRESSION_POINTERS x
#include <sumac/define_expression.h>

static double x[N];
static const int64_t extents[] = {ROWS, COLUMNS};

/* Small integers with many ties. */
static void fill(void) {
  for (int i = 0; i < N; i++)
    x[i] = i * 7919 % 1009 - 504;
}

static sumac_location_f64 serial_peak(const int64_t *starts, const int64_t *box, double scale) {
  sumac_location_f64 best = {-1, -INFINITY};
  for (int64_t p = 0; p < box[0] * box[1]; p++) {
    const double value = scale * x[(starts[0] + p / box[1]) * COLUMNS + starts[1] + p % box[1]];
    if (value > best.value)
      best = (sumac_location_f64){p, value};
  }
  return best;
}

static void assert_location(sumac_location_f64 found, sumac_location_f64 expected) {
  assert_int_equal(found.index, expected.index);
  assert_true(found.value == expected.value);
}

TEST(a_location_counts_within_the_box) {
  fill();
  const mirror m = mirror_begin(x, sizeof x);
  /* The device's copy is the one that counts. */
  const int64_t starts[] = {3, 5}, box[] = {30, 200};
  const sumac_location_f64 expected = serial_peak(starts, box, -2);
  if (m.copy)
    x[starts[0] * COLUMNS + starts[1]] = -1e9;
  sumac_location_f64 found = {0, 0};
  assert_ok(peak_reduce(NULL, starts, box, &(struct grid){x, -2}, &found));
  assert_location(found, expected);
  assert_ok(peak_reduce(NULL, NULL, (int64_t[]){0, 4}, &(struct grid){x, 1}, &found));
  assert_int_equal(found.index, -1);
  mirror_end(&m);
}

TEST(several_values_are_summed_at_once) {
  fill();
  sumac_f64x3 expected = {{0}};
  for (int j = 0; j < ROWS; j++)
    for (int i = 0; i < COLUMNS; i++) {
      expected.at[1] += x[j * COLUMNS + i];
      expected.at[2] += x[j * COLUMNS + i] * j;
    }
  const mirror m = mirror_begin(x, sizeof x);
  sumac_f64x3 sums = {{0}};
  assert_ok(moments_reduce(NULL, NULL, extents, &(struct grid){x, 1}, &sums));
  assert_memory_equal(&sums, &expected, sizeof sums);
  mirror_end(&m);
}

TEST(nan_wins_unless_skipped) {
  fill();
  x[4000] = x[9000] = NAN;
  const mirror m = mirror_begin(x, sizeof x);
  const struct grid grid = {x, 1};
  sumac_location_f64 found, columns[COLUMNS] = {{0, 0}};
  static int64_t running[N];
  assert_ok(peak_reduce(NULL, NULL, extents, &grid, &found));
  assert_int_equal(found.index, 4000);

  const sumac_view points = sumac_indices(2, extents);
  assert_ok(
      sumac_reduce(NULL, peak_op(), points, SUMAC_ARRAY(columns, COLUMNS),
                   SUMAC_OPTIONS(SUMAC_AXES(0), .flags = SUMAC_SKIP_NAN, .arguments = &grid)));
  for (int i = 0; i < COLUMNS; i++)
    assert_location(columns[i], serial_peak((int64_t[]){0, i}, (int64_t[]){ROWS, 1}, 1));

  assert_ok(sumac_inclusive_scan(NULL, peak_op(), points, SUMAC_ARRAY(running, ROWS, COLUMNS),
                                 SUMAC_OPTIONS(.flags = SUMAC_SKIP_NAN, .arguments = &grid)));
  for (int i = 0, best = 0; i < N; i++) {
    best = x[i] > x[best] ? i : best;
    assert_int_equal(running[i], best);
  }
  mirror_end(&m);
}

TEST(ddof_reaches_the_operator) {
  fill();
  const mirror m = mirror_begin(x, sizeof x);
  for (int ddof = 0; ddof < 3; ddof++) {
    double rows[ROWS];
    assert_ok(sumac_reduce(
        NULL, spread_op(), sumac_indices(2, extents), SUMAC_ARRAY(rows, ROWS),
        SUMAC_OPTIONS(SUMAC_AXES(1), .ddof = ddof, .arguments = &(struct grid){x, 3})));
    for (int j = 0; j < ROWS; j++) {
      double sum = 0, squares = 0;
      for (int i = j * COLUMNS; i < (j + 1) * COLUMNS; i++) {
        sum += 3 * x[i];
        squares += 9 * x[i] * x[i];
      }
      assert_true(fabs(rows[j] - (squares - sum * sum / COLUMNS) / (COLUMNS - ddof)) < 1e-6);
    }
  }
  mirror_end(&m);
}

TEST(an_expression_needs_no_array) {
  int64_t sum;
  assert_ok(odd_reduce(NULL, 100000, &(int32_t){1}, &sum));
  assert_int_equal(sum, 10000000000);
  assert_ok(sumac_reduce(
      NULL, odd_op(), sumac_indices(1, (int64_t[]){3}), SUMAC_SCALAR(&sum),
      SUMAC_OPTIONS(.arguments = &(int32_t){-5}, .initial = SUMAC_SCALAR(&(int64_t){100}))));
  assert_int_equal(sum, 91);
}

TEST(a_log_sum_exp_of_floats_cannot_pass_for_a_double) {
  const float slope = 0.5F;
  float narrow;
  double wide;
  assert_ok(ramp_reduce(NULL, 2001, &slope, &narrow));
  assert_true(fabs(narrow - (1000 - log(1 - exp(-0.5)))) < 1e-4);
  assert_int_equal(sumac_reduce(NULL, ramp_op(), sumac_indices(1, (int64_t[]){3}),
                                SUMAC_SCALAR(&wide), SUMAC_OPTIONS(.arguments = &slope)),
                   SUMAC_ERROR_UNSUPPORTED);
}

/* Each sum is the next step's alpha, and the host sees none until the end. */
TEST(a_result_feeds_the_next_call_on_a_queue) {
  enum { STEPS = 12 };
  static double y[N];
  double alphas[STEPS + 1] = {1};
  for (int i = 0; i < N; i++) {
    x[i] = i == 0 ? 1 : i % 2 ? i : 1 - i;
    y[i] = i < 3;
  }
  sumac_queue *q =
      make_queue(backend_is_device() ? SUMAC_EXECUTOR_DEVICE : SUMAC_EXECUTOR_CPU, 0, true);
  double *own_x, *own_y, *own_alphas;
  assert_ok(sumac_alloc(q, sizeof x, (void **)&own_x));
  assert_ok(sumac_alloc(q, sizeof y, (void **)&own_y));
  assert_ok(sumac_alloc(q, sizeof alphas, (void **)&own_alphas));
  assert_ok(sumac_copy(q, own_x, x, sizeof x));
  assert_ok(sumac_copy(q, own_y, y, sizeof y));
  assert_ok(sumac_copy(q, own_alphas, alphas, sizeof *alphas));
  for (int step = 0; step < STEPS; step++) {
    const struct update update = {own_y, own_x, own_alphas + step};
    assert_ok(sumac_reduce(q, axpy_op(), sumac_indices(1, (int64_t[]){N}),
                           SUMAC_SCALAR(own_alphas + step + 1),
                           SUMAC_OPTIONS(.arguments = &update)));
  }
  assert_ok(sumac_copy(q, alphas, own_alphas, sizeof alphas));
  assert_ok(sumac_copy(q, y, own_y, sizeof y));
  assert_ok(sumac_queue_wait(q));

  /* x sums to 1 and y to 3, so alpha goes 1, 4, 8, 16, ... */
  for (int step = 1; step <= STEPS; step++)
    assert_true(alphas[step] == 2 << step);
  for (int i = 0; i < N; i++)
    assert_true(y[i] == (i < 3) + (alphas[STEPS] - 3) * x[i]);
  assert_ok(sumac_free(q, own_x));
  assert_ok(sumac_free(q, own_y));
  assert_ok(sumac_free(q, own_alphas));
  assert_ok(sumac_queue_destroy(q));
}

TEST(pointers_in_two_places_are_refused) {
  if (!backend_is_device())
    skip_because("it needs a device");
  double y[2] = {1, 2}, alpha = 1, sum = -1;
  const mirror m = mirror_begin(y, sizeof y);
  assert_status(axpy_reduce(NULL, 2, &(struct update){y, x, &alpha}, &sum), SUMAC_ERROR_PLACEMENT);
  assert_status(axpy_reduce(NULL, 2, &(struct update){x, y, y}, &sum), SUMAC_ERROR_PLACEMENT);
  mirror_fetch(&m);
  assert_true(sum == -1 && y[0] == 1 && y[1] == 2);
  mirror_end(&m);
}

TEST(bad_calls_of_an_expression_are_refused) {
  sumac_location_f64 found = {7, 7};
  const sumac_options *options = SUMAC_OPTIONS(.arguments = &(struct grid){x, 1});
  const sumac_view out = SUMAC_SCALAR(&found);
  assert_status(peak_reduce(NULL, NULL, extents, NULL, &found), SUMAC_ERROR_ARGUMENT);
  assert_status(peak_reduce(NULL, NULL, NULL, options->arguments, &found), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_reduce(NULL, peak_op(), sumac_indices(1, extents), out, options),
                SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_reduce(NULL, peak_op(), SUMAC_ARRAY(x, ROWS, COLUMNS), out, options),
                SUMAC_ERROR_UNSUPPORTED);
  assert_int_equal(found.index, 7);
}
