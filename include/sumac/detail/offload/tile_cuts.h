/* Where offsets or changes of key cut a tile of one axis, for any operator. */
#ifndef SUMAC_DETAIL_OFFLOAD_TILE_CUTS_H
#define SUMAC_DETAIL_OFFLOAD_TILE_CUTS_H

#include <sumac/detail/offload/nodes.h>
#include <sumac/detail/offload/tile_spots.h>

#if SUMAC_KERNEL_BODIES
/* For a whole warp: the last s up to `last` with offsets[s] <= position, or else 0. */
SUMAC_INLINE int64_t sumac_search_offsets(struct sumac_offsets offsets, int64_t last,
                                          int64_t position) {
  int64_t low = 0;
  SUMAC_ROLLED
  while (low < last) {
    const int64_t stride = sumac_pieces(last - low, sumac_warp_size());
    const int64_t probe = low + (sumac_hardware_lane() + 1) * stride;
    const bool is_reached = probe <= last && sumac_offset(offsets, probe) <= position;
    low += __builtin_popcountll(sumac_ballot(sumac_all_lanes(), is_reached)) * stride;
    last = sumac_lesser(last, low + stride - 1);
  }
  return low;
}

/* Some elements of a plan of one axis. */
struct sumac_range {
  int64_t begin, end;
};

/* Tile `number` of the elements that segments cover. It is empty if they end before it. */
SUMAC_INLINE struct sumac_range sumac_tile_of_segments(const struct sumac_launch *launch,
                                                       int number) {
  SUMAC_IN_REGISTERS(launch)
  const int64_t length = sumac_tiling()->axes[0].length.value;
  const int64_t begin = sumac_offset(sumac_launch_offsets(launch), 0) + number * length;
  return (struct sumac_range){
      begin, sumac_lesser(begin + length, sumac_offset(sumac_launch_offsets(launch),
                                                       launch->layout->plan.kept.count))};
}

/* Flags the first element of each segment in the tile, and notes the segments that it touches. */
SUMAC_SHARED_CODE void sumac_flag_heads(const void *data, sumac_type type, int64_t segments) {
  sumac_begin_shared_code();
  const struct sumac_offsets offsets = {data, type};
  struct sumac_tile *tile = sumac_tile();
  const int length = tile->extents[0];
  const int64_t begin = tile->starts[0];
  char *heads = sumac_near(tile->runs[SUMAC_HEADS].origin);
  const int thread = sumac_thread_anew();
  SUMAC_ROLLED
  for (int i = thread * SUMAC_VECTOR_BYTES; i < length;
       i += SUMAC_TEAM_THREADS * SUMAC_VECTOR_BYTES)
    *(sumac_words *)(heads + i) = (sumac_words){0};
  const int warp = thread / sumac_warp_size();
  if (warp < 2) {
    const int64_t found = sumac_search_offsets(offsets, segments, begin + warp * (length - 1));
    if (sumac_hardware_lane() == 0)
      tile->segments[warp] = found;
  }
  sumac_team_barrier();
#pragma GCC unroll 4
  for (int64_t segment = tile->segments[0] + thread, last = tile->segments[1]; segment <= last;
       segment += SUMAC_TEAM_THREADS) {
    const int64_t head = sumac_offset(offsets, segment) - begin;
    if (head >= 0)
      heads[head] = 1;
  }
}

/* Where the initial value is of the segment that begins at this element of the tile. The offsets
 * after the tile's first are within it, so their low words tell them apart. */
SUMAC_INLINE int64_t sumac_initial_of_head(const struct sumac_launch *launch, int element) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_tile *tile = sumac_tile();
  const int64_t step =
      launch->offsets ? launch->layout->plan.kept.axes[0].step.at[SUMAC_INITIAL] : 0;
  const int words = sumac_integer_bytes(sumac_launch_offsets(launch).type) / 4;
  int64_t low = tile->segments[0];
  SUMAC_ROLLED
  for (int64_t high = step ? tile->segments[1] : low; low < high;) {
    const int64_t middle = (low + high + 1) >> 1;
    const uint32_t head = (uint32_t)sumac_read_bits(launch->offsets, middle * words, 4);
    if (head - (uint32_t)tile->starts[0] <= (uint32_t)element)
      low = middle;
    else
      high = middle - 1;
  }
  return tile->tiling.origin.at[SUMAC_INITIAL] + low * step;
}

/* The elements of tile `number` of the launch. Their end is negative if the segments have ended. */
SUMAC_INLINE struct sumac_range sumac_cut_by_offsets(int number) {
  struct sumac_tile *tile = sumac_tile();
  const struct sumac_tile_cut *cuts = tile->tiling.cuts + number;
  const struct sumac_range range = {cuts[0].element, cuts[0].is_past_end ? -1 : cuts[1].element};
  if (sumac_thread_id() == 0) {
    tile->segments[0] = cuts[0].segment;
    tile->segments[1] = cuts[1].segment;
    tile->continues = cuts[0].continues;
    tile->is_open = !cuts[1].is_past_end;
  }
  return range;
}

