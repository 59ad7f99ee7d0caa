/* Template: min or max. The includer names it and gives two functions, undefined at the end:
 * SUMAC_EXTREME_WORST() and SUMAC_EXTREME_BETTER(a, b). */
SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_OPERATOR(identity)(void) { return SUMAC_EXTREME_WORST(); }
SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return SUMAC_ELEMENT(load)(x);
}
SUMAC_INLINE SUMAC_ELEMENT(value)
    SUMAC_OPERATOR(combine)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
  return SUMAC_EXTREME_BETTER(a, b);
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(SUMAC_ELEMENT(value) all) {
  return SUMAC_ELEMENT(store)(all);
}

#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(value)
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
#define SUMAC_OP_RESUME SUMAC_ELEMENT(load)
#include <sumac/detail/ops/builtin.h>

#undef SUMAC_EXTREME_WORST
#undef SUMAC_EXTREME_BETTER
