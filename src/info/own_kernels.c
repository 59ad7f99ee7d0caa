#include "src/info/own_kernels.h"

/* A polynomial in an odd number, modulo 2^32. */
struct polynomial {
  uint32_t value, scale;
};

static inline struct polynomial checksum_identity(void) { return (struct polynomial){0, 1}; }
static inline struct polynomial checksum_lift(int32_t x, int64_t index) {
  return (struct polynomial){(uint32_t)x ^ (uint32_t)index, 1000003};
}
static inline struct polynomial checksum_combine(struct polynomial left, struct polynomial right) {
  return (struct polynomial){left.value * right.scale + right.value, left.scale * right.scale};
}
static inline int32_t checksum_finish(struct polynomial all) { return (int32_t)all.value; }
#define SUMAC_OP_NAME checksum
#define SUMAC_OP_INPUT int32_t
#define SUMAC_OP_ACCUMULATOR struct polynomial
#define SUMAC_OP_RESULT int32_t
#define SUMAC_OP_COMMUTES 0
#include <sumac/define_op.h>

/* It compiles much faster than <sumac/operators.h>. */
static inline double total_identity(void) { return 0; }
static inline double total_lift(double x, int64_t index) { return (void)index, x; }
static inline double total_combine(double left, double right) { return left + right; }
static inline double total_finish(double all) { return all; }
#define SUMAC_OP_NAME total
#define SUMAC_OP_INPUT double
#define SUMAC_OP_ACCUMULATOR double
#define SUMAC_OP_RESULT double
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
#include <sumac/define_op.h>

static inline double squares_at(int64_t i, const struct field *f) { return f->x[i] * f->x[i]; }
#define SUMAC_EXPRESSION_NAME squares
#define SUMAC_EXPRESSION_OP total
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct field
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

static inline double stencil_at(int64_t j, int64_t i, const struct field *f) {
  const double *x = f->x + j * f->pitch + i;
  return x[0] * (x[1] - x[f->pitch]);
}
#define SUMAC_EXPRESSION_NAME stencil
#define SUMAC_EXPRESSION_OP total
#define SUMAC_EXPRESSION_RANK 2
#define SUMAC_EXPRESSION_ARGUMENTS struct field
#define SUMAC_EXPRESSION_POINTERS x
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_FLAT
#include <sumac/define_expression.h>

const struct own_kernels *sumac_own_kernels(void) {
  static const struct own_kernels kernels = {checksum_op, squares_op, stencil_op};
  return &kernels;
}