/* Where each piece of the tile begins, and then where the last ends. */
SUMAC_INLINE uint16_t *sumac_piece_starts(void) {
  return (uint16_t *)((char *)sumac_team_base() + sumac_tiling()->piece_starts);
}

SUMAC_INLINE void sumac_list_segments(struct sumac_offsets offsets) {
  enum { AT_ONCE = 4 };
  const struct sumac_tile *tile = sumac_tile();
  const int last = (int)(tile->segments[1] - tile->segments[0]);
  const int64_t first = tile->segments[0];
  const uint32_t begin = (uint32_t)tile->starts[0];
  /* Every offset after the first, up to the last, is within the tile. */
  SUMAC_ROLLED
  for (int piece = sumac_thread_id() + 1; piece <= last; piece += AT_ONCE * SUMAC_TEAM_THREADS) {
    uint32_t starts[AT_ONCE];
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++)
      starts[k] = (uint32_t)sumac_offset(offsets,
                                         first + sumac_clamp(piece + k * SUMAC_TEAM_THREADS, last));
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++)
      if (piece + k * SUMAC_TEAM_THREADS <= last)
        sumac_piece_starts()[piece + k * SUMAC_TEAM_THREADS] = (uint16_t)(starts[k] - begin);
  }
  if (sumac_thread_id() == 0) {
    sumac_piece_starts()[0] = 0;
    sumac_piece_starts()[last + 1] = (uint16_t)tile->extents[0];
  }
}

/* For one thread, while the tile is on its way. The plan may have been made on the device. */
SUMAC_INLINE void sumac_note_outputs(const struct sumac_launch *launch) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_plan *plan = &launch->layout->plan;
  const int64_t *step = plan->kept.axes[0].step.at;
  sumac_tile()->outputs =
      (struct sumac_segment_outputs){sumac_output_at(launch->out, plan->origin.at[SUMAC_OUT]),
                                     step[SUMAC_OUT] * sumac_tiling()->store.size,
                                     plan->origin.at[SUMAC_INITIAL], step[SUMAC_INITIAL]};
}

/* Those of the tile's first piece. */
SUMAC_INLINE struct sumac_segment_outputs sumac_first_outputs(void) {
  const struct sumac_tile *tile = sumac_tile();
  return (struct sumac_segment_outputs){
      tile->outputs.out + tile->segments[0] * tile->outputs.out_step, tile->outputs.out_step,
      tile->outputs.initial + tile->segments[0] * tile->outputs.initial_step,
      tile->outputs.initial_step};
}

/* Of the threads for each of so many pieces: as many as the team has, and as get eight elements. */
SUMAC_INLINE int sumac_threads_log_of(int pieces, int elements) {
  const uint32_t threads = sumac_clamp(SUMAC_TEAM_THREADS, elements / 8);
  const int log = __builtin_clz((uint32_t)pieces | 1) - __builtin_clz(threads | 1);
  return log > 0 ? log - ((uint32_t)pieces << log > threads) : 0;
}

/* The sum of the warp's numbers up to the caller's. */
SUMAC_INLINE uint32_t sumac_sum_lanes(uint32_t sum) {
  SUMAC_UNROLL
  for (int apart = 1; apart < sumac_warp_size(); apart *= 2) {
    const int lane = sumac_hardware_lane() - apart;
    uint32_t theirs;
    sumac_shuffle(sumac_all_lanes(), &theirs, &sum, sizeof sum, lane < 0 ? 0 : lane);
    sum += lane < 0 ? 0 : theirs;
  }
  return sum;
}

/* Publishes the tile's count as nodes.h describes, and gives thread 0 the sum of the launch's
 * earlier ones. Each level has a warp, so that they wait for memory together. */
SUMAC_INLINE uint32_t sumac_count_before(void *nodes, int64_t flags, int number, uint32_t own) {
  const struct sumac_launch launch = {.partials = nodes, .flags = flags};
  const int lane = sumac_hardware_lane(), warp = sumac_thread_id() / sumac_warp_size();
  uint32_t *levels = sumac_tile()->earlier_changes;
  SUMAC_ASSERT(sizeof sumac_tile()->earlier_changes == SUMAC_SCAN_LEVELS * sizeof own, "one each");
  if (sumac_thread_id() == 0)
    sumac_publish(&launch, 0, number, &own, sizeof own, false);
  if (warp < SUMAC_SCAN_LEVELS) {
    const int node = number >> warp * SUMAC_SCAN_RADIX_BITS;
    const int digit = node & (SUMAC_SCAN_RADIX - 1);
    uint32_t theirs = 0;
    sumac_await(&launch, sumac_all_lanes(), lane < digit, warp, node - digit + lane, &theirs,
                sizeof theirs);
    theirs = sumac_sum_lanes(theirs);
    const uint32_t whole = theirs + own;
    if (lane == sumac_warp_size() - 1)
      levels[warp] = theirs;
    if (sumac_thread_id() == sumac_warp_size() - 1 && digit == SUMAC_SCAN_RADIX - 1)
      sumac_publish(&launch, 1, node >> SUMAC_SCAN_RADIX_BITS, &whole, sizeof whole, false);
  }
  sumac_team_barrier();
  uint32_t before = 0;
  SUMAC_ROLLED
  for (int level = 0; sumac_thread_id() == 0 && level < SUMAC_SCAN_LEVELS; level++) {
    const int bits = level * SUMAC_SCAN_RADIX_BITS;
    const uint32_t whole = before + own;
    if (level > 1 && !((number + 1) & ((1 << bits) - 1)))
      sumac_publish(&launch, level, number >> bits, &whole, sizeof whole, false);
    before += levels[level];
  }
  return before;
}

