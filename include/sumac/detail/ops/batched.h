/* Template: an operator that is defined by what a batch gives. The includer
 * gives the usual parameters, NAME_identity, NAME_combine, NAME_finish and
 *
 *   ACCUMULATOR NAME_of_batch(const INPUT *x, struct sumac_batch batch); */
#define SUMAC_OP_BATCH
#ifndef SUMAC_OP_SHAPES
#define SUMAC_OP_SHAPES SUMAC_DOUBLE_SHAPES
#endif

SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(absorb)(SUMAC_OP_ACCUMULATOR before,
                                                         const SUMAC_ELEMENT_TYPE *x,
                                                         struct sumac_batch batch) {
  return SUMAC_OPERATOR(combine)(before, SUMAC_OPERATOR(of_batch)(x, batch));
}

SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x,
#if SUMAC_OP_INPUTS > 1
                                                       SUMAC_ELEMENT_TYPE y,
#endif
#if SUMAC_OP_INPUTS > 2
                                                       SUMAC_ELEMENT_TYPE z,
#endif
#ifdef SUMAC_OP_ARGUMENTS
                                                       SUMAC_NO_INDEX,
                                                       const SUMAC_OP_ARGUMENTS *arguments) {
  (void)arguments;
#else
                                                       SUMAC_NO_INDEX) {
#endif
  SUMAC_ELEMENT_TYPE point[SUMAC_OP_INPUTS] = {x};
#if SUMAC_OP_INPUTS > 1
  point[1] = y;
#endif
#if SUMAC_OP_INPUTS > 2
  point[2] = z;
#endif
  return SUMAC_OPERATOR(of_batch)(point, (struct sumac_batch){1, 1, 1, 0, 0});
}
#include <sumac/detail/ops/builtin.h>
