/* Template: an operator that accumulates a sumac_spread, with weights if it has two inputs. The
 * includer names it and defines NAME_finish. */
#define SUMAC_OP_ACCUMULATOR sumac_spread
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
SUMAC_INLINE sumac_spread SUMAC_OPERATOR(identity)(void) { return (sumac_spread){0, 0, 0, 0, 0}; }
SUMAC_INLINE sumac_spread SUMAC_OPERATOR(of_batch)(const SUMAC_ELEMENT_TYPE *x,
                                                   struct sumac_batch batch) {
  return SUMAC_ELEMENT(spread_of)(
      (SUMAC_ELEMENT(samples)){x, SUMAC_OP_INPUTS, SUMAC_OP_INPUTS == 2, batch.kept}, batch.count);
}
SUMAC_INLINE sumac_spread SUMAC_OPERATOR(combine)(sumac_spread a, sumac_spread b) {
  return sumac_join_spreads(a, b);
}
#include <sumac/detail/ops/batched.h>
