/* How the tiles of a single-pass scan learn what precedes them.
 *
 * Each tile publishes its own sum. The last tile of every 32 also publishes theirs, the last of
 * every 32 * 32 theirs, and so on. What precedes a tile is then up to 31 nodes at each level, which
 * one warp reads at once. The order of the additions depends on the tile's number alone, so floats
 * give the same bits on every run. A tile waits only for lower numbers, and numbers are drawn when
 * a team starts, so no order of starting can deadlock.
 *
 * A node is a row of 64-bit words. Each holds 32 bits of the accumulator, the launch's epoch and a
 * head flag, so that it shows by itself whether it is ready: no fence, and no clearing launch. */
#ifndef SUMAC_DETAIL_OFFLOAD_NODES_H
#define SUMAC_DETAIL_OFFLOAD_NODES_H

#include <sumac/detail/offload/grid.h>

enum { SUMAC_SCAN_RADIX = 1 << SUMAC_SCAN_RADIX_BITS };

SUMAC_INLINE uint64_t *sumac_node_words(const struct sumac_launch *launch, int level, int node,
                                        size_t size) {
  SUMAC_UNROLL
  for (int below = 0; below < SUMAC_SCAN_LEVELS - 1; below++)
    node += below < level ? sumac_team_count() >> below * SUMAC_SCAN_RADIX_BITS : 0;
  return (uint64_t *)launch->partials + node * ((size + 3) / 4);
}

SUMAC_INLINE uint32_t sumac_payload(const void *value, size_t size, size_t at) {
  uint32_t payload = 0;
  __builtin_memcpy(&payload, (const char *)value + at, size - at < 4 ? size - at : 4);
  return payload;
}

SUMAC_INLINE void sumac_send_tagged(const struct sumac_launch *launch, const void *value,
                                    size_t size) {
  SUMAC_UNROLL
  for (size_t at = 0; at < size; at += 4)
    sumac_send_word(launch->out, launch->flags, at / 4, sumac_payload(value, size, at));
}

/* Words travel in pairs where the size is a multiple of 8, which also aligns them. */
SUMAC_INLINE void sumac_publish(const struct sumac_launch *launch, int level, int node,
                                const void *value, size_t size, bool head) {
  uint64_t *words = sumac_node_words(launch, level, node, size);
  const uint64_t tag = (uint64_t)(sumac_epoch(launch->flags) << 1 | head) << 32;
  SUMAC_UNROLL
  for (size_t at = 0; at < size; at += 4) {
    if (size % 8 != 0)
      sumac_store_u64(words + at / 4, tag | sumac_payload(value, size, at));
    else if (at % 8 == 0)
      sumac_store_pair(words + at / 4, tag | sumac_payload(value, size, at),
                       tag | sumac_payload(value, size, at + 4));
  }
}

/* All the `members` call this together. Those that `want` a node wait for it, and get its value and
 * head flag. They leave the loop together too: lanes that have parted shuffle many times slower. */
SUMAC_INLINE bool sumac_await(const struct sumac_launch *launch, sumac_lanes members, bool want,
                              int level, int node, void *value, size_t size) {
  const uint64_t *words = sumac_node_words(launch, level, node, size);
  bool head = false;
  for (;;) {
    if (want) {
      sumac_word_pair pair = {{0, 0}};
      want = false;
      SUMAC_UNROLL
      for (size_t at = 0; at < size; at += 4) {
        if (size % 8 != 0)
          pair.words[0] = pair.words[1] = sumac_load_u64(words + at / 4);
        else if (at % 8 == 0)
          pair = sumac_load_pair(words + at / 4);
        const uint64_t word = at % 8 == 0 ? pair.words[0] : pair.words[1];
        want |= word >> 33 != sumac_epoch(launch->flags);
        const uint32_t payload = (uint32_t)word;
        __builtin_memcpy((char *)value + at, &payload, size - at < 4 ? size - at : 4);
      }
      head = pair.words[0] >> 32 & 1;
    }
    if (!sumac_ballot(members, want))
      return head;
  }
}

SUMAC_INLINE int sumac_draw_tile(const struct sumac_launch *launch) {
  if (sumac_team_count() == 1)
    return 0;
  uint32_t tile = 0;
  if (sumac_thread_id() == 0)
    tile = sumac_draw_ticket(launch->tickets, sumac_team_count());
  return (int)sumac_share_word(tile);
}

/* An index into runs of `length`, each followed by a gap that spreads them over the banks. */
SUMAC_INLINE int sumac_padded(int index, int length) {
  return index + (int)((unsigned)index / (unsigned)length);
}

/* The calling warp's team memory in the flat kernel: a padded run of `rounds` for each lane. */
SUMAC_INLINE void *sumac_round_sums(size_t size, int rounds) {
  const int first = (sumac_thread_id() - sumac_hardware_lane()) * (rounds + 1);
  return (char *)sumac_team_scratch() + sumac_look_back_bytes(size) + first * size;
}

/* The calling thread's first slot behind those. */
SUMAC_INLINE sumac_words *sumac_parked_vectors(size_t size) {
  return (sumac_words *)((char *)sumac_team_scratch() + sumac_look_back_bytes(size) +
                         sumac_round_sum_bytes(size)) +
         sumac_thread_id();
}

/* Where a position of a scan lies. Positions run through the lines one after another. */
struct sumac_spot {
  struct sumac_cursor cursor;
  bool head, tail;
};

SUMAC_INLINE struct sumac_spot sumac_locate_in_lines(const struct sumac_launch *launch,
                                                     int64_t position) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_plan *plan = &launch->layout->plan;
  int64_t line = sumac_divide(position, SUMAC_VALUE(launch->layout->geometry.by_length));
  int64_t within = position - line * plan->reduced.count;
  /* A line that goes on from an earlier piece has a carry, and no head at its start. */
  return (struct sumac_spot){sumac_seek(sumac_seek_output(launch, line), &plan->reduced, 0, within),
                             within == 0 && !(launch->carry && position == 0),
                             within == plan->reduced.count - 1};
}

/* With offsets, the position's segment is known to be within low .. high. */
SUMAC_INLINE struct sumac_spot sumac_locate(const struct sumac_launch *launch, int64_t position,
                                            int64_t low, int64_t high) {
  SUMAC_IN_REGISTERS(launch)
  if (!launch->offsets) {
    struct sumac_spot spot = sumac_locate_in_lines(launch, position);
    spot.head |= launch->heads && launch->heads[spot.cursor.at[SUMAC_HEADS]] != 0;
    return spot;
  }
  const struct sumac_plan *plan = &launch->layout->plan;
  const struct sumac_offsets offsets = sumac_launch_offsets(launch);
  int64_t segment = sumac_find_segment(offsets, low, high, position, 0);
  struct sumac_cursor start =
      sumac_advance(SUMAC_VALUE(plan->origin), SUMAC_VALUE(plan->kept.axes[0].step), segment);
  return (struct sumac_spot){
      sumac_advance(start, SUMAC_VALUE(plan->reduced.axes[0].step), position),
      sumac_offset(offsets, segment) == position,
      sumac_offset(offsets, segment + 1) == position + 1};
}

#endif
