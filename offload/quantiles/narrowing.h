/* Quantile kernels: the end of a round, which is the same for keys of either width. A line has
 * adjacent threads here, at least SCANNED_LANES and one for each target. */
#pragma once

#include "offload/quantiles/layout.h"
#include <sumac/detail/offload/grid.h>

enum { SCANNED_LANES = 1 << SUMAC_FEWEST_SEARCHERS_LOG, SURE_LANES = 32 /* of any warp */ };
_Static_assert(1 << SUMAC_MOST_SIDE_BY_SIDE_LOG <= SURE_LANES, "a warp has a lane for each line");

/* A thread's line among its team's, and its place among that line's threads. */
struct seat {
  int line, member;
};

SUMAC_INLINE struct seat adjacent_seat(const struct sumac_quantile_layout *layout) {
  const int thread = sumac_thread_id();
  return (struct seat){thread >> layout->members_log, thread & ((1 << layout->members_log) - 1)};
}

SUMAC_INLINE int lines_in_team(const struct sumac_quantile_layout *layout) {
  return SUMAC_TEAM_THREADS >> layout->members_log;
}

SUMAC_INLINE struct sumac_quantile_commons *commons(void) { return sumac_team_scratch(); }

SUMAC_INLINE struct sumac_search *search_at(const struct sumac_quantile_layout *layout, void *all,
                                            uint32_t line) {
  const uint32_t bytes = (uint32_t)sumac_search_bytes(sumac_count_targets(&layout->question));
  return (struct sumac_search *)((char *)all + line * bytes);
}

/* Bins have 4 bytes in team memory, and 8 in the device's. */
SUMAC_INLINE struct sumac_census *census_at(const struct sumac_quantile_layout *layout, void *all,
                                            uint32_t line, int bin_size) {
  const uint32_t bytes = (uint32_t)sumac_census_bytes(layout->bins_log, bin_size);
  return (struct sumac_census *)((char *)all + line * bytes);
}

SUMAC_INLINE uint64_t read_bin(const struct sumac_census *census, uint32_t bin, int bin_size) {
  return sumac_read_bits(census + 1, bin, bin_size);
}

SUMAC_INLINE void clear_census(const struct sumac_quantile_layout *layout,
                               struct sumac_census *census, int member, int bin_size) {
  const int words = sumac_census_bytes(layout->bins_log, bin_size) / (int)sizeof(uint64_t);
  typedef uint64_t any_word __attribute__((may_alias));
  for (int word = member; word < words; word += 1 << layout->members_log)
    ((any_word *)census)[word] = 0;
}

/* Each thread adds a stretch of the bins, and those sums run on through each SCANNED_LANES. */
SUMAC_INLINE void sum_stretches(const struct sumac_census *census, bool is_active, int member,
                                int stretch_log, int bin_size) {
  const uint32_t first = (uint32_t)member << stretch_log, last = (1U << stretch_log) - 1;
  uint64_t sum = 0;
  /* Starting at different places keeps the threads out of each other's banks. */
  for (uint32_t i = 0; is_active && i <= last; i++)
    sum += read_bin(census, first + ((i + (uint32_t)member) & last), bin_size);
  SUMAC_UNROLL
  for (int reach = 1; reach < SCANNED_LANES; reach *= 2) {
    uint64_t before;
    sumac_shuffle_by(sumac_all_lanes(), &before, &sum, sizeof sum, SUMAC_ROUTE_UP, reach);
    sum += member % SCANNED_LANES >= reach ? before : 0;
  }
  commons()->sums[sumac_thread_id()] = sum;
}

/* The bin that holds a rank, and the rank within it. */
struct place {
  uint32_t bin;
  uint64_t rank;
};

