/* Quantile kernels: the two that count, for lines that are one team's and lines that are shared. */

SUMAC_INLINE struct seat reading_seat(const struct sumac_quantile_layout *layout) {
  const int thread = sumac_thread_id(), lines_log = SUMAC_QUANTILE_TEAM_LOG - layout->members_log;
  return layout->is_across ? (struct seat){thread & ((1 << lines_log) - 1), thread >> lines_log}
                           : adjacent_seat(layout);
}

SUMAC_INLINE struct sumac_search *team_search(const struct sumac_quantile_layout *layout,
                                              int line) {
  return search_at(layout, commons() + 1, (uint32_t)line);
}

SUMAC_INLINE struct sumac_census *team_census(const struct sumac_quantile_layout *layout,
                                              int line) {
  return census_at(layout, team_search(layout, lines_in_team(layout)), (uint32_t)line, 4);
}

SUMAC_INLINE key *team_list(const struct sumac_quantile_layout *layout, int line) {
  return (key *)(commons()->words + (line << layout->members_log));
}

/* For whole warps. */
SUMAC_INLINE bool any_phase_before(const struct sumac_quantile_layout *layout, int phase) {
  const int line = sumac_thread_id() & (lines_in_team(layout) - 1);
  return sumac_ballot(sumac_all_lanes(), (int)team_search(layout, line)->phase < phase) != 0;
}

/* Each listed key has a thread, which finds its rank by counting those below it. */
SUMAC_INLINE void rank_list(struct sumac_search *search, const key *list, uint32_t member,
                            int targets, uint32_t room) {
  const uint32_t listed = __builtin_elementwise_min(search->listed, room);
  if (member >= listed)
    return;
  const key own = list[member];
  uint32_t rank = 0;
  for (uint32_t other = 0; other < listed; other++)
    rank += list[other] < own || (list[other] == own && other < member);
  SUMAC_ROLLED
  for (int target = 0; target < targets; target++)
    if (sumac_ranks_of(search, targets)[target] == rank)
      sumac_keys_of(search, targets)[target] = (uint64_t)own << (64 - KEY_BITS);
}

SUMAC_INLINE void count_own_line(const struct sumac_launch *launch, uint32_t first_line) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct seat seat = reading_seat(layout);
  struct sumac_search *search = team_search(layout, seat.line);
  struct sumac_census *census = team_census(layout, seat.line);
  struct round round =
      begin_round(layout, search, census, team_list(layout, seat.line), &search->listed);
  if (search->phase != SUMAC_FOUND) {
    const struct line line =
        line_at(layout, launch->input[SUMAC_X], launch->mask, first_line + (uint32_t)seat.line);
    count_line(layout, &round, &line, layout->is_plain,
               (struct share){(uint32_t)seat.member, 0, 1});
  }
  end_counting(layout, &round, census);
}

/* Every round of a team's own lines. */
SUMAC_INLINE void search_kernel(const struct sumac_launch *launch) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct seat seat = adjacent_seat(layout);
  const uint32_t first_line = (uint32_t)(sumac_team_id() * lines_in_team(layout));
  const bool has_line = first_line + (uint32_t)seat.line < launch->count;
  struct sumac_search *search = team_search(layout, seat.line);
  struct sumac_census *census = team_census(layout, seat.line);
  clear_census(layout, census, seat.member, 4);
  if (seat.member == 0) {
    sumac_begin_search(search, layout->bins_log);
    search->phase = has_line ? SUMAC_FRESH : SUMAC_FOUND;
  }
  sumac_team_barrier();
  SUMAC_ROLLED
  for (;;) {
    count_own_line(launch, first_line);
    const int phase = search->phase;
    const bool goes_on = any_phase_before(layout, SUMAC_LISTING);
    sumac_team_barrier();
    if (phase == SUMAC_LISTING) {
      rank_list(search, team_list(layout, seat.line), (uint32_t)seat.member,
                sumac_count_targets(&layout->question), layout->list_room);
      if (seat.member == 0)
        search->phase = SUMAC_FOUND;
    }
    if (!goes_on)
      break;
    narrow(layout, search, census, phase < SUMAC_LISTING, 4);
  }
  sumac_team_barrier();
  if (has_line)
    write_results(layout, search, launch->out, first_line + (uint32_t)seat.line);
}

