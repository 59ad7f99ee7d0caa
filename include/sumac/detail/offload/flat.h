/* Template: the tuned engine's kernel for one contiguous array. */
#include <sumac/detail/offload/flat_thread.h>

SUMAC_INLINE void SUMAC_SELF_(flat_kernel)(const struct sumac_launch *launch) {
  const SUMAC_SELF_(source) source = SUMAC_SELF_(open)(launch);
  SUMAC_SELF_(collect)(
      launch, &source, (struct sumac_cursor){{0}},
      SUMAC_SELF_(fold_flat_share)(launch, sumac_team_id(), sumac_team_count(), sumac_thread_id()));
}
