/* Template: the sum of SUMAC_SEVERAL values of the type at once. That is undefined at the end. */
#define SUMAC_SEVERAL_TYPE SUMAC_JOIN(SUMAC_JOIN(SUMAC_TYPED(sumac), x), SUMAC_SEVERAL)
#define SUMAC_OP_NAME SUMAC_JOIN(SUMAC_JOIN(SUMAC_TYPED(sumac_sum), x), SUMAC_SEVERAL)

typedef struct {
  SUMAC_ELEMENT_TYPE at[SUMAC_SEVERAL];
} SUMAC_SEVERAL_TYPE;

SUMAC_INLINE SUMAC_SEVERAL_TYPE SUMAC_OPERATOR(identity)(void) { return (SUMAC_SEVERAL_TYPE){{0}}; }
SUMAC_INLINE SUMAC_SEVERAL_TYPE SUMAC_OPERATOR(lift)(SUMAC_SEVERAL_TYPE x, SUMAC_NO_INDEX) {
  return x;
}
SUMAC_INLINE SUMAC_SEVERAL_TYPE SUMAC_OPERATOR(combine)(SUMAC_SEVERAL_TYPE a,
                                                        SUMAC_SEVERAL_TYPE b) {
  SUMAC_UNROLL
  for (int k = 0; k < SUMAC_SEVERAL; k++)
    a.at[k] = (SUMAC_ELEMENT_TYPE)((SUMAC_ELEMENT(total))a.at[k] + (SUMAC_ELEMENT(total))b.at[k]);
  return SUMAC_VALUE(a);
}
/* Adding the identity turns -0 into +0, as in total.h. */
SUMAC_INLINE SUMAC_SEVERAL_TYPE SUMAC_OPERATOR(finish)(SUMAC_SEVERAL_TYPE all) {
  return SUMAC_OPERATOR(combine)(all, SUMAC_OPERATOR(identity)());
}

#define SUMAC_OP_INPUT SUMAC_SEVERAL_TYPE
#define SUMAC_OP_ACCUMULATOR SUMAC_SEVERAL_TYPE
#define SUMAC_OP_RESULT SUMAC_SEVERAL_TYPE
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_USES_INDEX 0
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
#include <sumac/define_op.h>

#undef SUMAC_SEVERAL_TYPE
#undef SUMAC_SEVERAL
