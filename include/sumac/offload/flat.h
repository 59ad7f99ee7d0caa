/* Template: the tuned engine's kernel for one contiguous array. */
#include <sumac/offload/flat_thread.h>

/* Each team leaves a partial result, and the last to finish folds them in team order. */
SUMAC_INLINE void SUMAC_SELF_(flat_kernel)(const struct sumac_launch *launch) {
  const SUMAC_SELF_(source) source = SUMAC_SELF_(open)(launch);
  const int teams = sumac_team_count();
  const int thread = sumac_thread_id();
  SUMAC_OP_(accumulator) *partials = launch->partials;
  SUMAC_OP_(accumulator) all = SUMAC_SELF_(fold_flat_share)(launch, sumac_team_id(), teams, thread);
  SUMAC_ROLLED
  for (bool whole = teams == 1;; whole = true) {
    all = SUMAC_OP_(team_reduce_groups)(all, 1, SUMAC_TEAM_THREADS, sumac_team_scratch());
    if (whole)
      break;
    if (thread == 0)
      partials[sumac_team_id()] = all;
    if (!sumac_team_arrives_last(launch->tickets, teams))
      return;
    all = SUMAC_SELF_(fold_partials)(partials, 1, teams, thread, __builtin_ctz(SUMAC_TEAM_THREADS));
  }
  if (thread == 0)
    SUMAC_SELF_(deliver)(launch, &source, 0, all);
}
