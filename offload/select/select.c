/* Selection in a single pass. Each thread turns 32 consecutive elements of the mask into a word.
 * The tiles scan their counts, each warp lists its selected positions in team memory, and its lanes
 * then take the list in turn, so that they write side by side whatever the mask is. */
#include "offload/select/select.h"

#include <sumac/detail/offload/paths.h>
#include <sumac/detail/offload/tile_copies.h>

#define SUMAC_OP_NAME tally
#define SUMAC_OP_INPUT uint32_t
#define SUMAC_OP_ACCUMULATOR uint32_t
#define SUMAC_OP_RESULT uint32_t
#define SUMAC_OP_COMMUTES 1
#define SUMAC_OP_SHAPES SUMAC_SHAPE_SCAN
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ADD
#define SUMAC_OP_TYPE SUMAC_U32
SUMAC_INLINE uint32_t tally_identity(void) { return 0; }
SUMAC_INLINE uint32_t tally_lift(uint32_t x, int64_t index __attribute__((unused))) { return x; }
SUMAC_INLINE uint32_t tally_combine(uint32_t left, uint32_t right) { return left + right; }
SUMAC_INLINE uint32_t tally_finish(uint32_t all) { return all; }
#include <sumac/define_op.h>

enum {
  ITEMS = 32,
  TILE = ITEMS * SUMAC_TEAM_THREADS,
  LOOK_BACK_BYTES = 128,
  TEAM_BYTES = SUMAC_TEAM_HEADER_BYTES + LOOK_BACK_BYTES + TILE * sizeof(uint16_t)
};
_Static_assert((SUMAC_LONGEST_SELECTION / TILE + 1) * sizeof(uint64_t) * 2 <=
                   SUMAC_NODE_BYTES + 2 * sizeof(uint64_t),
               "the nodes of every level must fit");

/* The dense kernel, which needs fewer registers, takes a mask of adjacent bytes, and values that
 * are adjacent and of one small unit. */
enum variant { DENSE, GENERAL };

/* At launch.arguments. The tally goes from input Z to the reply. */
struct select_layout {
  int64_t limit;
  int32_t slots;
  int32_t excess; /* a sumac_reason */
  /* 1 if that output goes on from the tally, and 0 if it starts anew. */
  int32_t values_append, positions_append;
  int32_t mask_size, position_size;
  /* An element is copied as `units` integers of `unit` bytes. */
  int32_t unit, units;
  /* The mask is adjacent bytes. Tiles then start `skew` elements early, to align their vectors. */
  int32_t dense_mask, skew;
  int64_t value_step, position_step;
  struct sumac_divisor by_units;
  struct sumac_path values, flags;
};

#if SUMAC_KERNEL_BODIES
_Static_assert((SUMAC_SCAN_LEVELS + SUMAC_MAX_TEAM_WARPS) * sizeof(tally_stretch) <=
                   LOOK_BACK_BYTES,
               "the look-back must not reach the lists");

SUMAC_INLINE uint32_t mark_vectors(const uint8_t *aligned) {
  uint32_t words[ITEMS / 4];
  SUMAC_UNROLL
  for (int at = 0; at < ITEMS; at += SUMAC_VECTOR_BYTES)
    sumac_load_vector(words + at / 4, aligned + at);
  uint32_t marks = 0;
  SUMAC_UNROLL
  for (int i = 0; i < ITEMS / 4; i++) {
    /* The top bit of each nonzero byte, then those four side by side. */
    const uint32_t tops = (((words[i] & 0x7f7f7f7f) + 0x7f7f7f7f) | words[i]) & 0x80808080;
    marks |= tops * 0x00204081 >> 28 << 4 * i;
  }
  return marks;
}

SUMAC_INLINE uint32_t bits_below(int end) {
  return end <= 0 ? 0 : end < ITEMS ? sumac_first_bits(end) : UINT32_MAX;
}

