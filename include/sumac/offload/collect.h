/* Template: how a kernel with one output ends. */

/* Folds every thread's share and delivers it at `offset`. Team 0 folds the teams' results in order.
 * They come as the tagged words of lookback.h, which spares the fences and the counter: a
 * microsecond of a short call. No other team waits, so the order in which they start does not
 * matter. */
SUMAC_INLINE void SUMAC_SELF_(collect)(const struct sumac_launch *launch,
                                       const SUMAC_SELF_(source) * source, int64_t offset,
                                       SUMAC_OP_(accumulator) all) {
  const int teams = sumac_team_count();
  const int team = sumac_team_id();
  const int thread = sumac_thread_id();
  SUMAC_ROLLED
  for (bool whole = teams == 1;; whole = true) {
    all = SUMAC_OP_(team_reduce_groups)(all, 1, SUMAC_TEAM_THREADS, sumac_team_scratch());
    if (whole)
      break;
    if (team != 0) {
      const SUMAC_OP_(accumulator) own = all;
      if (thread == 0)
        sumac_publish(launch, 0, team, &own, sizeof own, false);
      return;
    }
    if (thread != 0)
      all = SUMAC_OP_(identity)();
    SUMAC_ROLLED
    for (int first = 1; first < teams; first += SUMAC_TEAM_THREADS) {
      SUMAC_OP_(accumulator) theirs = SUMAC_OP_(identity)();
      sumac_await(launch, sumac_all_lanes(), first + thread < teams, 0, first + thread, &theirs,
                  sizeof theirs);
      all = SUMAC_OP_(combine)(all, theirs);
    }
  }
  if (thread == 0)
    SUMAC_SELF_(deliver)(launch, source, offset, all);
}
