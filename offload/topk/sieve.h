/* Top-k kernels: a team reads several lines once, and lists what passes each one's threshold.
 *
 * When a list is full, its readers stop. Part of a warp then sorts it in registers and keeps the
 * best k, whose last is the new threshold. Runs of elements are taken in a scattered order, so the
 * threshold rises as fast on sorted data as on any other. */

/* Where a thread is in its line. */
struct reader {
  uint32_t member, run, runs_left;
  uint32_t pending; /* a bit for each element of the run that may still have to be listed */
};

struct list {
  rank *ranks;
  uint32_t *count; /* above the room, if some did not fit */
};

SUMAC_INLINE struct list list_of(const struct sumac_topk_layout *layout, uint32_t place) {
  struct sumac_topk_sieve *sieve = sumac_team_scratch();
  const uint32_t pitch = (uint32_t)sumac_topk_list_pitch(RUN, layout->sorters_log);
  return (struct list){(rank *)(sieve + 1) + place * pitch, &sieve->counts[place]};
}

/* Lists the ranks that are `passing`, and gives those for which there was no room. */
SUMAC_INLINE uint32_t enter(struct list list, uint32_t room, const rank *ranks, uint32_t passing) {
  const uint32_t count = (uint32_t)__builtin_popcount(passing);
  const uint32_t slot = sumac_atomic_add_u32(list.count, count);
  uint32_t entering = slot < room ? passing : 0;
  SUMAC_ROLLED
  for (uint32_t end = slot + count; entering && end > room; end--)
    entering &= entering - 1;
  rank *to = list.ranks + (entering ? slot : 0);
  SUMAC_UNROLL
  for (int i = 0; i < RUN; i++)
    if (entering >> i & 1)
      *to++ = ranks[i];
  return passing ^ entering;
}

/* Goes on to the end of the line, or until a list is full. A warp stops as one, so that its reads
 * stay side by side. */
SUMAC_INLINE void read_on(struct reader *reader, const struct line *line, struct list list,
                          rank threshold) {
  const struct sumac_topk_layout *layout = line->layout;
  const int log = layout->readers_log;
  const uint32_t room = RUN << layout->sorters_log, runs = layout->runs, leap = layout->leap;
  SUMAC_ROLLED
  for (; reader->runs_left > 0; reader->runs_left--) {
    rank ranks[RUN];
    const uint32_t first = (reader->run * RUN << log) + reader->member;
    const uint32_t left = first < line->length ? ((line->length - first - 1) >> log) + 1 : 0;
    const uint32_t kept = read_run(ranks, line, (struct run){first, 1U << log, RUN, left});
    uint32_t passing = 0;
    SUMAC_UNROLL
    for (int i = 0; i < RUN; i++)
      if (is_above(ranks[i], threshold))
        passing |= 1U << i;
    passing &= kept & reader->pending;
    reader->pending = passing ? enter(list, room, ranks, passing) : 0;
    if (sumac_ballot(sumac_all_lanes(), reader->pending != 0))
      return;
    reader->pending = UINT32_MAX;
    reader->run += reader->run + leap < runs ? leap : leap - runs;
  }
}

/* One step of a bitonic network whose every exchange puts the better rank first. */
SUMAC_INLINE void exchange_in_lane(rank *ranks, int partner_bits) {
  SUMAC_UNROLL
  for (int i = 0; i < RUN; i++)
    if (i < (i ^ partner_bits))
      put_in_order(&ranks[i], &ranks[i ^ partner_bits]);
}

SUMAC_INLINE void merge_in_lane(rank *ranks, int widest_gap) {
  SUMAC_UNROLL
  for (int log = RUN_LOG - 1; log >= 0; log--)
    if (1 << log <= widest_gap)
      exchange_in_lane(ranks, 1 << log);
}

/* The same between lanes that are `gap` apart, or that face each other across twice as many. */
SUMAC_INLINE void exchange_lanes(rank *ranks, int gap, bool mirrors) {
  const bool is_first = !(sumac_hardware_lane() & gap);
  rank theirs[RUN];
  SUMAC_UNROLL
  for (int i = 0; i < RUN; i++)
    sumac_shuffle_by(sumac_all_lanes(), &theirs[i], &ranks[mirrors ? RUN - 1 - i : i],
                     sizeof *ranks, SUMAC_ROUTE_XOR, mirrors ? 2 * gap - 1 : gap);
  SUMAC_UNROLL
  for (int i = 0; i < RUN; i++)
    ranks[i] = is_above(trimmed(theirs[i]), ranks[i]) == is_first ? trimmed(theirs[i]) : ranks[i];
}

