/* Template: a fused expression that selects. Included by <sumac/define_expression.h>. */
#include <sumac/detail/predicate.h>
#ifdef SUMAC_KERNEL_ARCHS
#include <sumac/detail/offload/selection.h>
#endif

#define SUMAC_INSTANCE_NAME SUMAC_EXPRESSION_NAME
#define SUMAC_INSTANCE_RANK (SUMAC_EXPRESSION_RANK)
#include <sumac/detail/parameters.h>

SUMAC_INLINE bool SUMAC_INSTANCE(holds)(int64_t k, int64_t j, int64_t i,
                                        const SUMAC_INSTANCE(parameters) * parameters) {
  (void)k, (void)j;
#if SUMAC_INSTANCE_RANK == 1
  SUMAC_AUTO truth = SUMAC_INSTANCE(at)(i, parameters);
#elif SUMAC_INSTANCE_RANK == 2
  SUMAC_AUTO truth = SUMAC_INSTANCE(at)(j, i, parameters);
#else
  SUMAC_AUTO truth = SUMAC_INSTANCE(at)(k, j, i, parameters);
#endif
  SUMAC_ASSERT(SUMAC_HAS_TYPE(truth, bool), "NAME_at of a predicate must return bool");
  return truth;
}

#include <sumac/detail/predicate_kernels.h>

SUMAC_INLINE const sumac_predicate *SUMAC_INSTANCE(predicate)(void) {
  return &SUMAC_INSTANCE(descriptor);
}

#undef SUMAC_INSTANCE_RANK
