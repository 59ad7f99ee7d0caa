/* Template: an operator whose accumulator is a C number, which a cast turns into the result. The
 * includer gives the usual parameters and NAME_lift, and these, which are undefined at the end:
 *
 *   SUMAC_SCALAR_IDENTITY  a constant
 *   SUMAC_SCALAR_COMBINE   an expression of `a` and `b` */
SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OP_ACCUMULATOR)(SUMAC_SCALAR_IDENTITY);
}
SUMAC_INLINE SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(combine)(SUMAC_OP_ACCUMULATOR a,
                                                          SUMAC_OP_ACCUMULATOR b) {
  return (SUMAC_OP_ACCUMULATOR)(SUMAC_SCALAR_COMBINE);
}
/* The + 0 turns -0 into +0, as in total.h. */
SUMAC_INLINE SUMAC_OP_RESULT SUMAC_OPERATOR(finish)(SUMAC_OP_ACCUMULATOR all) {
  return (SUMAC_OP_RESULT)(all + 0);
}
#ifndef SUMAC_OP_RESUME
#define SUMAC_OP_RESUME (SUMAC_OP_ACCUMULATOR)
#endif
#include <sumac/detail/ops/builtin.h>
#undef SUMAC_SCALAR_IDENTITY
#undef SUMAC_SCALAR_COMBINE