/* A bit for each of `count` keys, from `near` on, that is not the one before it. */
SUMAC_INLINE uint32_t sumac_mark_changes(const char *near, int step, int count, uint64_t last,
                                         int size) {
  uint32_t marks = 0;
#pragma GCC unroll 4
  for (int k = 0; k < count; k++) {
    const uint64_t key = sumac_read_bits(near + k * step, 0, size);
    marks |= (uint32_t)(size == 8 ? key != last : (uint32_t)key != (uint32_t)last) << k;
    last = key;
  }
  return marks;
}

/* Lists the runs of the tile that is on its way in, which is `number` of the launch. Gives how many
 * keys change in it. `earlier` is NULL, or the number of changes ahead of the launch. */
SUMAC_SHARED_CODE int sumac_cut_by_keys(void *nodes, int64_t flags, int number,
                                        const int64_t *earlier) {
  sumac_begin_shared_code();
  struct sumac_tile *tile = sumac_tile();
  const int thread = sumac_thread_id();
  const int length = tile->extents[0];
  const int size = tile->tiling.ports[SUMAC_HEADS].size;
  uint64_t last = 0;
  if (thread == 0)
    last = sumac_read_bits(tile->arrays[SUMAC_HEADS],
                           tile->first.at[SUMAC_HEADS] -
                               (tile->starts[0] > 0) * tile->tiling.axes[0].step.at[SUMAC_HEADS],
                           size);
  sumac_await_tile();

  const int begin = thread * tile->tiling.share;
  const int count = (int)sumac_lesser(length - begin, tile->tiling.share);
  const int step = tile->tiling.axes[0].near[SUMAC_HEADS];
  const char *keys = sumac_near(tile->runs[SUMAC_HEADS].origin + (count > 0 ? begin : 0) * step);
  if (thread > 0 && count > 0)
    last = sumac_read_bits(keys - step, 0, size);
  uint32_t marks = size == 4   ? sumac_mark_changes(keys, step, count, last, 4)
                   : size == 8 ? sumac_mark_changes(keys, step, count, last, 8)
                               : sumac_mark_changes(keys, step, count, last, size & 3);
  int place = (int)sumac_sum_lanes((uint32_t)__builtin_popcount(marks));
  const int warp = thread / sumac_warp_size();
  if (sumac_hardware_lane() == sumac_warp_size() - 1)
    tile->changes[warp] = (uint16_t)place;
  sumac_team_barrier();
  int changes = 0;
  SUMAC_UNROLL
  for (int other = 0; other < SUMAC_TEAM_THREADS / sumac_warp_size(); other++) {
    place += other < warp ? tile->changes[other] : 0;
    changes += tile->changes[other];
  }
  const uint32_t in_launch = sumac_count_before(nodes, flags, number, (uint32_t)changes);
  if (thread == 0) {
    const int64_t before = in_launch + (earlier ? *earlier : 0);
    tile->continues = tile->starts[0] > 0;
    tile->is_open = tile->starts[0] + length < tile->tiling.axes[0].extent;
    tile->segments[0] = before;
    tile->segments[1] = before + changes + !tile->is_open;
    sumac_piece_starts()[0] = 0;
    sumac_piece_starts()[changes + 1] = (uint16_t)length;
  }
  SUMAC_ROLLED
  for (place -= __builtin_popcount(marks); marks; marks &= marks - 1)
    sumac_piece_starts()[++place] = (uint16_t)(begin + __builtin_ctz(marks));
  sumac_team_barrier();
  return changes;
}

/* Writes the key of each run that begins in the tile. */
SUMAC_SHARED_CODE void sumac_write_run_keys(void *run_keys, int64_t step, int changes) {
  sumac_begin_shared_code();
  const struct sumac_tile *tile = sumac_tile();
  const int size = tile->tiling.ports[SUMAC_HEADS].size;
  const char *keys = sumac_near(tile->runs[SUMAC_HEADS].origin);
  SUMAC_ROLLED
  for (int piece = sumac_thread_id() + tile->continues; piece <= changes;
       piece += SUMAC_TEAM_THREADS)
    sumac_write_integer(
        (char *)run_keys + (tile->segments[0] + piece) * step * size, size,
        sumac_read_bits(keys + sumac_piece_starts()[piece] * tile->tiling.axes[0].near[SUMAC_HEADS],
                        0, size));
}
#endif

#endif
