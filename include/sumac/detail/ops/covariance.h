/* Template: a covariance and correlation, with weights if it has three inputs. */
#define SUMAC_OP_ACCUMULATOR sumac_joint_spread
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_covariance)
#define SUMAC_OP_ARGUMENTS int64_t /* ddof */
SUMAC_INLINE sumac_joint_spread SUMAC_OPERATOR(identity)(void) {
  return (sumac_joint_spread){{0, 0, 0}, {0, 0, 0}, 0, 0};
}
SUMAC_INLINE sumac_joint_spread SUMAC_OPERATOR(of_batch)(const SUMAC_ELEMENT_TYPE *x,
                                                         struct sumac_batch batch) {
  return SUMAC_ELEMENT(joint_spread_of)(
      (SUMAC_ELEMENT(samples)){x, SUMAC_OP_INPUTS, SUMAC_OP_INPUTS == 3, batch.kept}, batch.count);
}
SUMAC_INLINE sumac_joint_spread SUMAC_OPERATOR(combine)(sumac_joint_spread a,
                                                        sumac_joint_spread b) {
  return sumac_join_joint_spreads(a, b);
}
SUMAC_INLINE SUMAC_OP_RESULT SUMAC_OPERATOR(finish)(sumac_joint_spread all, const int64_t *ddof) {
  return (SUMAC_OP_RESULT){(SUMAC_ELEMENT_TYPE)sumac_covariance_of(all, *ddof),
                           (SUMAC_ELEMENT_TYPE)sumac_correlation_of(all)};
}
#include <sumac/detail/ops/batched.h>