/* The lanes read side by side, and each keeps the 32 bits of the ballots that are its own. */
SUMAC_INLINE uint32_t mark_in_rounds(const struct sumac_launch *launch, int begin, int size,
                                     enum variant variant) {
  enum { MOST = 8 };
  const struct select_layout *layout = launch->arguments;
  const int batch = size == 8 || variant == DENSE ? MOST / 2 : MOST;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int count = (int)launch->count;
  const void *other = variant == DENSE ? NULL : launch->input[SUMAC_Y];
  uint32_t marks = 0;
  SUMAC_ROLLED
  for (int round = 0; round < ITEMS && begin + round * lanes < count; round += batch) {
    uint32_t positions[MOST];
    int64_t offsets[MOST];
    uint64_t differences[MOST];
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++)
      positions[k] = __builtin_elementwise_min((uint32_t)(begin + (round + k) * lanes + lane),
                                               (uint32_t)count - 1);
    sumac_follow_path(offsets, &layout->flags, positions, batch, variant == DENSE);
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++)
      differences[k] = sumac_read_bits(launch->mask, offsets[k], size);
    SUMAC_UNROLL
    for (int k = 0; other && k < batch; k++)
      differences[k] ^= sumac_read_bits(other, offsets[k], size);
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++) {
      const sumac_lanes ballot = sumac_ballot(sumac_all_lanes(), differences[k] != 0);
      if (lane * ITEMS / lanes == round + k)
        marks = (uint32_t)(ballot >> lane * ITEMS % lanes);
    }
  }
  const int own = begin + lane * ITEMS;
  return marks & bits_below(count - own) & ~bits_below(-own);
}

/* The caller's word, in a warp whose elements start at `begin`. */
SUMAC_INLINE uint32_t mark(const struct sumac_launch *launch, int begin, enum variant variant) {
  const struct select_layout *layout = launch->arguments;
  if (layout->dense_mask && begin >= 0 && begin + sumac_warp_size() * ITEMS <= launch->count)
    return mark_vectors(launch->mask + begin + sumac_hardware_lane() * ITEMS);
  const int size = variant == DENSE ? 1 : layout->mask_size;
  return size == 1   ? mark_in_rounds(launch, begin, 1, variant)
         : size == 2 ? mark_in_rounds(launch, begin, 2, variant)
         : size == 4 ? mark_in_rounds(launch, begin, 4, variant)
                     : mark_in_rounds(launch, begin, 8, variant);
}

/* A warp's selected elements: begin + list[i] goes to place rank + i, for i < count. */
struct chosen {
  const uint16_t *list;
  int begin, rank, count;
  int64_t before;
};

/* For elements of one unit each. */
SUMAC_INLINE void copy_units(const struct sumac_launch *launch, struct chosen chosen, int size,
                             enum variant variant) {
  enum { MOST = 8 };
  const int batch = size >= 8 ? MOST / 2 : MOST;
  const struct select_layout *layout = launch->arguments;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int64_t to_step = (variant == DENSE ? 1 : layout->value_step) * size;
  const int skipped = variant == DENSE ? chosen.begin : 0;
  const char *from = (const char *)launch->input[SUMAC_X] + (int64_t)skipped * size;
  char *to =
      (char *)launch->out + (chosen.before * layout->values_append + chosen.rank + lane) * to_step;
  SUMAC_ROLLED
  for (int first = lane; first < chosen.count; first += batch * lanes) {
    uint32_t positions[MOST];
    int64_t offsets[MOST];
    sumac_words held[MOST];
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++)
      positions[k] =
          (uint32_t)(chosen.begin - skipped +
                     chosen.list[first + k * lanes < chosen.count ? first + k * lanes : first]);
    sumac_follow_path(offsets, &layout->values, positions, batch, variant == DENSE);
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++)
      held[k] = sumac_read_piece(from + offsets[k] * size, size);
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++, to += lanes * to_step)
      if (first + k * lanes < chosen.count)
        sumac_write_piece(to, size, held[k]);
  }
}

