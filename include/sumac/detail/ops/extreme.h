/* Template: min or max. The includer names it and gives two functions, undefined at the end:
 * SUMAC_EXTREME_WORST() and SUMAC_EXTREME_BETTER(a, b). */
SUMAC_INLINE SUMAC_T_(value) SUMAC_THIS_(identity)(void) { return SUMAC_EXTREME_WORST(); }
SUMAC_INLINE SUMAC_T_(value) SUMAC_THIS_(lift)(SUMAC_T_(type) x, SUMAC_NO_INDEX) {
  return SUMAC_T_(load)(x);
}
SUMAC_INLINE SUMAC_T_(value) SUMAC_THIS_(combine)(SUMAC_T_(value) a, SUMAC_T_(value) b) {
  return SUMAC_EXTREME_BETTER(a, b);
}
SUMAC_INLINE SUMAC_T_(type) SUMAC_THIS_(finish)(SUMAC_T_(value) all) {
  return SUMAC_T_(store)(all);
}

#define SUMAC_OP_SHAPES SUMAC_T_COMMON_SHAPES
#define SUMAC_OP_ACCUMULATOR SUMAC_T_(value)
#define SUMAC_OP_RESULT SUMAC_T_(type)
#define SUMAC_OP_RESUME SUMAC_T_(load)
#include <sumac/detail/ops/builtin.h>

#undef SUMAC_EXTREME_WORST
#undef SUMAC_EXTREME_BETTER
