/* Top-k kernels: a team for each line, and lines that many teams share. */

/* Ranks the line's threads by their best elements. If k of them have one, it gives those as the
 * source, and their threshold in the window. */
SUMAC_INLINE void choose_threads(const struct line *line, struct source *source,
                                 struct window *window) {
  const uint32_t k = line->layout->k;
  const rank best = best_of_worker(line, member(), THREADS);
  team_list()[member()] = best;
  rank *sorted = team_list() + THREADS;
  sorted[member()] = 0;
  sumac_team_barrier();
  if (best) {
    const uint32_t place = place_in_list(THREADS, best);
    sorted[place] = best;
    commons()->winners[place] = member();
  }
  sumac_team_barrier();
  const rank threshold = k <= THREADS ? sorted[k - 1] : 0;
  *window = make_window(higher(threshold, 1), sorted[0]);
  const struct source winners = winning_groups(line, commons()->winners, k, THREADS, 0);
  *source = winners;
  source->is_grouped = threshold != 0;
  source->count = threshold ? winners.count : line->length;
}

SUMAC_INLINE void team_lines_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct line line = open_line(launch, sumac_team_id());
  struct source source = {.count = line.length, .line = line, .winners = commons()->winners};
  struct window window = {1, 0};
  if (!layout->sifts_all)
    choose_threads(&line, &source, &window);
  write_results(launch, &line, sumac_team_id(),
                gather(&source, window, layout->k, line.length > ROOM));
}

/* A team's part in a shared line. Neighbouring teams take neighbouring lines, which may share
 * sectors of memory. */
struct share {
  uint32_t number, part, parts, groups;
  struct sumac_topk_meeting *meeting;
  rank *bests, *candidates;
  uint32_t *winners;
};

SUMAC_INLINE struct share share_of_line(const struct sumac_launch *launch, uint32_t number) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const uint32_t lines = (uint32_t)launch->count;
  struct share share = {.number = number,
                        .part = (uint32_t)sumac_team_id() / lines,
                        .parts = (uint32_t)sumac_team_count() / lines,
                        .groups = layout->workers >> layout->group_log};
  share.meeting = (void *)((char *)launch->partials + (size_t)share.number * layout->meeting_bytes);
  share.bests = (rank *)(share.meeting + 1);
  share.candidates = share.bests + share.groups;
  share.winners = (uint32_t *)(share.candidates + layout->candidate_room);
  return share;
}

SUMAC_INLINE struct share take_share(const struct sumac_launch *launch) {
  return share_of_line(launch, (uint32_t)sumac_team_id() % (uint32_t)launch->count);
}

/* A team has some workers of each of 2^across_log lines. */
SUMAC_INLINE void rank_groups(const struct sumac_launch *launch, bool in_runs) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const int log = layout->across_log;
  const uint32_t team = (uint32_t)sumac_team_id(), thread = (uint32_t)sumac_thread_id();
  const uint32_t blocks = (((uint32_t)launch->count - 1) >> log) + 1;
  const uint32_t number = (team % blocks << log) + thread % (1U << log);
  const uint32_t worker = (team / blocks * SUMAC_TEAM_THREADS + thread) >> log;
  rank best = 0;
  if (number < launch->count) {
    const struct line line = open_line(launch, number);
    best = in_runs ? best_of_runs(&line, worker, layout->workers)
                   : best_of_worker(&line, worker, layout->workers);
  }
  const int members = 1 << layout->group_log;
  best = highest_team_reduce_groups(best, 1 << log, members, sumac_team_scratch());
  if (number < launch->count && worker % (uint32_t)members == 0)
    share_of_line(launch, number).bests[worker >> layout->group_log] = best;
}

SUMAC_INLINE void rank_groups_kernel(const struct sumac_launch *launch) {
  rank_groups(launch, false);
}

/* For a plain line that has no vectors. It takes more registers. */
SUMAC_INLINE void rank_runs_kernel(const struct sumac_launch *launch) { rank_groups(launch, true); }

SUMAC_INLINE rank highest_in_team(rank own) {
  rank *scratch = (rank *)commons()->scratch;
  return sumac_team_broadcast(highest_team_reduce(own, scratch), 0, scratch);
}