SUMAC_INLINE void copy_any(const struct sumac_launch *launch, struct chosen chosen) {
  const struct select_layout *layout = launch->arguments;
  const int unit = layout->unit;
  const int64_t units = layout->units;
  const struct sumac_divisor by_units = layout->by_units;
  SUMAC_ROLLED
  for (int64_t i = sumac_hardware_lane(); i < chosen.count * units; i += sumac_warp_size()) {
    const int64_t element = sumac_divide(i, by_units);
    const int64_t part = i - element * units;
    const uint32_t position = (uint32_t)(chosen.begin + chosen.list[element]);
    int64_t from;
    sumac_follow_path(&from, &layout->values, &position, 1, false);
    const int64_t to =
        (chosen.before * layout->values_append + chosen.rank + element) * layout->value_step;
    sumac_write_piece(
        (char *)launch->out + (to * units + part) * unit, unit,
        sumac_read_piece((const char *)launch->input[SUMAC_X] + (from * units + part) * unit,
                         unit));
  }
}

SUMAC_INLINE void write_values(const struct sumac_launch *launch, struct chosen chosen,
                               enum variant variant) {
  const struct select_layout *layout = launch->arguments;
  if (variant == GENERAL && layout->units > 1)
    copy_any(launch, chosen);
  else if (variant == GENERAL && layout->unit == SUMAC_VECTOR_BYTES)
    copy_units(launch, chosen, SUMAC_VECTOR_BYTES, variant);
  else if (layout->unit == 4)
    copy_units(launch, chosen, 4, variant);
  else if (layout->unit == 8)
    copy_units(launch, chosen, 8, variant);
  else if (layout->unit == 2)
    copy_units(launch, chosen, 2, variant);
  else
    copy_units(launch, chosen, 1, variant);
}

SUMAC_INLINE void write_positions(const struct sumac_launch *launch, struct chosen chosen) {
  const struct select_layout *layout = launch->arguments;
  const int size = layout->position_size;
  const int64_t step = layout->position_step * size;
  const int64_t rank = chosen.before * layout->positions_append + chosen.rank;
  SUMAC_ROLLED
  for (int i = sumac_hardware_lane(); i < chosen.count; i += sumac_warp_size())
    sumac_write_integer((char *)launch->indices + (rank + i) * step, size == 4 ? 4 : 8,
                        (uint64_t)(launch->first + chosen.begin + chosen.list[i]));
}

SUMAC_INLINE void select_tile(const struct sumac_launch *launch, enum variant variant) {
  const struct select_layout *layout = launch->arguments;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int tile = sumac_draw_tile(launch);
  const int warp_first = (sumac_thread_id() - lane) * ITEMS;
  const int begin = tile * TILE + warp_first - layout->skew;
  uint32_t marks = mark(launch, begin, variant);
  const tally_scans counts = tally_warp_scan((uint32_t)__builtin_popcount(marks), 0, lanes, lanes);
  const int rank =
      (int)tally_look_back(launch, tile, (tally_stretch){counts.total, false}, false).value;
  const int64_t before = launch->input[SUMAC_Z] ? *(const int64_t *)launch->input[SUMAC_Z] : 0;
  if (tile == sumac_team_count() - 1 && sumac_thread_id() == SUMAC_TEAM_THREADS - 1) {
    const int64_t found = *(int64_t *)launch->reply = before + (uint32_t)rank + counts.total;
    if (layout->excess && found > layout->limit)
      sumac_refuse(launch, layout->excess, found, layout->limit);
  }

  uint16_t *list = (uint16_t *)((char *)sumac_team_scratch() + LOOK_BACK_BYTES) + warp_first;
  const int capacity = (int)sumac_count_written(before, INT64_MAX, layout->limit, layout->slots);
  const struct chosen chosen = {list, begin, rank, (int)sumac_lesser(counts.total, capacity - rank),
                                before};
  if (chosen.count <= 0)
    return;
  SUMAC_ROLLED
  for (uint16_t *next = list + counts.exclusive; marks; marks &= marks - 1)
    *next++ = (uint16_t)(lane * ITEMS + __builtin_ctz(marks));
  sumac_warp_barrier(sumac_all_lanes());
  if (launch->out)
    write_values(launch, chosen, variant);
  if (launch->indices)
    write_positions(launch, chosen);
}