SUMAC_INLINE void fetch_search(const struct sumac_launch *launch, uint32_t first_line) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct seat seat = adjacent_seat(layout);
  const uint32_t number = first_line + (uint32_t)seat.line;
  struct sumac_search *own = team_search(layout, seat.line);
  if (number >= launch->count) {
    if (seat.member == 0)
      *own = (struct sumac_search){.phase = SUMAC_FOUND};
    return;
  }
  struct sumac_search *shared = search_at(layout, launch->partials, number);
  if (seat.member < shared->windows)
    sumac_windows_of(own)[seat.member] = sumac_windows_of(shared)[seat.member];
  if (seat.member == 0) {
    *own = *shared;
    if (own->phase == SUMAC_LISTED && !launch->flags)
      own->phase = SUMAC_FOUND;
  }
}

SUMAC_INLINE void count_shared_line(const struct sumac_launch *launch, uint32_t first_line,
                                    uint32_t part) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct seat seat = reading_seat(layout);
  const uint32_t number = sumac_clamp((int)first_line + seat.line, (int)launch->count - 1);
  struct sumac_search *search = team_search(layout, seat.line);
  struct sumac_census *census = team_census(layout, seat.line);
  key *list = (key *)launch->indices + number * layout->list_room;
  struct round round = begin_round(layout, search, census, list,
                                   &search_at(layout, launch->partials, number)->listed);
  if (search->phase != SUMAC_FOUND) {
    const bool is_listed = search->phase == SUMAC_LISTED;
    struct line line = line_at(layout, launch->input[SUMAC_X], launch->mask, number);
    if (is_listed)
      line = (struct line){(const char *)list, NULL,
                           __builtin_elementwise_min(search->listed, layout->list_room),
                           .size = sizeof(key)};
    count_line(layout, &round, &line, is_listed || layout->is_plain,
               (struct share){(uint32_t)seat.member, part, layout->parts});
  }
  end_counting(layout, &round, census);
}

SUMAC_INLINE void add_census(const struct sumac_quantile_layout *layout, struct sumac_census *to,
                             const struct sumac_census *from, int member) {
  for (uint32_t bin = (uint32_t)member; bin < 1U << layout->bins_log;
       bin += 1U << layout->members_log)
    if (read_bin(from, bin, 4))
      sumac_atomic_add_i64((int64_t *)(to + 1) + bin, (int64_t)read_bin(from, bin, 4));
  if (member > 0)
    return;
  if (from->nans)
    sumac_atomic_add_i64((int64_t *)&to->nans, (int64_t)from->nans);
  add_bits(&to->ones, from->ones);
  add_bits(&to->zeros, from->zeros);
}

/* One round of lines that teams share. Neighbouring teams have the same part of neighbouring lines.
 */
SUMAC_INLINE void count_kernel(const struct sumac_launch *launch) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct seat seat = adjacent_seat(layout);
  const uint32_t team = (uint32_t)sumac_team_id();
  const uint32_t groups = (uint32_t)sumac_team_count() / layout->parts;
  const uint32_t first_line = team % groups * (uint32_t)lines_in_team(layout);
  fetch_search(launch, first_line);
  clear_census(layout, team_census(layout, seat.line), seat.member, 4);
  sumac_team_barrier();
  if (!any_phase_before(layout, SUMAC_FOUND))
    return;
  count_shared_line(launch, first_line, team / groups);
  sumac_team_barrier();
  if (team_search(layout, seat.line)->phase != SUMAC_FOUND)
    add_census(layout, census_at(layout, launch->total, first_line + (uint32_t)seat.line, 8),
               team_census(layout, seat.line), seat.member);
}