/* Leaves the best ranks of each group of lanes in its first. */
SUMAC_INLINE void sort_lanes(rank *ranks, int lanes) {
  SUMAC_UNROLL
  for (int log = 0; log < RUN_LOG; log++) {
    exchange_in_lane(ranks, (2 << log) - 1);
    merge_in_lane(ranks, (1 << log) / 2);
  }
  SUMAC_ROLLED
  for (int half = 1; half < lanes; half *= 2) {
    exchange_lanes(ranks, half, true);
    SUMAC_ROLLED
    for (int gap = half / 2; gap > 0; gap /= 2)
      exchange_lanes(ranks, gap, false);
    merge_in_lane(ranks, RUN / 2);
  }
}

/* Cuts the lists down to their best k, in order and filled up with 0. Gives the length of the
 * caller's, which was `before` after the last time. */
SUMAC_INLINE uint32_t sort_lists(const struct sumac_topk_layout *layout, uint32_t before) {
  const int log = layout->sorters_log;
  const uint32_t place = (uint32_t)sumac_thread_id() >> log, k = layout->k;
  const uint32_t lane = (uint32_t)sumac_thread_id() - (place << log);
  const bool is_there = place < (uint32_t)SUMAC_TEAM_THREADS >> layout->readers_log;
  const struct list list = list_of(layout, is_there ? place : 0);
  const uint32_t count = is_there ? *list.count : 0;
  if (!sumac_ballot(sumac_all_lanes(), is_there && count != before))
    return before;
  rank ranks[RUN];
  SUMAC_UNROLL
  for (uint32_t i = 0; i < RUN; i++)
    ranks[i] = lane + (i << log) < count ? trimmed(list.ranks[lane + (i << log)]) : 0;
  sumac_warp_barrier(sumac_all_lanes());
  sort_lanes(ranks, 1 << log);
  SUMAC_UNROLL
  for (uint32_t i = 0; i < RUN; i++)
    if (is_there && lane * RUN + i < k)
      list.ranks[lane * RUN + i] = ranks[i];
  const uint32_t kept = count < k ? count : k;
  if (is_there && lane == 0)
    *list.count = kept;
  return kept;
}

SUMAC_INLINE void sieve_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  struct sumac_topk_sieve *sieve = sumac_team_scratch();
  const int log = layout->readers_log;
  const struct sumac_seat seat = sumac_take_seat(
      &(struct sumac_geometry){.spacing_log = layout->spacing_log, .members_log = log});
  const int64_t number = ((int64_t)sumac_team_id() << (SUMAC_TOPK_TEAM_LOG - log)) + seat.place;
  struct line line = open_line(launch, sumac_lesser(number, launch->count - 1));
  line.length = number < launch->count ? line.length : 0;
  const struct list list = list_of(layout, (uint32_t)seat.place);
  struct reader reader = {(uint32_t)seat.member, 0, layout->runs, UINT32_MAX};
  sieve->counts[sumac_thread_id()] = 0;
  if (sumac_thread_id() == 0)
    sieve->unfinished_round = 0;
  sumac_team_barrier();
  bool is_done = false;
  rank threshold = 0;
  SUMAC_ROLLED
  for (uint32_t round = 1, sorted = UINT32_MAX; !is_done; round++) {
    read_on(&reader, &line, list, threshold);
    if (reader.runs_left > 0 && sumac_hardware_lane() == 0)
      sieve->unfinished_round = round;
    sumac_team_barrier();
    is_done = sieve->unfinished_round != round;
    sorted = sort_lists(layout, sorted);
    sumac_team_barrier();
    threshold = trimmed(list.ranks[layout->k - 1]);
    /* A list that is short of k goes on over that slot. */
    sumac_team_barrier();
  }
  if (number >= launch->count)
    return;
  const struct sumac_cursor first = seek_line(launch, number);
  SUMAC_ROLLED
  for (uint32_t slot = reader.member; slot < layout->k; slot += 1U << log)
    write_slot(launch, &line, &first, slot, list.ranks[slot]);
}
