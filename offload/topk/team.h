/* Top-k kernels: what a team does together for one line. */

SUMAC_INLINE uint32_t tally_identity(void) { return 0; }
SUMAC_INLINE uint32_t tally_lift(uint32_t x, int64_t index) { return (void)index, x; }
SUMAC_INLINE uint32_t tally_combine(uint32_t left, uint32_t right) { return left + right; }
SUMAC_INLINE uint32_t tally_finish(uint32_t all) { return all; }
#define SUMAC_OP_NAME tally
#define SUMAC_OP_INPUT uint32_t
#define SUMAC_OP_ACCUMULATOR uint32_t
#define SUMAC_OP_RESULT uint32_t
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
#include <sumac/define_op.h>

SUMAC_INLINE rank highest_identity(void) { return 0; }
SUMAC_INLINE rank highest_lift(rank x, int64_t index) { return (void)index, x; }
SUMAC_INLINE rank highest_combine(rank left, rank right) { return higher(left, right); }
SUMAC_INLINE rank highest_finish(rank all) { return all; }
#define SUMAC_OP_NAME highest
#define SUMAC_OP_INPUT rank
#define SUMAC_OP_ACCUMULATOR rank
#define SUMAC_OP_RESULT rank
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
#include <sumac/define_op.h>

enum { THREADS = SUMAC_TEAM_THREADS, ROOM = SUMAC_TOPK_TEAM_ROOM };

SUMAC_INLINE struct sumac_topk_commons *commons(void) { return sumac_team_scratch(); }
SUMAC_INLINE rank *team_list(void) { return (rank *)(commons() + 1); }
SUMAC_INLINE uint32_t member(void) { return (uint32_t)sumac_thread_id(); }

/* Ranks from `low` on pass, and fall into bins of 2^shift. The k-th best lies within the bins, so
 * it does no harm that the last one also takes all that is beyond them. */
struct window {
  rank low;
  int shift;
};

SUMAC_INLINE struct window make_window(rank low, rank high) {
  const rank span = high > low ? high - low : 1;
  const uint64_t upper = (uint64_t)(span >> 32 >> 32);
  const int bits = upper ? 128 - __builtin_clzll(upper) : 64 - __builtin_clzll((uint64_t)span);
  return (struct window){low,
                         (int)sumac_greater(bits - SUMAC_TOPK_TEAM_LOG - SUMAC_TOPK_ROOM_LOG, 0)};
}

/* What to sift: stored ranks, or the slots of a line. Of those it may be only the groups in
 * `winners`, each of which has 2^chunk_log adjacent slots in each round. */
struct source {
  bool is_stored, is_grouped;
  uint32_t count;
  const rank *stored;
  struct line line;
  const uint32_t *winners;
  uint32_t winner_count, round_slots;
  int chunk_log;
};

SUMAC_INLINE struct source stored_ranks(const rank *ranks, uint32_t count) {
  return (struct source){.is_stored = true, .count = count, .stored = ranks};
}

SUMAC_INLINE struct source winning_groups(const struct line *line, const uint32_t *winners,
                                          uint32_t count, uint32_t workers, int group_log) {
  const int chunk_log = line->items_log + group_log;
  const uint32_t round_slots = workers << line->items_log;
  const uint32_t rounds = (line->lead + line->length + round_slots - 1) / round_slots;
  return (struct source){.is_grouped = true,
                         .count = rounds * count << chunk_log,
                         .line = *line,
                         .winners = winners,
                         .winner_count = count,
                         .round_slots = round_slots,
                         .chunk_log = chunk_log};
}

/* A slot ahead of the line wraps round to a position past its end. */
SUMAC_INLINE uint32_t position_of(const struct source *source, uint32_t item) {
  if (!source->is_grouped)
    return item;
  const uint32_t chunk = item >> source->chunk_log, round = chunk / source->winner_count;
  const uint32_t group = source->winners[chunk - round * source->winner_count];
  return round * source->round_slots + ((group - chunk) << source->chunk_log) + item -
         source->line.lead;
}

/* Items first, first + step, ...: a batch of them, with 0 for those past the end. */
SUMAC_INLINE void read_source(rank *ranks, const struct source *source, uint32_t first,
                              uint32_t step) {
  uint32_t positions[BATCH];
  SUMAC_UNROLL
  for (int i = 0; i < BATCH; i++) {
    const uint32_t item = first + i * step;
    if (source->is_stored)
      ranks[i] = item < source->count ? source->stored[item] : 0;
    else
      positions[i] = item < source->count ? position_of(source, item) : UINT32_MAX;
  }
  if (!source->is_stored)
    read_ranks(ranks, &source->line, positions);
}

/* Where passing ranks go. *count ends above `room` if some did not fit, and is exact otherwise. */
struct basket {
  rank *ranks;
  uint32_t *count;
  uint32_t room;
};

