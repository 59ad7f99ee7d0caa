/* Expressions of floats, whose kernels cannot be swapped for those of another type or operator. */
#include "support/device.h"

#include <math.h>
#include <sumac/operators.h>

enum { ROWS = 2, COLUMNS = 700 };

/* Each row begins with `first`, and goes on with `rest`. */
struct rows {
  float first[ROWS], rest;
};

static inline float top_at(int64_t j, int64_t i, const struct rows *rows) {
  return i == 0 ? rows->first[j] : rows->rest;
}
#define SUMAC_EXPRESSION_NAME top
#define SUMAC_EXPRESSION_OP sumac_max_f32
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct rows
#include <sumac/define_expression.h>

static inline float added_at(int64_t j, int64_t i, const struct rows *rows) {
  return top_at(j, i, rows);
}
#define SUMAC_EXPRESSION_NAME added
#define SUMAC_EXPRESSION_OP sumac_sum_f32
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct rows
#define SUMAC_EXPRESSION_SHAPES (SUMAC_SHAPE_AXES | SUMAC_SHAPE_SCAN)
#include <sumac/define_expression.h>

static const int64_t extents[] = {ROWS, COLUMNS};

TEST(the_maximum_of_an_expression_with_nothing_left_is_nan) {
  const struct rows rows = {{NAN, -INFINITY}, NAN};
  const sumac_options *options =
      SUMAC_OPTIONS(SUMAC_AXES(1), .flags = SUMAC_SKIP_NAN, .arguments = &rows);
  const sumac_view points = sumac_indices(2, extents);
  float direct[ROWS] = {0};
  assert_ok(sumac_reduce(NULL, top_op(), points, SUMAC_ARRAY(direct, ROWS), options));
  assert_true(isnan(direct[0]) && direct[1] == -INFINITY);

  sumac_type type = SUMAC_NO_TYPE;
  sumac_range_f64 room[ROWS];
  float finished[ROWS] = {0};
  assert_ok(sumac_accumulator_type(top_op(), SUMAC_INDICES, options, &type));
  assert_ok(sumac_accumulate(NULL, top_op(), points, sumac_vector(room, type, ROWS), options));
  assert_ok(
      sumac_finish(NULL, top_op(), SUMAC_INDICES, room, SUMAC_ARRAY(finished, ROWS), options));
  assert_true(isnan(finished[0]) && finished[1] == -INFINITY);
}

TEST(an_expression_of_floats_sums_into_doubles) {
  const struct rows rows = {{0x1p30F, -0x1p40F}, 1};
  const double start = 0.5;
  const sumac_options *options =
      SUMAC_OPTIONS(SUMAC_AXES(1), .initial = SUMAC_SCALAR(&start), .arguments = &rows);
  const sumac_view points = sumac_indices(2, extents);
  static double sums[ROWS * COLUMNS];
  assert_ok(sumac_reduce(NULL, added_op(), points, SUMAC_ARRAY(sums, ROWS), options));
  assert_true(sums[0] == 0x1p30 + COLUMNS - 0.5 && sums[1] == -0x1p40 + COLUMNS - 0.5);
  assert_status(
      sumac_inclusive_scan(NULL, added_op(), points, SUMAC_ARRAY(sums, ROWS, COLUMNS), options),
      SUMAC_ERROR_UNSUPPORTED);
}
