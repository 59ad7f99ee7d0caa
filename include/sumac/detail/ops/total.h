/* Template: an operator that adds up one term for each element, in the type's `total`. The
 * includer names it and defines NAME_lift. */
SUMAC_INLINE SUMAC_T_(total) SUMAC_THIS_(identity)(void) { return SUMAC_T_(number)(0); }
SUMAC_INLINE SUMAC_T_(total) SUMAC_THIS_(combine)(SUMAC_T_(total) a, SUMAC_T_(total) b) {
  return SUMAC_T_(add)(a, b);
}
/* Kernels may start from the first term. Adding the identity turns their -0 into +0. */
SUMAC_INLINE SUMAC_T_(wide) SUMAC_THIS_(finish)(SUMAC_T_(total) all) {
  return SUMAC_T_(store_total)(SUMAC_T_(add)(all, SUMAC_T_(number)(0)));
}
#define SUMAC_OP_ACCUMULATOR SUMAC_T_(total)
#define SUMAC_OP_RESULT SUMAC_T_(wide)
#define SUMAC_OP_RESUME SUMAC_T_(load_total)
#include <sumac/detail/ops/builtin.h>
