/* Template: the operator that estimates an exact one on a device; see <sumac/detail/estimate.h>.
 * Its argument says whether it rounds to a float. */
#define SUMAC_OP_NAME SUMAC_PASTE(SUMAC_EXACT_NAME, estimate)
#define SUMAC_OP_BUILTIN SUMAC_EXACT_BUILTIN
#define SUMAC_OP_INPUTS SUMAC_EXACT_INPUTS
#define SUMAC_OP_ACCUMULATOR sumac_estimate
#define SUMAC_OP_RESULT double
#define SUMAC_OP_ARGUMENTS int64_t
#define SUMAC_OP_SHAPES (SUMAC_COMMON_SHAPES & (SUMAC_SHAPE_AXES | SUMAC_SHAPE_SEGMENTS))
#define SUMAC_OP_ESTIMATES
#define SUMAC_OP_BATCH

SUMAC_INLINE sumac_estimate SUMAC_OPERATOR(identity)(void) { return (sumac_estimate){0, 0, 0}; }

SUMAC_INLINE sumac_estimate SUMAC_OPERATOR(absorb)(sumac_estimate all, const SUMAC_ELEMENT_TYPE *x,
                                                   struct sumac_batch batch) {
  bool underflows = false;
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    double parts[4];
    SUMAC_PASTE(SUMAC_EXACT_NAME, factors)(x, batch, k, parts);
#if SUMAC_EXACT_DOUBLES == 3
    const double last = parts[2];
    underflows |= sumac_two_product(parts[0], parts[1], parts);
    underflows |= sumac_two_product(parts[1], last, parts + 2);
    all = sumac_estimate_small_term(sumac_estimate_small_term(all, parts[2]), parts[3]);
    parts[1] = last;
#endif
#if SUMAC_EXACT_DOUBLES > 1
    underflows |= sumac_two_product(parts[0], parts[1], parts);
    all = sumac_estimate_small_term(all, parts[1]);
#endif
    all = sumac_estimate_term(all, parts[0]);
  }
  all.doubt = SUMAC_IEEE(underflows ? sumac_nan() : all.doubt);
  return all;
}

SUMAC_INLINE sumac_estimate SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x,
#if SUMAC_OP_INPUTS > 1
                                                 SUMAC_ELEMENT_TYPE y,
#endif
#if SUMAC_OP_INPUTS > 2
                                                 SUMAC_ELEMENT_TYPE z,
#endif
                                                 SUMAC_NO_INDEX, const int64_t *to_float) {
  (void)to_float;
  SUMAC_ELEMENT_TYPE point[SUMAC_OP_INPUTS] = {x};
#if SUMAC_OP_INPUTS > 1
  point[1] = y;
#endif
#if SUMAC_OP_INPUTS > 2
  point[2] = z;
#endif
  return SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(identity)(), point,
                                (struct sumac_batch){1, 1, 1, 0, 0});
}

SUMAC_INLINE sumac_estimate SUMAC_OPERATOR(combine)(sumac_estimate a, sumac_estimate b) {
  return sumac_join_estimates(a, b);
}

SUMAC_INLINE double SUMAC_OPERATOR(finish)(sumac_estimate all, const int64_t *to_float) {
  return sumac_round_estimate(all, *to_float);
}
#include <sumac/detail/ops/builtin.h>
