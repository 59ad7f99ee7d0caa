/* Quantile kernels: a round's pass over a line, which counts its candidates in team memory. */

/* What a thread knows of the round, and has found in it. */
struct round {
  const uint64_t *windows;
  uint32_t *bins;
  int window_count, digit_bits, shift;
  key span; /* from a window's lowest key to its highest */
  bool counts_nans;
  key last;
  key *list; /* NULL unless the candidates are listed */
  uint32_t *listed, list_room;
  uint32_t nans;
  uint64_t ones, zeros;
};

/* `search` and `census` are in team memory. */
SUMAC_INLINE struct round begin_round(const struct sumac_quantile_layout *layout,
                                      struct sumac_search *search, struct sumac_census *census,
                                      key *list, uint32_t *listed) {
  return (struct round){sumac_windows_of(search),
                        (uint32_t *)(census + 1),
                        search->windows,
                        search->digit_bits,
                        KEY_BITS - search->known_bits - search->digit_bits,
                        top_of(UINT64_MAX >> search->known_bits % 64),
                        search->phase == SUMAC_FRESH && sumac_is_float(layout->question.type),
                        top_of(layout->question.last),
                        search->phase == SUMAC_LISTING ? list : NULL,
                        listed,
                        .list_room = layout->list_room};
}

SUMAC_INLINE void list_candidates(const struct round *round, const key *keys, int count,
                                  uint32_t candidates) {
  uint32_t at = sumac_atomic_add_u32(round->listed, (uint32_t)__builtin_popcount(candidates));
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    if (candidates >> k & 1 && at < round->list_room)
      round->list[at++] = keys[k];
}

/* Gives a bit for each candidate. A constant `window_count` of 1 spares the search among them. */
SUMAC_INLINE uint32_t count_in_windows(struct round *round, const key *keys, int count,
                                       uint32_t present, int window_count) {
  uint32_t windows[BATCH] = {0};
  SUMAC_ROLLED
  for (uint32_t left = (uint32_t)window_count; left > 1; left -= left / 2) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++) {
      const uint32_t middle = windows[k] + left / 2;
      windows[k] = keys[k] >= top_of(round->windows[middle]) ? middle : windows[k];
    }
  }
  key offsets[BATCH], least = (key)-1;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    offsets[k] = keys[k] - top_of(round->windows[windows[k]]);
    least = __builtin_elementwise_min(least, offsets[k]);
  }
  if (least > round->span)
    return 0;
  /* A branch round each addition would cost more than adding to a word that nobody reads. */
  uint32_t *unread = (uint32_t *)commons()->sums + sumac_thread_id();
  uint32_t candidates = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    const bool is_candidate = (present >> k & 1) & (offsets[k] <= round->span);
    const uint32_t bin = (windows[k] << round->digit_bits) + (uint32_t)(offsets[k] >> round->shift);
    sumac_atomic_add_u32(is_candidate ? round->bins + bin : unread, 1);
    candidates |= (uint32_t)is_candidate << k;
    if (KEY_BITS == 64) {
      round->ones |= is_candidate ? keys[k] : 0;
      round->zeros |= is_candidate ? ~keys[k] : 0;
    }
  }
  return candidates;
}

SUMAC_INLINE void count_nans(struct round *round, const key *keys, int count, uint32_t present) {
  key highest = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    highest = __builtin_elementwise_max(highest, keys[k]);
  if (highest <= round->last)
    return;
  uint32_t nans = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    nans |= keys[k] > round->last ? 1U << k : 0;
  round->nans += (uint32_t)__builtin_popcount(nans & present);
}

SUMAC_INLINE void count_keys(struct round *round, const key *keys, int count, uint32_t present) {
  enum { AT_ONCE = 8 }; /* whose windows the registers can hold */
  if (round->counts_nans)
    count_nans(round, keys, count, present);
  uint32_t candidates = 0;
  if (count == 1) {
    candidates = count_in_windows(round, keys, 1, present, round->window_count);
  } else if (round->window_count == 1 && !round->list) {
    (void)count_in_windows(round, keys, count, present, 1);
  } else {
    SUMAC_UNROLL
    for (int k = 0; k < count; k += AT_ONCE)
      candidates |= count_in_windows(round, keys + k, AT_ONCE, present >> k, round->window_count)
                    << k;
  }
  if (round->list && candidates)
    list_candidates(round, keys, count, candidates);
}

/* A thread's place among those that read a line. Their teams take its stretches in turn. */
struct share {
  uint32_t member, part, parts;
};

SUMAC_INLINE void count_plain_line(const struct sumac_quantile_layout *layout, struct round *round,
                                   const struct line *line, struct share share) {
  const int step_log = layout->members_log;
  const struct body body = body_of(line);
  const uint32_t stretch = VECTORS << step_log;
  SUMAC_ROLLED
  for (uint32_t first = share.part * stretch + share.member; first < body.groups;
       first += share.parts * stretch) {
    key keys[BATCH];
    const uint32_t present = read_groups(keys, line, SUMAC_VALUE(body), first, step_log);
    count_keys(round, keys, BATCH, present);
  }
  if (share.part == 0 && share.member < line->length - body.groups * VECTOR_KEYS) {
    const key lone = read_end(line, SUMAC_VALUE(body), share.member);
    count_keys(round, &lone, 1, 1);
  }
}

SUMAC_INLINE void count_any_line(const struct sumac_quantile_layout *layout, struct round *round,
                                 const struct line *line, struct share share) {
  const uint32_t stretch = BATCH << layout->members_log;
  SUMAC_ROLLED
  for (uint32_t first = share.part * stretch + share.member; first < line->length;
       first += share.parts * stretch) {
    key keys[BATCH];
    const uint32_t present = read_scattered(keys, BATCH, layout, line, first, layout->members_log);
    count_keys(round, keys, BATCH, present);
  }
}

SUMAC_INLINE void count_line(const struct sumac_quantile_layout *layout, struct round *round,
                             const struct line *line, bool is_plain, struct share share) {
  if (is_plain)
    count_plain_line(layout, round, line, share);
  else
    count_any_line(layout, round, line, share);
}

SUMAC_INLINE void add_bits(uint64_t *word, uint64_t bits) {
  if (bits)
    __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

/* For the whole team: adds what the threads have found besides the bins. */
SUMAC_INLINE void end_counting(const struct sumac_quantile_layout *layout, struct round *round,
                               struct sumac_census *census) {
  /* The count fits the word's lower half. */
  if (round->nans)
    sumac_atomic_add_u32((uint32_t *)&census->nans, round->nans);
  if (KEY_BITS == 32)
    return;
  /* Of so many lanes, those that are `spacing` apart read the same line. */
  const int spacing = layout->is_across ? lines_in_team(layout) : 1;
  const int lanes = (int)sumac_clamp(SURE_LANES, spacing << layout->members_log);
  uint64_t bits[2] = {round->ones, round->zeros};
  SUMAC_ROLLED
  for (int reach = spacing; reach < lanes; reach *= 2) {
    uint64_t others[2];
    sumac_shuffle_by(sumac_all_lanes(), others, bits, sizeof bits, SUMAC_ROUTE_XOR, reach);
    bits[0] |= others[0];
    bits[1] |= others[1];
  }
  if (sumac_thread_id() % lanes < spacing) {
    add_bits(&census->ones, bits[0]);
    add_bits(&census->zeros, bits[1]);
  }
}
