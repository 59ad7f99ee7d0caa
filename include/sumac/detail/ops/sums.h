/* Template: the sums and norms of one element type. */

/* Whether a product of so many elements is one of small_terms.h. */
#define SUMAC_IS_SMALL(factors)                                                                    \
  (SUMAC_ELEMENT_IS(SUMAC_INTEGER) && (factors) * SUMAC_ELEMENT_BITS <= 16)

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_sum)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_SUM
#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
SUMAC_INLINE SUMAC_ELEMENT(total) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(widen)(x);
}
#if SUMAC_IS_SMALL(1)
#include <sumac/detail/ops/small_terms.h>
#endif
#include <sumac/detail/ops/total.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_dot)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_DOT
#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
#define SUMAC_OP_INPUTS 2
SUMAC_INLINE SUMAC_ELEMENT(total)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(multiply)(SUMAC_ELEMENT(widen)(x), SUMAC_ELEMENT(widen)(y));
}
#if SUMAC_IS_SMALL(2)
#include <sumac/detail/ops/small_terms.h>
#endif
#include <sumac/detail/ops/total.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_weighted_dot)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_WEIGHTED_DOT
#define SUMAC_OP_INPUTS 3
SUMAC_INLINE SUMAC_ELEMENT(total) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y,
                                                       SUMAC_ELEMENT_TYPE weight, int64_t index) {
  return SUMAC_ELEMENT(multiply)(SUMAC_SIBLING(sumac_dot, lift)(x, y, index),
                                 SUMAC_ELEMENT(widen)(weight));
}
#include <sumac/detail/ops/total.h>

#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_dotc)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_DOTC
#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
#define SUMAC_OP_INPUTS 2
SUMAC_INLINE SUMAC_ELEMENT(total)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y, int64_t index) {
  return SUMAC_SIBLING(sumac_dot, lift)((SUMAC_ELEMENT_TYPE){x.re, SUMAC_IEEE(-x.im)}, y, index);
}
#include <sumac/detail/ops/total.h>
#else
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_weighted_asum)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_WEIGHTED_ASUM
#define SUMAC_OP_INPUTS 2
SUMAC_INLINE SUMAC_ELEMENT(measure)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE weight, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(size_of)(x) * SUMAC_ELEMENT(widen)(weight);
}
#include <sumac/detail/ops/measure.h>
#endif

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_asum)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ASUM
SUMAC_INLINE SUMAC_ELEMENT(measure) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(size_of)(x);
}
#if SUMAC_IS_SMALL(1)
#include <sumac/detail/ops/small_terms.h>
#endif
#include <sumac/detail/ops/measure.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_sumsq)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_SUMSQ
SUMAC_INLINE SUMAC_ELEMENT(measure) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(square)(x);
}
#if SUMAC_IS_SMALL(2)
#include <sumac/detail/ops/small_terms.h>
#endif
#include <sumac/detail/ops/measure.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_distance_l1)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_DISTANCE_L1
#define SUMAC_OP_INPUTS 2
SUMAC_INLINE SUMAC_ELEMENT(measure)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(distance)(x, y);
}
#if SUMAC_IS_SMALL(1)
#include <sumac/detail/ops/small_terms.h>
#endif
#include <sumac/detail/ops/measure.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_distance_sq)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_DISTANCE_SQ
#define SUMAC_OP_INPUTS 2
SUMAC_INLINE SUMAC_ELEMENT(measure)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(squared_distance)(x, y);
}
#if SUMAC_IS_SMALL(2)
#include <sumac/detail/ops/small_terms.h>
#endif
#include <sumac/detail/ops/measure.h>

#if !SUMAC_ELEMENT_IS(SUMAC_COMPLEX) && SUMAC_ELEMENT_BITS >= 32
/* The + of the type itself: for scans that wrap, and for warp code. */
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_add)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ADD
#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT_TYPE
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE ((SUMAC_ELEMENT(size))a + (SUMAC_ELEMENT(size))b)
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return x;
}
#include <sumac/detail/ops/scalar.h>
#endif

#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_nrm2)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_NRM2
#define SUMAC_OP_ADDS
#define SUMAC_OP_RESULT SUMAC_ELEMENT(real)
#define SUMAC_OP_RESUME SUMAC_OPERATOR(squared)
#if SUMAC_ELEMENT_BITS == 64
#define SUMAC_OP_ACCUMULATOR sumac_squares
SUMAC_INLINE sumac_squares SUMAC_OPERATOR(squared)(double x) { return sumac_square_in_range(x); }
SUMAC_INLINE sumac_squares SUMAC_OPERATOR(identity)(void) { return (sumac_squares){0, 0, 0}; }
SUMAC_INLINE sumac_squares SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
  return sumac_add_squares(sumac_square_in_range(x.re), sumac_square_in_range(x.im));
#else
  return sumac_square_in_range(x);
#endif
}
SUMAC_INLINE sumac_squares SUMAC_OPERATOR(combine)(sumac_squares a, sumac_squares b) {
  return sumac_add_squares(a, b);
}
SUMAC_INLINE double SUMAC_OPERATOR(finish)(sumac_squares all) { return sumac_root_of_squares(all); }
#else
/* A double holds the square of any float. */
#define SUMAC_OP_ACCUMULATOR double
SUMAC_INLINE double SUMAC_OPERATOR(squared)(double x) { return x * x; }
SUMAC_INLINE double SUMAC_OPERATOR(identity)(void) { return 0; }
SUMAC_INLINE double SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(square)(x);
}
SUMAC_INLINE double SUMAC_OPERATOR(combine)(double a, double b) { return a + b; }
SUMAC_INLINE float SUMAC_OPERATOR(finish)(double all) { return (float)sumac_sqrt(all); }
#endif
#include <sumac/detail/ops/builtin.h>
#endif

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS >= 32
/* For users' pragmas and expressions: a sum that carries its own rounding errors along. */
typedef sumac_compensated SUMAC_SIBLING(sumac_compensated_sum, parts);
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_compensated_sum)
#define SUMAC_OP_INPUT SUMAC_ELEMENT_TYPE
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(parts)
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_USES_INDEX 0
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){0, 0};
}
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return (SUMAC_OPERATOR(parts)){x, 0};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  const sumac_compensated added = sumac_two_sum(a.sum, b.sum);
  return (sumac_compensated){added.sum, a.error + b.error + added.error};
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all) {
  /* The error of an infinite sum is NaN. */
  return (SUMAC_ELEMENT_TYPE)(sumac_isnan(all.error) ? all.sum : all.sum + all.error);
}
#include <sumac/define_op.h>
#endif

#undef SUMAC_IS_SMALL