SUMAC_INLINE struct place find_rank(const struct sumac_census *census, const uint64_t *sums,
                                    uint64_t rank, int members, int stretch_log, int bin_size) {
  int first = 0, skipped = 0;
  SUMAC_ROLLED
  for (; first + SCANNED_LANES < members && rank >= sums[first + SCANNED_LANES - 1];
       first += SCANNED_LANES)
    rank -= sums[first + SCANNED_LANES - 1];
  SUMAC_UNROLL
  for (int half = SCANNED_LANES / 2; half > 0; half /= 2)
    skipped += rank >= sums[first + skipped + half - 1] ? half : 0;
  rank -= skipped ? sums[first + skipped - 1] : 0;
  uint32_t bin = (uint32_t)(first + skipped) << stretch_log;
  const uint32_t last = bin + (1U << stretch_log) - 1;
  SUMAC_ROLLED
  for (; bin < last && rank >= read_bin(census, bin, bin_size); bin++)
    rank -= read_bin(census, bin, bin_size);
  return (struct place){bin, rank};
}

SUMAC_INLINE int64_t count_ranked(const struct sumac_question *question,
                                  const struct sumac_census *census, const uint64_t *sums,
                                  int members) {
  uint64_t total = 0;
  SUMAC_ROLLED
  for (int last = SCANNED_LANES - 1; last < members; last += SCANNED_LANES)
    total += sums[last];
  return sumac_count_ranked(question, (int64_t)(total - census->masked), (int64_t)census->nans);
}

/* For the whole team. It clears the census, and ends with a barrier. A thread that is not active
 * touches neither that nor the search. */
SUMAC_INLINE void narrow(const struct sumac_quantile_layout *layout, struct sumac_search *search,
                         struct sumac_census *census, bool is_active, int bin_size) {
  const struct sumac_question *question = &layout->question;
  const int member = adjacent_seat(layout).member, members = 1 << layout->members_log;
  const int targets = sumac_count_targets(question);
  const int stretch_log = layout->bins_log - layout->members_log;
  const uint64_t *sums = commons()->sums + sumac_thread_id() - member;
  uint64_t *sizes = commons()->words + sumac_thread_id() - member;
  uint64_t *keys = sumac_keys_of(search, targets), *ranks = sumac_ranks_of(search, targets);
  sum_stretches(census, is_active, member, stretch_log, bin_size);
  sumac_team_barrier();

  const bool has_target = is_active && member < targets;
  struct sumac_progress progress = {0};
  uint64_t rank = 0, key = 0;
  if (has_target) {
    const bool is_fresh = search->phase == SUMAC_FRESH;
    progress.ranked = is_fresh ? count_ranked(question, census, sums, members) : search->ranked;
    progress.known_bits = sumac_bits_known_next(question, search, census, layout->is_shared);
    rank = is_fresh ? (uint64_t)sumac_rank_of_target(question, member, progress.ranked)
                    : ranks[member];
    const struct place place =
        find_rank(census, sums, progress.ranked ? rank : 0, members, stretch_log, bin_size);
    key = keys[member] = sumac_window_of_bin(search, census, place.bin, progress.known_bits);
    sizes[member] = read_bin(census, place.bin, bin_size);
    rank = place.rank;
  }
  sumac_team_barrier();

  if (has_target) {
    int window = 0;
    uint64_t highest = 0;
    SUMAC_ROLLED
    for (int other = 0; other < targets; other++) {
      if (other > 0 && keys[other] <= highest)
        continue;
      highest = keys[other];
      progress.windows++;
      progress.candidates += sizes[other];
      window += highest < key;
      rank += highest < key ? sizes[other] : 0;
    }
    sumac_windows_of(search)[window] = key;
    ranks[member] = rank;
    if (member == 0)
      sumac_end_round(question, search, progress, layout->bins_log, layout->list_room);
  }
  if (is_active)
    clear_census(layout, census, member, bin_size);
  sumac_team_barrier();
}

SUMAC_INLINE char *results_of(const struct sumac_quantile_layout *layout, void *out,
                              uint32_t line) {
  return (char *)out + sumac_offset_on(&layout->out_lines, line) * layout->question.out_size;
}

SUMAC_INLINE void write_results(const struct sumac_quantile_layout *layout,
                                struct sumac_search *search, void *out, uint32_t line) {
  const int member = adjacent_seat(layout).member;
  if (member < layout->question.count)
    sumac_write_found(&layout->question, search, member, results_of(layout, out, line),
                      layout->slot_step);
}
