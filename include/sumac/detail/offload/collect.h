/* Template: how a kernel with one output ends. The operator commutes. */

/* Thread 0 gets the result. A short call waits for two of these, so a small accumulator's last
 * steps are an unrolled tree, whose loads overlap. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(fold_team)(SUMAC_ACCUMULATOR all) {
  SUMAC_ACCUMULATOR *const slots = (SUMAC_ACCUMULATOR *)sumac_team_scratch();
  if (sizeof all > 8)
    return SUMAC_OPERATOR(team_reduce_groups)(all, 1, SUMAC_TEAM_THREADS, slots);
  all = SUMAC_OPERATOR(team_reduce_groups)(all, 1, sumac_warp_size(), slots);
  if (sumac_hardware_lane() == 0)
    slots[sumac_thread_id() / sumac_warp_size()] = all;
  sumac_team_barrier();
  if (sumac_thread_id() == 0) {
    SUMAC_UNROLL
    for (int half = SUMAC_MAX_TEAM_WARPS / 2; half > 0; half /= 2) {
      SUMAC_UNROLL
      for (int warp = 0; warp < SUMAC_MAX_TEAM_WARPS / 2; warp++)
        if (warp < half && half * sumac_warp_size() < SUMAC_TEAM_THREADS)
          slots[warp] =
              SUMAC_OPERATOR(combine)(SUMAC_VALUE(slots[warp]), SUMAC_VALUE(slots[warp + half]));
    }
    all = slots[0];
  }
  sumac_team_barrier();
  return all;
}

/* Folds every thread's share and delivers it at `output`. Team 0 folds the teams' results in order.
 * They come as the tagged words of nodes.h, which spares the fences and the counter: a
 * microsecond of a short call. No other team waits, so the order in which they start does not
 * matter. */
SUMAC_INLINE void SUMAC_INSTANCE(collect)(const struct sumac_launch *launch,
                                          const SUMAC_INSTANCE(source) * source,
                                          struct sumac_cursor output, SUMAC_ACCUMULATOR all) {
  /* An expression with no operator has no result. */
  if (SUMAC_INSTANCE_RANK && !launch->out)
    return;
  const int teams = sumac_team_count();
  const int team = sumac_team_id();
  const int thread = sumac_thread_id();
  SUMAC_ROLLED
  for (bool whole = teams == 1;; whole = true) {
    all = SUMAC_INSTANCE(fold_team)(all);
    if (whole)
      break;
    if (team != 0) {
      const SUMAC_ACCUMULATOR own = all;
      if (thread == 0) {
        SUMAC_INSTANCE(show_writes)(launch);
        sumac_publish(launch, 0, team, &own, sizeof own, false);
      }
      return;
    }
    if (thread != 0)
      all = SUMAC_OPERATOR(identity)();
    SUMAC_ROLLED
    for (int first = 1; first < teams; first += SUMAC_TEAM_THREADS) {
      SUMAC_ACCUMULATOR theirs = SUMAC_OPERATOR(identity)();
      sumac_await(launch, sumac_all_lanes(), first + thread < teams, 0, first + thread, &theirs,
                  sizeof theirs);
      all = SUMAC_OPERATOR(combine)(all, SUMAC_VALUE(theirs));
    }
  }
  if (thread == 0)
    SUMAC_INSTANCE(answer)(launch, source, output, all);
}
