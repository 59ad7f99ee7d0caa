/* Quantile kernels: a few lanes sort a short line in their registers, by a bitonic network. What is
 * masked or past the end has the greatest key, and so comes behind every rank. */

SUMAC_INLINE void order(key *keys, int low, int high) {
  const key least = __builtin_elementwise_min(keys[low], keys[high]);
  keys[high] = __builtin_elementwise_max(keys[low], keys[high]);
  keys[low] = least;
}

/* One step of the network within a lane, between keys whose numbers differ in these bits. */
SUMAC_INLINE void order_within(key *keys, int count, int bits) {
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    if (k < (k ^ bits))
      order(keys, k, k ^ bits);
}

/* Sorts runs of 2^run_log keys, each of which rises and then falls or the other way. */
SUMAC_INLINE void merge_within(key *keys, int count, int run_log) {
  SUMAC_UNROLL
  for (int log = SUMAC_SORTED_KEYS_LOG - 1; log >= 0; log--)
    if (log < run_log)
      order_within(keys, count, 1 << log);
}

/* The same step between lanes. With `mirrors`, a lane's first key meets the other's last. */
SUMAC_INLINE void order_between(key *keys, int count, int lane_bits, bool is_upper, bool mirrors) {
  key others[MOST_KEYS];
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    sumac_shuffle_by(sumac_all_lanes(), others + k, keys + (mirrors ? count - 1 - k : k),
                     sizeof(key), SUMAC_ROUTE_XOR, lane_bits);
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    keys[k] = (others[k] < keys[k]) != is_upper ? others[k] : keys[k];
}

SUMAC_INLINE void sort_keys(key *keys, int count_log, int member, int members) {
  const int count = 1 << count_log;
  SUMAC_UNROLL
  for (int log = 0; log < count_log; log++) {
    order_within(keys, count, (2 << log) - 1);
    merge_within(keys, count, log);
  }
  SUMAC_ROLLED
  for (int lanes = 1; lanes < members; lanes *= 2) {
    order_between(keys, count, 2 * lanes - 1, member & lanes, true);
    SUMAC_ROLLED
    for (int reach = lanes / 2; reach > 0; reach /= 2)
      order_between(keys, count, reach, member & reach, false);
    merge_within(keys, count, count_log);
  }
}

SUMAC_INLINE key *sorted_key(int thread, int k) {
  return (key *)sumac_team_scratch() + k * SUMAC_TEAM_THREADS + thread;
}

/* Leaves the keys in team memory, where any of the lanes can find a rank, and gives their number.
 */
SUMAC_INLINE int64_t sort_line(const struct sumac_quantile_layout *layout, const struct line *line,
                               int member, int count_log) {
  enum { ONE_NAN = 1 << 16 };
  const int count = 1 << count_log, members = 1 << layout->members_log;
  const key last = top_of(layout->question.last);
  key keys[MOST_KEYS] = {0};
  uint32_t present = 0;
  if ((uint32_t)member < line->length)
    present = read_scattered(keys, count, layout, line, (uint32_t)member, layout->members_log);
  uint32_t nans = 0;
  SUMAC_UNROLL
  for (int k = 0; k < count; k++) {
    nans |= keys[k] > last ? 1U << k : 0;
    keys[k] = present >> k & 1 ? keys[k] : (key)-1;
  }
  int counts = __builtin_popcount(present) + __builtin_popcount(nans & present) * ONE_NAN;
  SUMAC_ROLLED
  for (int reach = 1; reach < members; reach *= 2) {
    int others;
    sumac_shuffle_by(sumac_all_lanes(), &others, &counts, sizeof counts, SUMAC_ROUTE_XOR, reach);
    counts += others;
  }
  sort_keys(keys, count_log, member, members);
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    *sorted_key(sumac_thread_id(), k) = keys[k];
  return sumac_count_ranked(&layout->question, counts % ONE_NAN, counts / ONE_NAN);
}

SUMAC_INLINE uint64_t key_of_rank(int first_thread, int64_t rank, int keys_log) {
  const int at = rank < 0 ? 0 : (int)rank;
  return (uint64_t)*sorted_key(first_thread + (at >> keys_log), at & ((1 << keys_log) - 1))
         << (64 - KEY_BITS);
}

SUMAC_INLINE void sort_kernel(const struct sumac_launch *launch) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct sumac_question *question = &layout->question;
  const struct seat seat = adjacent_seat(layout);
  const uint32_t number = (uint32_t)(sumac_team_id() * lines_in_team(layout) + seat.line);
  /* Lanes that have no line still take part in the shuffles. */
  struct line line = {0};
  if (number < launch->count && layout->length > 0)
    line = line_at(layout, launch->input[SUMAC_X], launch->mask, number);
  const int64_t ranked = layout->keys_log == SUMAC_SORTED_KEYS_LOG
                             ? sort_line(layout, &line, seat.member, SUMAC_SORTED_KEYS_LOG)
                             : sort_line(layout, &line, seat.member, SUMAC_FEWER_SORTED_KEYS_LOG);
  sumac_warp_barrier(sumac_all_lanes());
  if (number >= launch->count)
    return;
  char *out = results_of(layout, launch->out, number);
  const int first_thread = sumac_thread_id() - seat.member;
  SUMAC_ROLLED
  for (int i = seat.member; i < (int)question->count; i += 1 << layout->members_log) {
    const struct sumac_position position = sumac_position_of(question, i, ranked);
    sumac_write_quantile(question,
                         out + question->slots[i] * layout->slot_step * question->out_size,
                         position, key_of_rank(first_thread, position.rank, layout->keys_log),
                         key_of_rank(first_thread, sumac_rank_above(position), layout->keys_log));
  }
}