SUMAC_INLINE void dense_kernel(const struct sumac_launch *launch) { select_tile(launch, DENSE); }
SUMAC_INLINE void general_kernel(const struct sumac_launch *launch) {
  select_tile(launch, GENERAL);
}
#endif

#define SUMAC_KERNEL dense_kernel
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL general_kernel
#include <sumac/detail/offload/launcher.h>

static void describe(const struct sumac_task *task, const struct sumac_launch *launch,
                     struct select_layout *layout) {
  sumac_make_path(&task->plan.reduced, SUMAC_X, &layout->values);
  sumac_make_path(&task->plan.reduced, SUMAC_MASK, &layout->flags);
  layout->limit = task->tally.limit;
  layout->slots = (int32_t)task->slots;
  layout->excess = task->selection.excess;
  layout->values_append = !task->ports[SUMAC_OUT].starts_anew;
  layout->positions_append = !task->ports[SUMAC_POSITIONS].starts_anew;
  layout->mask_size = sumac_port_size(&task->ports[SUMAC_MASK]);
  layout->position_size = sumac_port_size(&task->ports[SUMAC_POSITIONS]);
  layout->dense_mask =
      sumac_is_adjacent(&layout->flags) && layout->mask_size == 1 && !launch->input[SUMAC_Y];
  if (layout->dense_mask)
    layout->skew = (int32_t)((uintptr_t)launch->mask % SUMAC_VECTOR_BYTES);
  layout->value_step = task->ports[SUMAC_OUT].slot_step;
  layout->position_step = task->ports[SUMAC_POSITIONS].slot_step;
  if (!launch->out)
    return;
  const size_t size = (size_t)sumac_port_size(&task->ports[SUMAC_X]);
  const uintptr_t addresses = (uintptr_t)launch->input[SUMAC_X] | (uintptr_t)launch->out;
  layout->unit = 1 << __builtin_ctzll(addresses | size | SUMAC_VECTOR_BYTES);
  layout->units = (int32_t)size / layout->unit;
  layout->by_units = sumac_make_divisor(layout->units);
}

sumac_status sumac_offload_select(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  struct sumac_launch launch = {
      .input = {sumac_origin_of(task, SUMAC_X), sumac_origin_of(task, SUMAC_Y), task->tally.before},
      .mask = sumac_origin_of(task, SUMAC_MASK),
      .out = sumac_origin_of(task, SUMAC_OUT),
      .indices = sumac_origin_of(task, SUMAC_POSITIONS),
      .tickets = device->tickets,
      .partials = device->nodes,
      .first = task->plan.origin.at[SUMAC_INDEX],
      .count = task->plan.reduced.count,
      .reply = task->tally.after};
  struct select_layout layout;
  __builtin_memset(&layout, 0, sizeof layout);
  describe(task, &launch, &layout);
  sumac_status status = sumac_device_constant(device, &layout, sizeof layout, &launch.arguments);
  if (!status)
    status = sumac_device_next_epoch(device, &launch.flags);
  if (!status && layout.excess)
    status = sumac_begin_check(device, &launch.check);
  if (status)
    return status;
  const int32_t tiles = (int32_t)sumac_pieces(launch.count + layout.skew, TILE);
  const bool adjacent = layout.units == 1 && layout.unit < SUMAC_VECTOR_BYTES &&
                        sumac_is_adjacent(&layout.values) && layout.value_step == 1;
  const bool dense = layout.dense_mask && (!launch.out || adjacent);
  return sumac_launch_teams(device, dense ? dense_kernel_launch : general_kernel_launch, tiles,
                            TEAM_BYTES, &launch);
}
