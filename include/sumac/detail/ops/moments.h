/* Template: the mean, variance and statistics of one element type. */

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_mean)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MEAN
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(parts)
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
typedef struct {
  sumac_complex_f64 sum;
  int64_t count;
} SUMAC_OPERATOR(parts);
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){{0, 0}, 0};
}
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return (SUMAC_OPERATOR(parts)){SUMAC_ELEMENT(widen)(x), 1};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  return (SUMAC_OPERATOR(parts)){SUMAC_ELEMENT(add)(a.sum, b.sum), a.count + b.count};
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all) {
  double count = (double)all.count;
  return SUMAC_ELEMENT(store_total)(
      (sumac_complex_f64){(all.sum.re + 0) / count, (all.sum.im + 0) / count});
}
#else
#define SUMAC_OP_RESULT SUMAC_ELEMENT(real)
typedef struct {
  double sum;
  int64_t count;
} SUMAC_OPERATOR(parts);
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){0, 0};
}
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return (SUMAC_OPERATOR(parts)){(double)SUMAC_ELEMENT(load)(x), 1};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  return (SUMAC_OPERATOR(parts)){a.sum + b.sum, a.count + b.count};
}
SUMAC_INLINE SUMAC_ELEMENT(real) SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all) {
  return (SUMAC_ELEMENT(real))((all.sum + 0) / (double)all.count);
}
#endif
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_variance)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_VARIANCE
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(parts)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(real)
#define SUMAC_OP_ARGUMENTS int64_t /* ddof */
#define SUMAC_OP_BATCH
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
#include <sumac/detail/ops/complex_variance.h>

#include <sumac/detail/ops/builtin.h>
#else
typedef struct {
  SUMAC_ELEMENT(origin) origin;
  sumac_moments moments;
} SUMAC_OPERATOR(parts);
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){0, {0, 0, 0}};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX, SUMAC_NO_DDOF) {
  SUMAC_ELEMENT(origin) origin = SUMAC_ELEMENT(load)(x);
  /* Zero, or NaN if x is not finite. */
  return (SUMAC_OPERATOR(parts)){origin, {1, 0, SUMAC_ELEMENT(difference)(origin, origin)}};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  if (a.moments.count == 0)
    return b;
  if (b.moments.count != 0)
    a.moments =
        sumac_join_moments(a.moments, b.moments, SUMAC_ELEMENT(difference)(b.origin, a.origin));
  return a;
}
/* One division for the batch, where combine has one for each element. */
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(parts) before, const SUMAC_ELEMENT_TYPE *x,
                           struct sumac_batch batch) {
  if (!batch.kept)
    return before;
  SUMAC_ELEMENT_TYPE first = x[0];
  SUMAC_UNROLL
  for (int k = batch.count - 1; k >= 0; k--)
    first = SUMAC_IEEE(sumac_batch_keeps(batch, k) ? x[k] : first);
  SUMAC_ELEMENT(origin) origin = SUMAC_ELEMENT(load)(first);
  double sum = 0;
  double squares = 0;
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    SUMAC_ELEMENT_TYPE element = SUMAC_IEEE(sumac_batch_keeps(batch, k) ? x[k] : first);
    double deviation = SUMAC_ELEMENT(difference)(SUMAC_ELEMENT(load)(element), origin);
    sum += deviation;
    squares += deviation * deviation;
  }
  sumac_moments moments = sumac_moments_of_sums(__builtin_popcount(batch.kept), sum, squares);
  return SUMAC_OPERATOR(combine)(before, (SUMAC_OPERATOR(parts)){origin, moments});
}
SUMAC_INLINE SUMAC_ELEMENT(real)
    SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all, const int64_t *ddof) {
  return (SUMAC_ELEMENT(real))sumac_variance_of(all.moments.squares, all.moments.count, *ddof);
}
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_statistics)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_STATISTICS
#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(parts)
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_statistics)
#define SUMAC_OP_ARGUMENTS int64_t /* ddof */
#define SUMAC_OP_BATCH
typedef struct {
  SUMAC_SIBLING(sumac_variance, parts) spread;
  SUMAC_SIBLING(sumac_minmax, bounds) bounds;
} SUMAC_OPERATOR(parts);
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){SUMAC_SIBLING(sumac_variance, identity)(),
                                 SUMAC_SIBLING(sumac_minmax, identity)()};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, int64_t index, const int64_t *ddof) {
  return (SUMAC_OPERATOR(parts)){SUMAC_SIBLING(sumac_variance, lift)(x, index, ddof),
                                 SUMAC_SIBLING(sumac_minmax, lift)(x, index)};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  return (SUMAC_OPERATOR(parts)){SUMAC_SIBLING(sumac_variance, combine)(a.spread, b.spread),
                                 SUMAC_SIBLING(sumac_minmax, combine)(a.bounds, b.bounds)};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(parts) before, const SUMAC_ELEMENT_TYPE *x,
                           struct sumac_batch batch) {
  /* A copy, not a cast: two operators' points are different types, which may not alias. */
  SUMAC_SIBLING(sumac_minmax, point) points[SUMAC_MAX_BATCH];
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++)
    points[k].operand[0] = x[k];
  return (SUMAC_OPERATOR(parts)){
      SUMAC_SIBLING(sumac_variance, absorb)(before.spread, x, batch),
      SUMAC_SIBLING(sumac_minmax, append)(before.bounds, points, batch, NULL)};
}
SUMAC_INLINE SUMAC_OP_RESULT SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all,
                                                    const int64_t *ddof) {
  double mean = (double)all.spread.origin + all.spread.moments.offset;
  /* Deviations from an infinity are NaN, where the sum would be that infinity. Without one, they
   * have overflowed, and the mean is lost. */
  const double ends = (double)all.bounds.min / 2 + (double)all.bounds.max / 2;
  if (all.spread.moments.count == 0 || !sumac_isfinite(mean))
    mean = SUMAC_IEEE(sumac_isinf(ends) ? ends : sumac_nan());
  return (SUMAC_OP_RESULT){(int64_t)all.spread.moments.count, (SUMAC_ELEMENT(real))mean,
                           SUMAC_SIBLING(sumac_variance, finish)(all.spread, ddof),
                           SUMAC_ELEMENT(store)(all.bounds.min),
                           SUMAC_ELEMENT(store)(all.bounds.max)};
}
#include <sumac/detail/ops/builtin.h>
#endif
