/* Template: the standard deviation and covariance of a real type, and its moments with weights. */
#include <sumac/detail/ops/deviations.h>

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_weighted_mean)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_WEIGHTED_MEAN
#define SUMAC_OP_INPUTS 2
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(parts)
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
#define SUMAC_OP_SHAPES SUMAC_DOUBLE_SHAPES
typedef struct {
  double sum, weight;
} SUMAC_OPERATOR(parts);
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){0, 0};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE weight, SUMAC_NO_INDEX) {
  return (SUMAC_OPERATOR(parts)){(double)x * weight, weight};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  return (SUMAC_OPERATOR(parts)){a.sum + b.sum, a.weight + b.weight};
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all) {
  return (SUMAC_ELEMENT_TYPE)(all.sum / sumac_usable_weight(all.weight) + 0);
}
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_stddev)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_STDDEV
#define SUMAC_OP_INPUTS 1
#define SUMAC_OP_ARGUMENTS int64_t /* ddof */
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(sumac_spread all, const int64_t *ddof) {
  return (SUMAC_ELEMENT_TYPE)sumac_variance_of_spread(all, *ddof, true);
}
#include <sumac/detail/ops/spreading.h>

/* One set of kernels serves the variance and the standard deviation. */
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_weighted_variance)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_WEIGHTED_VARIANCE
#define SUMAC_OP_INPUTS 2
#define SUMAC_OP_ARGUMENTS sumac_moment_arguments
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(sumac_spread all,
                                                       const sumac_moment_arguments *arguments) {
  return (SUMAC_ELEMENT_TYPE)sumac_variance_of_spread(all, arguments->ddof,
                                                      arguments->takes_root != 0);
}
#include <sumac/detail/ops/spreading.h>
#endif

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_weighted_statistics)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_WEIGHTED_STATISTICS
#define SUMAC_OP_INPUTS 2
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(parts)
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_statistics)
#define SUMAC_OP_ARGUMENTS int64_t /* ddof */
/* A double would lose the low bits of an integer's minimum and maximum. */
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#define SUMAC_OP_SHAPES SUMAC_OTHER_SHAPES
#endif
typedef struct {
  sumac_spread spread;
  int64_t count;
  SUMAC_SIBLING(sumac_minmax, bounds) bounds;
} SUMAC_OPERATOR(parts);
SUMAC_INLINE SUMAC_OPERATOR(parts) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(parts)){{0, 0, 0, 0, 0}, 0, SUMAC_SIBLING(sumac_minmax, identity)()};
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(of_batch)(const SUMAC_ELEMENT_TYPE *x, struct sumac_batch batch) {
  const SUMAC_SIBLING(sumac_minmax, bounds) none = SUMAC_SIBLING(sumac_minmax, identity)();
  SUMAC_OPERATOR(parts)
  all = {SUMAC_ELEMENT(spread_of)((SUMAC_ELEMENT(samples)){x, 2, true, batch.kept}, batch.count), 0,
         none};
  SUMAC_BATCH_LOOP
  for (int k = 0; k < batch.count; k++) {
    const bool keeps = sumac_batch_keeps(batch, k);
    const SUMAC_ELEMENT_TYPE element = x[2 * k];
    all.count += keeps;
    all.bounds.min = SUMAC_ELEMENT(lesser)(all.bounds.min, SUMAC_IEEE(keeps ? element : none.min));
    all.bounds.max = SUMAC_ELEMENT(greater)(all.bounds.max, SUMAC_IEEE(keeps ? element : none.max));
  }
  return all;
}
SUMAC_INLINE SUMAC_OPERATOR(parts)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(parts) a, SUMAC_OPERATOR(parts) b) {
  return (SUMAC_OPERATOR(parts)){sumac_join_spreads(a.spread, b.spread), a.count + b.count,
                                 SUMAC_SIBLING(sumac_minmax, combine)(a.bounds, b.bounds)};
}
SUMAC_INLINE SUMAC_OP_RESULT SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(parts) all,
                                                    const int64_t *ddof) {
  return (SUMAC_OP_RESULT){all.count, (SUMAC_ELEMENT(real))sumac_mean_of_spread(all.spread),
                           (SUMAC_ELEMENT(real))sumac_variance_of_spread(all.spread, *ddof, false),
                           all.bounds.min, all.bounds.max};
}
#include <sumac/detail/ops/batched.h>

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_covariance)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_COVARIANCE
#define SUMAC_OP_INPUTS 2
#include <sumac/detail/ops/covariance.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_weighted_covariance)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_WEIGHTED_COVARIANCE
#define SUMAC_OP_INPUTS 3
#include <sumac/detail/ops/covariance.h>
#endif