SUMAC_INLINE void clear_bins(void) {
  SUMAC_ROLLED
  for (uint32_t bin = member(); bin < ROOM; bin += THREADS)
    commons()->bins[bin] = 0;
}

/* One thread's part of a pass. The bins count what passes, unless it is sure to fit. */
SUMAC_INLINE void sift(const struct source *source, uint32_t first, uint32_t step,
                       struct window window, struct basket basket, bool may_spill) {
  bool is_full = basket.room == 0;
  SUMAC_ROLLED
  for (; first < source->count; first += BATCH * step) {
    rank ranks[BATCH];
    read_source(ranks, source, first, step);
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      if (ranks[i] < window.low)
        continue;
      const rank bin = (ranks[i] - window.low) >> window.shift;
      if (may_spill)
        sumac_atomic_add_u32(&commons()->bins[bin < ROOM ? (uint32_t)bin : ROOM - 1], 1);
      if (is_full)
        continue;
      const uint32_t slot = sumac_atomic_add_u32(basket.count, 1);
      is_full = slot >= basket.room;
      if (!is_full)
        basket.ranks[slot] = ranks[i];
    }
  }
}

/* Shrinks the window to the bin of the k-th best, and gives how many ranks pass it now. If the bins
 * hold fewer than k, it gives their number and leaves the window. A barrier must come before. */
SUMAC_INLINE uint32_t narrow(struct window *window, uint32_t k) {
  const uint32_t top = ROOM - 1 - member() * SUMAC_TOPK_ROOM;
  uint32_t sum = 0;
  SUMAC_ROLLED
  for (int i = 0; i < SUMAC_TOPK_ROOM; i++)
    sum += commons()->bins[top - i];
  const tally_scans above = tally_team_scan(sum, 0, (uint32_t *)commons()->scratch);
  if (above.total < k)
    return above.total;
  const bool has_kth = above.exclusive < k && above.inclusive >= k;
  uint32_t passing = above.exclusive, bin = top + 1;
  while (has_kth && passing < k)
    passing += commons()->bins[--bin];
  sumac_team_barrier();
  if (has_kth) {
    commons()->bins[0] = bin;
    commons()->bins[1] = passing;
  }
  sumac_team_barrier();
  window->low += (rank)commons()->bins[0] << window->shift;
  window->shift = (int)sumac_greater(window->shift - SUMAC_TOPK_TEAM_LOG - SUMAC_TOPK_ROOM_LOG, 0);
  passing = commons()->bins[1];
  sumac_team_barrier();
  return passing;
}

/* Fills the team's list with ranks that include the source's best k, and gives their number. */
SUMAC_INLINE uint32_t gather(const struct source *source, struct window window, uint32_t k,
                             bool may_spill) {
  for (;;) {
    if (may_spill)
      clear_bins();
    if (member() == 0)
      commons()->count = 0;
    sumac_team_barrier();
    sift(source, member(), THREADS, window, (struct basket){team_list(), &commons()->count, ROOM},
         may_spill);
    sumac_team_barrier();
    const uint32_t count = commons()->count;
    if (count <= ROOM)
      return count;
    narrow(&window, k);
  }
}

/* How many of the list's first `count` ranks are above this one. */
SUMAC_INLINE uint32_t place_in_list(uint32_t count, rank own) {
  uint32_t place = 0;
#pragma GCC unroll 4
  for (uint32_t i = 0; i < count; i++)
    place += team_list()[i] > own;
  return place;
}

/* A bitonic network whose every exchange puts the better rank first, so it needs no padding. */
SUMAC_INLINE void sort_list(uint32_t count) {
  for (uint32_t half = 1; half < count; half *= 2)
    for (uint32_t gap = half; gap > 0; gap /= 2) {
      SUMAC_ROLLED
      for (uint32_t pair = member(); pair + (pair & -gap) < count; pair += THREADS) {
        const uint32_t left = pair + (pair & -gap);
        const uint32_t right = left ^ (gap == half ? 2 * gap - 1 : gap);
        if (right >= count)
          continue;
        const rank a = team_list()[left], b = team_list()[right];
        if (a < b) {
          team_list()[left] = b;
          team_list()[right] = a;
        }
      }
      sumac_team_barrier();
    }
}

/* Writes a line's k slots from the list. A short list needs no sort: each rank counts its betters.
 */
SUMAC_INLINE void write_results(const struct sumac_launch *launch, const struct line *line,
                                int64_t number, uint32_t count) {
  const uint32_t k = line->layout->k;
  const bool sorts = count > THREADS;
  if (sorts)
    sort_list(count);
  const struct sumac_cursor first = seek_line(launch, number);
  SUMAC_ROLLED
  for (uint32_t i = member(); i < k || (!sorts && i < count); i += THREADS) {
    const rank result = i < count ? team_list()[i] : 0;
    const uint32_t slot = sorts || i >= count ? i : place_in_list(count, result);
    if (slot < k)
      write_slot(launch, line, &first, slot, result);
  }
}
