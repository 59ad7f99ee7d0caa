/* Users' operators and fused expressions for the MPI tests. */
#include "world.h"

#include <sumac/operators.h>

static inline struct affine compose_identity(void) { return (struct affine){1, 0}; }
static inline struct affine compose_lift(uint64_t x, int64_t index) {
  (void)index;
  return (struct affine){x | 1, x >> 7};
}
static inline struct affine compose_combine(struct affine a, struct affine b) {
  return (struct affine){a.scale * b.scale, a.shift * b.scale + b.shift};
}
static inline struct affine compose_finish(struct affine all) { return all; }
#define SUMAC_OP_NAME compose
#define SUMAC_OP_INPUT uint64_t
#define SUMAC_OP_ACCUMULATOR struct affine
#define SUMAC_OP_RESULT struct affine
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_SHAPES (SUMAC_SHAPE_FLAT | SUMAC_SHAPE_SCAN)
#include <sumac/define_op.h>

const sumac_op *compose_operator(void) { return compose_op(); }

struct affine compose_all(const uint64_t *x, int64_t n) {
  struct affine all = compose_identity();
  for (int64_t i = 0; i < n; i++)
    all = compose_combine(all, compose_lift(x[i], i));
  return all;
}

struct gain {
  double factor;
};
static inline double moment_identity(void) { return 0; }
static inline double moment_lift(double x, int64_t index, const struct gain *gain) {
  (void)gain;
  return x * (double)index;
}
static inline double moment_combine(double a, double b) { return a + b; }
static inline double moment_finish(double all, const struct gain *gain) {
  return gain->factor * all;
}
#define SUMAC_OP_NAME moment
#define SUMAC_OP_INPUT double
#define SUMAC_OP_ACCUMULATOR double
#define SUMAC_OP_RESULT double
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_ARGUMENTS struct gain
#define SUMAC_OP_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_op.h>

const sumac_op *moment_operator(void) { return moment_op(); }

struct placement {
  int64_t offset;
};
static inline double area_at(int64_t i, const struct placement *placement) {
  const double x = (double)(i + placement->offset - 40);
  return x * x;
}
#define SUMAC_EXPRESSION_NAME area
#define SUMAC_EXPRESSION_OP sumac_exact_sum_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct placement
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

const sumac_op *parabola_exact_sum(void) { return area_op(); }

static inline double vertex_at(int64_t i, const struct placement *placement) {
  return area_at(i, placement);
}
#define SUMAC_EXPRESSION_NAME vertex
#define SUMAC_EXPRESSION_OP sumac_argmin_f64
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct placement
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

const sumac_op *parabola_argmin(void) { return vertex_op(); }
