/* Template: log(sum(exp(x))) of f32 or f64. A batch's terms are taken in the element's own type. */
#include <sumac/detail/ops/exponential.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_logsumexp)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_LOGSUMEXP
#define SUMAC_OP_INPUTS 1
#define SUMAC_OP_ACCUMULATOR sumac_exponentials
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
#define SUMAC_OP_RESUME SUMAC_OPERATOR(alone)
SUMAC_INLINE sumac_exponentials SUMAC_OPERATOR(alone)(double x) {
  return (sumac_exponentials){x, 0};
}
SUMAC_INLINE sumac_exponentials SUMAC_OPERATOR(identity)(void) {
  return SUMAC_OPERATOR(alone)(SUMAC_ELEMENT(lowest)());
}
SUMAC_INLINE sumac_exponentials SUMAC_OPERATOR(of_batch)(const SUMAC_ELEMENT_TYPE *x,
                                                         struct sumac_batch batch) {
  const SUMAC_ELEMENT_TYPE none = SUMAC_ELEMENT(lowest)();
  SUMAC_ELEMENT_TYPE max = none, rest = 0, ties = 0;
  SUMAC_BATCH_LOOP
  for (int k = 0; k < batch.count; k++) {
    const SUMAC_ELEMENT_TYPE element = x[k];
    max = SUMAC_IEEE(sumac_batch_keeps(batch, k) && !(element <= max) ? element : max);
  }
  if (batch.count <= 1)
    return (sumac_exponentials){max, 0};
  SUMAC_BATCH_LOOP
  for (int k = 0; k < batch.count; k++) {
    const SUMAC_ELEMENT_TYPE given = x[k];
    const SUMAC_ELEMENT_TYPE element = SUMAC_IEEE(sumac_batch_keeps(batch, k) ? given : none);
    const SUMAC_ELEMENT_TYPE term = SUMAC_TYPED(sumac_exp)(element - max);
    rest += SUMAC_IEEE(element == max ? 0 : term);
    ties += SUMAC_IEEE(element == max ? (SUMAC_ELEMENT_TYPE)1 : 0);
  }
  return (sumac_exponentials){max, SUMAC_IEEE(rest + (ties - 1))};
}
SUMAC_INLINE sumac_exponentials SUMAC_OPERATOR(combine)(sumac_exponentials a,
                                                        sumac_exponentials b) {
  return sumac_join_exponentials(a, b);
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_OPERATOR(finish)(sumac_exponentials all) {
  return (SUMAC_ELEMENT_TYPE)(all.max + sumac_log1p(all.rest));
}
#include <sumac/detail/ops/batched.h>
