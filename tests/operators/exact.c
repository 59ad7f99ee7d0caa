/* The exact operators as an expression's operator, on terms whose true sums are known. */
#include "support/device.h"

#include <sumac/operators.h>

/* Triples of 2^60 * k, 1 and -2^60 * k: a plain sum loses every 1. */
static inline double term(int64_t i) {
  const int64_t triple = i / 3;
  return i % 3 == 1 ? 1 : (double)(1 - i % 3) * 0x1p60 * (double)(triple + 1);
}

struct terms {
  uint8_t *visits;
};

static inline double cancelling_at(int64_t j, int64_t i, const struct terms *terms) {
  terms->visits[j * 3000 + i]++;
  return term(i) * (double)(j + 1);
}
#define SUMAC_EXPRESSION_NAME cancelling
#define SUMAC_EXPRESSION_OP sumac_exact_sum_f64
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct terms
#define SUMAC_EXPRESSION_POINTERS visits
#include <sumac/define_expression.h>

static inline sumac_exact_dot_f64_point products_at(int64_t i, const double *factor) {
  return (sumac_exact_dot_f64_point){{term(i), *factor}};
}
#define SUMAC_EXPRESSION_NAME products
#define SUMAC_EXPRESSION_OP sumac_exact_dot_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS double
#include <sumac/define_expression.h>

/* One large value, and then ones of either sign. */
static inline float sizes_at(int64_t i, const float *large) {
  return i == 0 ? *large : i % 2 ? 1 : -1;
}
#define SUMAC_EXPRESSION_NAME sizes
#define SUMAC_EXPRESSION_OP sumac_exact_asum_f32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS float
#include <sumac/define_expression.h>

static inline double squares_at(int64_t i, const double *large) {
  return i == 0 ? *large : i % 2 ? 1 : -1;
}
#define SUMAC_EXPRESSION_NAME squares
#define SUMAC_EXPRESSION_OP sumac_exact_sumsq_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS double
#include <sumac/define_expression.h>

TEST(an_exact_sum_visits_each_point_once) {
  enum { ROWS = 20, COLUMNS = 3000 };
  static uint8_t visits[ROWS * COLUMNS], first_row[ROWS * COLUMNS];
  for (int i = 0; i < COLUMNS; i++)
    first_row[i] = 1;
  const mirror m = mirror_begin(visits, sizeof visits);
  const struct terms terms = {visits};
  const int64_t extents[] = {ROWS, COLUMNS};
  const sumac_view points = sumac_indices(2, extents);
  double whole, masked = 0, rows[ROWS];
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  assert_ok(cancelling_reduce(q, NULL, extents, &terms, &whole));
  assert_ok(sumac_reduce(q, cancelling_op(), points, SUMAC_ARRAY(rows, ROWS),
                         SUMAC_OPTIONS(SUMAC_AXES(1), .arguments = &terms)));
  assert_ok(
      sumac_reduce(q, cancelling_op(), points, SUMAC_SCALAR(&masked),
                   SUMAC_OPTIONS(.mask = SUMAC_ARRAY(first_row, ROWS, COLUMNS),
                                 .initial = SUMAC_SCALAR(&(double){0.5}), .arguments = &terms)));
  assert_ok(sumac_queue_destroy(q));
  mirror_fetch(&m);
  mirror_end(&m);
  assert_true(whole == 210000 && masked == 1000.5);
  for (int j = 0; j < ROWS; j++)
    assert_true(rows[j] == 1000 * (j + 1));
  for (int i = 0; i < ROWS * COLUMNS; i++)
    assert_int_equal(visits[i], 2 + first_row[i]);
}

TEST(exact_products_and_norms_round_once) {
  double dot, sumsq;
  float asum;
  assert_ok(products_reduce(NULL, 3 << 15, &(double){0.1}, &dot));
  assert_true(dot == 0.1 * 0x1p15);
  /* The ones come to just over half a unit in the last place, and then to just half. */
  assert_ok(sizes_reduce(NULL, 2 + (1 << 16), &(float){-0x1p40F}, &asum));
  assert_true(asum == 0x1p40F + 0x1p17F);
  assert_ok(squares_reduce(NULL, 2 + (1 << 17), &(double){0x1p35}, &sumsq));
  assert_true(sumsq == 0x1p70 + 0x1p18);
  assert_ok(squares_reduce(NULL, 1 + (1 << 17), &(double){0x1p35}, &sumsq));
  assert_true(sumsq == 0x1p70);
}
