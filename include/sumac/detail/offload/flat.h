/* Template: the tuned engine's kernel for one contiguous array. */
#include <sumac/detail/offload/flat_thread.h>

SUMAC_INLINE void SUMAC_INSTANCE(flat_kernel)(const struct sumac_launch *launch) {
  const SUMAC_INSTANCE(source) source = SUMAC_INSTANCE(open)(launch);
  SUMAC_INSTANCE(collect)(launch, &source, (struct sumac_cursor){{0}},
                          SUMAC_INSTANCE(fold_flat_share)(launch, sumac_team_id(),
                                                          sumac_team_count(), sumac_thread_id()));
}