/* One team a line. It narrows a window on the groups' bests until few enough of them pass. */
SUMAC_INLINE void choose_groups_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct share share = take_share(launch);
  const struct source bests = stored_ranks(share.bests, share.groups);
  rank ranks[BATCH], high = 0, negated_low = 0;
  for (uint32_t first = member(); first < bests.count; first += BATCH * THREADS) {
    read_source(ranks, &bests, first, THREADS);
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      high = higher(high, ranks[i]);
      negated_low = higher(negated_low, -ranks[i]);
    }
  }
  high = highest_in_team(high);
  struct window window = make_window(higher(-highest_in_team(negated_low), 1), high);

  uint32_t passing;
  do {
    clear_bins();
    sumac_team_barrier();
    sift(&bests, member(), THREADS, window, (struct basket){0}, true);
    sumac_team_barrier();
    passing = narrow(&window, layout->k);
  } while (passing > layout->winner_room);
  window = make_window(passing < layout->k ? 1 : window.low, high);

  if (member() == 0) {
    commons()->count = 0;
    share.meeting->low = window.low;
    share.meeting->shift = window.shift;
    share.meeting->winners = passing;
    share.meeting->candidates = share.meeting->is_done = 0;
  }
  for (uint32_t bin = member(); bin < ROOM; bin += THREADS)
    share.meeting->bins[bin] = 0;
  sumac_team_barrier();
  for (uint32_t first = member(); first < bests.count; first += BATCH * THREADS) {
    read_source(ranks, &bests, first, THREADS);
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++)
      if (ranks[i] >= window.low)
        share.winners[sumac_atomic_add_u32(&commons()->count, 1)] = first + i * THREADS;
  }
}

/* The line's last team writes the results or, if the candidates overflowed, a narrower window. */
SUMAC_INLINE void conclude(const struct sumac_launch *launch, const struct share *share,
                           const struct line *line, struct window window) {
  const struct sumac_topk_layout *layout = launch->arguments;
  struct sumac_topk_meeting *meeting = share->meeting;
  const uint32_t candidates = meeting->candidates;
  if (candidates > THREADS) {
    SUMAC_UNROLL
    for (int i = 0; i < SUMAC_TOPK_ROOM; i++)
      commons()->bins[i * THREADS + member()] = meeting->bins[i * THREADS + member()];
    sumac_team_barrier();
    narrow(&window, layout->k);
  }
  if (candidates > layout->candidate_room) {
    for (uint32_t bin = member(); bin < ROOM; bin += THREADS)
      meeting->bins[bin] = 0;
    if (member() == 0) {
      meeting->low = window.low;
      meeting->shift = window.shift;
      meeting->candidates = 0;
      *(uint32_t *)launch->reply = 1;
    }
    return;
  }
  if (member() == 0)
    meeting->is_done = 1;
  const struct source stored = stored_ranks(share->candidates, candidates);
  write_results(launch, line, share->number, gather(&stored, window, layout->k, candidates > ROOM));
}

SUMAC_INLINE void sift_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct share share = take_share(launch);
  struct sumac_topk_meeting *meeting = share.meeting;
  if (meeting->is_done)
    return;
  const struct line line = open_line(launch, share.number);
  const struct window window = {(rank)meeting->low, meeting->shift};
  const struct source winners =
      winning_groups(&line, share.winners, meeting->winners, layout->workers, layout->group_log);
  clear_bins();
  sumac_team_barrier();
  sift(&winners, share.part * THREADS + member(), share.parts * THREADS, window,
       (struct basket){share.candidates, &meeting->candidates, layout->candidate_room}, true);
  sumac_team_barrier();
  for (uint32_t bin = member(); bin < ROOM; bin += THREADS)
    if (commons()->bins[bin])
      sumac_atomic_add_u32(&meeting->bins[bin], commons()->bins[bin]);
  sumac_team_barrier();
  if (sumac_team_arrives_last(&launch->tickets[share.number], share.parts))
    conclude(launch, &share, &line, window);
}
