/* Top-k kernels: a thread for each line, which keeps its few best ranks in order, in registers. */

/* With constant numbers of ranks and rungs. One word climbs in fewer instructions than it takes to
 * ask whether it must. */
SUMAC_INLINE void climb(rank *ladder, const rank *ranks, struct run run, int rungs) {
  SUMAC_UNROLL
  for (uint32_t i = 0; i < run.count; i++) {
    if (i > 0 && i % BATCH == 0 && i >= run.left)
      break;
    if (!TOPK_PACKED && !is_above(ranks[i], ladder[rungs - 1]))
      continue;
    rank own = ranks[i];
    SUMAC_UNROLL
    for (int rung = 0; rung < rungs; rung++)
      put_in_order(&ladder[rung], &own);
  }
}

/* With a constant length of runs, and the most rungs that k needs. */
SUMAC_INLINE void rank_own_lines(const struct sumac_launch *launch, uint32_t count, int rungs) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const uint32_t k = layout->k;
  struct line line = describe_line(launch);
  SUMAC_ROLLED
  for (int64_t number = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
       number < launch->count; number += (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS) {
    const struct sumac_cursor first = seek_line(launch, number);
    aim_line(&line, launch, &first);
    rank ladder[SUMAC_TOPK_RUNGS] = {0};
    SUMAC_ROLLED
    for (uint32_t done = 0; done < line.length; done += count) {
      const struct run run = {done, 1, count, line.length - done};
      rank ranks[RUN];
      read_kept(ranks, &line, run);
      if (rungs <= SUMAC_TOPK_RUNGS / 4 || k <= SUMAC_TOPK_RUNGS / 4)
        climb(ladder, ranks, run, rungs < SUMAC_TOPK_RUNGS / 4 ? rungs : SUMAC_TOPK_RUNGS / 4);
      else if (k <= SUMAC_TOPK_RUNGS / 2)
        climb(ladder, ranks, run, SUMAC_TOPK_RUNGS / 2);
      else
        climb(ladder, ranks, run, SUMAC_TOPK_RUNGS);
    }
    SUMAC_ROLLED
    for (uint32_t slot = 0; slot < (rungs > 1 ? k : 1); slot++) {
      write_slot(launch, &line, &first, slot, ladder[0]);
      SUMAC_UNROLL
      for (int rung = 1; rung < rungs; rung++)
        ladder[rung - 1] = ladder[rung];
    }
  }
}

SUMAC_INLINE void ladder_kernel(const struct sumac_launch *launch) {
  rank_own_lines(launch, TOPK_PACKED ? RUN : SHORT_RUN, SUMAC_TOPK_RUNGS);
}

/* For the best of a few elements. Each thread has so little in flight that many must be resident.
 */
SUMAC_INLINE void winner_kernel(const struct sumac_launch *launch) {
  rank_own_lines(launch, BATCH, 1);
}
