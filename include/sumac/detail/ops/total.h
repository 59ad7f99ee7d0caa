/* Template: an operator that adds up one term for each element, in the type's `total`. The
 * includer names it and defines NAME_lift. */
SUMAC_INLINE SUMAC_ELEMENT(total) SUMAC_OPERATOR(identity)(void) {
  return SUMAC_ELEMENT(number)(0);
}
SUMAC_INLINE SUMAC_ELEMENT(total)
    SUMAC_OPERATOR(combine)(SUMAC_ELEMENT(total) a, SUMAC_ELEMENT(total) b) {
  return SUMAC_ELEMENT(add)(a, b);
}
/* Kernels may start from the first term. Adding the identity turns their -0 into +0. */
SUMAC_INLINE SUMAC_ELEMENT(wide) SUMAC_OPERATOR(finish)(SUMAC_ELEMENT(total) all) {
  return SUMAC_ELEMENT(store_total)(SUMAC_ELEMENT(add)(all, SUMAC_ELEMENT(number)(0)));
}
#define SUMAC_OP_ADDS
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(total)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(wide)
#define SUMAC_OP_RESUME SUMAC_ELEMENT(load_total)
#include <sumac/detail/ops/builtin.h>
