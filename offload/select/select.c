/* Selection on a device, as <sumac/detail/offload/selection.h> describes it. A predicate brings its
 * own kernels. In those for a mask, each thread turns 32 consecutive elements of it into a word. */
#include "offload/select/select.h"

#include <sumac/detail/offload/selection.h>

enum { ITEMS = 32, TILE = ITEMS * SUMAC_TEAM_THREADS };
_Static_assert(SUMAC_LONGEST_SELECTION / (SUMAC_SELECT_BATCH * SUMAC_TEAM_THREADS) <
                   SUMAC_NODE_BYTES / sizeof(uint64_t) / 32 * 31,
               "the nodes of every level must fit");

#if SUMAC_KERNEL_BODIES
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

/* Which of a thread's elements, from `own` on, exist. */
SUMAC_INLINE uint32_t bits_within(int own, int count) {
  return bits_below(count - own) & ~bits_below(-own);
}

/* The lanes read side by side, and each keeps the 32 bits of the ballots that are its own. */
SUMAC_INLINE uint32_t mark_in_rounds(const struct sumac_launch *launch, int begin, int size,
                                     enum sumac_gathering variant) {
  enum { MOST = 8 };
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const int batch = size == 8 || variant == SUMAC_DENSE ? MOST / 2 : MOST;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int count = (int)launch->count;
  const void *other = variant == SUMAC_DENSE ? NULL : launch->input[SUMAC_Y];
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
    sumac_follow_path(offsets, &layout->flags, positions, batch, variant == SUMAC_DENSE);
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
  return marks & bits_within(begin + lane * ITEMS, count);
}

/* The caller's word, in a warp whose elements start at `begin`. */
SUMAC_INLINE uint32_t mark(const struct sumac_launch *launch, int begin,
                           enum sumac_gathering variant) {
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  if (layout->dense_mask && begin >= 0 && begin + sumac_warp_size() * ITEMS <= launch->count)
    return mark_vectors(launch->mask + begin + sumac_hardware_lane() * ITEMS);
  const int size = variant == SUMAC_DENSE ? 1 : layout->mask_size;
  return size == 1   ? mark_in_rounds(launch, begin, 1, variant)
         : size == 2 ? mark_in_rounds(launch, begin, 2, variant)
         : size == 4 ? mark_in_rounds(launch, begin, 4, variant)
                     : mark_in_rounds(launch, begin, 8, variant);
}

SUMAC_INLINE void list_marks(uint16_t *next, int direction, uint32_t marks) {
  SUMAC_ROLLED
  for (; marks; marks &= marks - 1, next += direction)
    *next = (uint16_t)(sumac_hardware_lane() * ITEMS + __builtin_ctz(marks));
}

SUMAC_INLINE void select_tile(const struct sumac_launch *launch, enum sumac_gathering variant) {
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int length = lanes * ITEMS;
  const int tile = sumac_draw_tile(launch);
  const int begin =
      tile * TILE + (sumac_thread_id() - lane) * ITEMS - sumac_select_layout_of(launch)->skew;
  const uint32_t marks = mark(launch, begin, variant);
  const sumac_tallies_scans counts =
      sumac_tallies_warp_scan((uint32_t)__builtin_popcount(marks), 0, lanes, lanes);
  const struct sumac_listing listing =
      sumac_rank_listing(launch, tile, begin, length, (int)counts.total);
  if (!launch->total && (counts.total == 0 || (!launch->out && !launch->indices)))
    return;

  uint16_t *list = (uint16_t *)sumac_list_of_warp(length, sizeof *list);
  list_marks(list + counts.exclusive, 1, marks);
  if (launch->total) {
    const int own = begin + lane * ITEMS;
    const int ahead = (int)(sumac_greater(own, 0) - sumac_greater(begin, 0) - counts.exclusive);
    list_marks(list + length - 1 - ahead, -1, ~marks & bits_within(own, (int)launch->count));
  }
  sumac_warp_barrier(sumac_all_lanes());
  sumac_write_listed(launch, listing, variant);
}

/* It needs fewer registers, and takes a mask of adjacent bytes. */
SUMAC_INLINE void dense_kernel(const struct sumac_launch *launch) {
  select_tile(launch, SUMAC_DENSE);
}
SUMAC_INLINE void general_kernel(const struct sumac_launch *launch) {
  select_tile(launch, SUMAC_FROM_ANYWHERE);
}
#endif

#define SUMAC_KERNEL dense_kernel
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL general_kernel
#include <sumac/detail/offload/launcher.h>

/* A kernel, the elements that each of its threads takes, and the bytes that it lists for one. */
struct method {
  sumac_launcher *launcher;
  int rounds, entry_size;
};

static struct sumac_select_output output_of(const struct sumac_port *port, int64_t limit) {
  return (struct sumac_select_output){limit, port->slot_step, !port->starts_anew};
}

static void describe_outputs(const struct sumac_task *task, const struct sumac_launch *launch,
                             struct sumac_select_layout *layout) {
  layout->selected = output_of(&task->ports[SUMAC_OUT], task->tally.limit);
  layout->rest = output_of(&task->ports[SUMAC_REST], task->selection.rest_limit);
  layout->positions = output_of(&task->ports[SUMAC_POSITIONS], task->tally.limit);
  layout->slots = (int32_t)task->slots;
  layout->excess = task->selection.excess;
  layout->tallies_rest = task->selection.tallies_rest;
  layout->position_size = sumac_port_size(&task->ports[SUMAC_POSITIONS]);
  if (!launch->out && !launch->total)
    return;
  sumac_make_path(&task->plan.reduced, SUMAC_X, &layout->values);
  const size_t size = (size_t)sumac_port_size(&task->ports[SUMAC_X]);
  const uintptr_t addresses =
      (uintptr_t)launch->input[SUMAC_X] | (uintptr_t)launch->out | (uintptr_t)launch->total;
  layout->unit = 1 << __builtin_ctzll(addresses | size | SUMAC_VECTOR_BYTES);
  layout->units = (int32_t)size / layout->unit;
  layout->by_units = sumac_make_divisor(layout->units);
}

static struct method describe_mask(const struct sumac_task *task, const struct sumac_launch *launch,
                                   struct sumac_select_layout *layout) {
  sumac_make_path(&task->plan.reduced, SUMAC_MASK, &layout->flags);
  layout->mask_size = sumac_port_size(&task->ports[SUMAC_MASK]);
  layout->dense_mask =
      sumac_is_adjacent(&layout->flags) && layout->mask_size == 1 && !launch->input[SUMAC_Y];
  if (layout->dense_mask)
    layout->skew = (int32_t)((uintptr_t)launch->mask % SUMAC_VECTOR_BYTES);
  const bool adjacent = layout->units == 1 && layout->unit < SUMAC_VECTOR_BYTES &&
                        sumac_is_adjacent(&layout->values) && layout->selected.step == 1 &&
                        (!launch->total || layout->rest.step == 1);
  const bool dense = layout->dense_mask && (layout->units == 0 || adjacent);
  return (struct method){dense ? dense_kernel_launch : general_kernel_launch, ITEMS,
                         sizeof(uint16_t)};
}

static void describe_box(const struct sumac_plan *plan, int size, struct sumac_select_box *box) {
  int64_t extents[3] = {1, 1, 1};
  for (int i = 0; i < plan->reduced.rank; i++) {
    const struct sumac_axis *axis = &plan->reduced.axes[i];
    extents[sumac_coordinate_along(axis)] = axis->extent;
    box->value_steps[sumac_coordinate_along(axis)] = axis->step.at[SUMAC_X] * size;
  }
  for (int coordinate = 0; coordinate < 3; coordinate++)
    box->starts[coordinate] = plan->origin.at[sumac_coordinate_port(coordinate)];
  for (int coordinate = 0; coordinate < 2; coordinate++) {
    const int shift = sumac_log_above(extents[coordinate]);
    box->extents[coordinate] = (struct sumac_select_extent){
        (uint32_t)extents[coordinate],
        (uint32_t)sumac_pieces((int64_t)1 << (31 + shift), extents[coordinate]), (uint32_t)shift};
  }
}

static struct method describe_predicate(const struct sumac_task *task,
                                        struct sumac_select_layout *layout) {
  const struct sumac_predicate_kernels *kernels = &task->selection.kernels;
  const int size = layout->unit * layout->units;
  describe_box(&task->plan, size, &layout->box);
  if (layout->units == 1 && (size == 4 || size == 8))
    return (struct method){size == 4 ? kernels->hold_4 : kernels->hold_8,
                           SUMAC_SELECT_HELD_BYTES / size, size};
  /* Values are read again after the look-back, and must still be in the cache. */
  const int fitting = SUMAC_SELECT_HELD_BYTES / (int)sumac_greater(size, sizeof(uint16_t));
  layout->rounds = (int32_t)sumac_greater(fitting / SUMAC_SELECT_BATCH, 1) * SUMAC_SELECT_BATCH;
  return (struct method){kernels->list, layout->rounds, sizeof(uint16_t)};
}

sumac_status sumac_offload_select(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_operator *predicate = task->selection.predicate;
  struct sumac_launch launch = {
      .input = {sumac_origin_of(task, SUMAC_X), sumac_origin_of(task, SUMAC_Y), task->tally.before},
      .mask = sumac_origin_of(task, SUMAC_MASK),
      .out = sumac_origin_of(task, SUMAC_OUT),
      .total = sumac_origin_of(task, SUMAC_REST),
      .indices = sumac_origin_of(task, SUMAC_POSITIONS),
      .tickets = device->tickets,
      .partials = device->nodes,
      .first = task->plan.origin.at[SUMAC_INDEX],
      .count = task->plan.reduced.count,
      .reply = task->tally.after};
  struct sumac_select_layout layout;
  __builtin_memset(&layout, 0, sizeof layout);
  describe_outputs(task, &launch, &layout);
  const struct method method =
      predicate ? describe_predicate(task, &layout) : describe_mask(task, &launch, &layout);
  const void *sent;
  sumac_status status = sumac_device_constant(device, &layout, sizeof layout, &sent);
  if (!status && predicate)
    status = sumac_device_constant(device, predicate->arguments, (size_t)predicate->arguments_size,
                                   &launch.arguments);
  if (!status)
    status = sumac_device_next_epoch(device, &launch.flags);
  if (!status && layout.excess)
    status = sumac_begin_check(device, &launch.check);
  if (status)
    return status;
  launch.layout = sent;
  const int tile = method.rounds * SUMAC_TEAM_THREADS;
  return sumac_launch_teams(
      device, method.launcher, sumac_pieces(launch.count + layout.skew, tile),
      SUMAC_TEAM_HEADER_BYTES + SUMAC_SELECT_LOOK_BACK_BYTES + tile * method.entry_size, &launch);
}
