/* What the kernels that select share, whether a mask or a predicate decides.
 *
 * A warp takes consecutive elements, and lists them in team memory: the selected ones from the
 * front, and the rest from the back. The tiles scan their counts in a single pass. The lanes then
 * take each side of the list in turn, so that they write side by side whatever was selected. */
#ifndef SUMAC_DETAIL_OFFLOAD_SELECTION_H
#define SUMAC_DETAIL_OFFLOAD_SELECTION_H
/* C++ compilers warn of the templates' C idioms. */
#ifdef __cplusplus
#pragma GCC system_header
#endif

#include <sumac/detail/descriptor.h>
#include <sumac/detail/offload/nodes.h>
#include <sumac/detail/offload/paths.h>
#include <sumac/detail/offload/runtime_state.h>
#include <sumac/detail/offload/tile_copies.h>
#include <sumac/detail/select_layout.h>

#if SUMAC_KERNEL_BODIES
/* As much of an operator as the look-back needs. A whole one would be slow to compile. */
#define SUMAC_OP_NAME sumac_tallies
#define SUMAC_INSTANCE_NAME sumac_tallies
typedef uint32_t sumac_tallies_accumulator;
enum {
  sumac_tallies_builtin = SUMAC_BUILTIN_ADD,
  sumac_tallies_type = SUMAC_U32,
  sumac_tallies_adds_floats = 0
};
SUMAC_INLINE uint32_t sumac_tallies_identity(void) { return 0; }
SUMAC_INLINE uint32_t sumac_tallies_combine(uint32_t left, uint32_t right) { return left + right; }
SUMAC_INLINE uint32_t sumac_tallies_initial_at(const struct sumac_launch *launch, int64_t at) {
  return (void)launch, (void)at, 0;
}
#include <sumac/offload/collectives.h>

#include <sumac/detail/offload/look_back.h>
#undef SUMAC_OP_NAME
#undef SUMAC_INSTANCE_NAME

SUMAC_ASSERT((SUMAC_SCAN_LEVELS + SUMAC_MAX_TEAM_WARPS) * sizeof(sumac_tallies_stretch) <=
                 SUMAC_SELECT_LOOK_BACK_BYTES,
             "the look-back must not reach the lists");

SUMAC_INLINE const struct sumac_select_layout *
sumac_select_layout_of(const struct sumac_launch *launch) {
  return (const struct sumac_select_layout *)launch->layout;
}

/* A warp's elements are those from `begin` on that exist, of the next `length`. */
struct sumac_listing {
  int begin, length;
  int taken;      /* how many of them are selected */
  int rank;       /* and how many ahead of them in this launch */
  int64_t before; /* and how many in earlier launches */
};

/* The calling warp's list, of entries of `size` bytes. */
SUMAC_INLINE char *sumac_list_of_warp(int length, int size) {
  return (char *)sumac_team_scratch() + SUMAC_SELECT_LOOK_BACK_BYTES +
         sumac_thread_id() / sumac_warp_size() * length * size;
}

/* For the whole team. The last one also writes the tally, and refuses one that does not fit. */
SUMAC_INLINE struct sumac_listing sumac_rank_listing(const struct sumac_launch *launch, int tile,
                                                     int begin, int length, int taken) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const sumac_tallies_stretch own = {(uint32_t)taken, false};
  const int rank = (int)sumac_tallies_look_back(launch, tile, own, false).value;
  const int64_t before = launch->input[SUMAC_Z] ? *(const int64_t *)launch->input[SUMAC_Z] : 0;
  if (tile == sumac_team_count() - 1 && sumac_thread_id() == SUMAC_TEAM_THREADS - 1) {
    const int64_t found = *(int64_t *)launch->reply = before + rank + taken;
    const int64_t left = launch->first + launch->count - found;
    if (layout->tallies_rest)
      ((int64_t *)launch->reply)[1] = left;
    if (layout->excess && found > layout->selected.limit)
      sumac_refuse(launch, (enum sumac_reason)layout->excess, found, layout->selected.limit);
    else if (layout->excess && left > layout->rest.limit)
      sumac_refuse(launch, SUMAC_TOO_MANY_LEFT, left, layout->rest.limit);
  }
  return (struct sumac_listing){begin, length, taken, rank, before};
}

/* For i < count, entry first + i * direction of the list goes to to + i * step. */
struct sumac_side {
  char *to;
  int64_t step;
  int first, direction, count;
};

/* The part of a listing that fits an output with elements of `size` bytes. */
SUMAC_INLINE struct sumac_side sumac_side_of(const struct sumac_launch *launch,
                                             struct sumac_listing listing, bool is_rest,
                                             struct sumac_select_output output, void *out,
                                             int size) {
  const int start = __builtin_elementwise_max(listing.begin, 0);
  const int end = __builtin_elementwise_min(listing.begin + listing.length, (int)launch->count);
  const int count = is_rest ? end - start - listing.taken : listing.taken;
  const int rank = is_rest ? start - listing.rank : listing.rank;
  const int64_t before = is_rest ? launch->first - listing.before : listing.before;
  const int64_t room = sumac_lesser(output.limit - before, sumac_select_layout_of(launch)->slots);
  const int fitting = out ? (int)sumac_greater(sumac_lesser(count, room - rank), 0) : 0;
  const int64_t step = output.step * size;
  return (struct sumac_side){fitting ? (char *)out + (before * output.appends + rank) * step
                                     : (char *)NULL,
                             step, is_rest ? listing.length - 1 : 0, is_rest ? -1 : 1, fitting};
}

SUMAC_INLINE struct sumac_side sumac_side_of_values(const struct sumac_launch *launch,
                                                    struct sumac_listing listing, bool is_rest,
                                                    int size) {
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  return sumac_side_of(launch, listing, is_rest,
                       SUMAC_VALUE(*(is_rest ? &layout->rest : &layout->selected)),
                       is_rest ? launch->total : launch->out, size);
}

/* Writes out a list of the values themselves. `size` is a constant. */
SUMAC_INLINE void sumac_write_held(const struct sumac_launch *launch, struct sumac_listing listing,
                                   bool is_rest, int size) {
  enum { BATCH = 4 };
  const struct sumac_side side = sumac_side_of_values(launch, listing, is_rest, size);
  const char *list = sumac_list_of_warp(listing.length, size);
  const int lanes = sumac_warp_size();
  /* Starting early keeps each of the warp's stores within whole lines of the cache. */
  const int early = (int)((uintptr_t)side.to / size % lanes);
  const int64_t stride = sumac_opaque_step(lanes * side.step);
  int i = sumac_hardware_lane() - early;
  int64_t offset = i * side.step;
  SUMAC_ROLLED
  while (i < side.count) {
    SUMAC_UNROLL
    for (int k = 0; k < BATCH; k++, i += lanes, offset += stride)
      if ((unsigned)i < (unsigned)side.count)
        sumac_write_integer(side.to + offset, size,
                            sumac_read_bits(list, side.first + i * side.direction, size));
  }
}

/* The functions below take a list of 16-bit positions, which count from the warp's `begin`, and
 * one of these as a constant. */
enum sumac_gathering {
  SUMAC_DENSE, /* the values and their outputs are adjacent, and of one unit of at most 8 bytes */
  SUMAC_FROM_ANYWHERE,
  SUMAC_JUST_READ /* likewise, but likely to be in the cache, so fewer loads need be in flight */
};

/* For elements of one unit each. */
SUMAC_INLINE void sumac_copy_units(const struct sumac_launch *launch, struct sumac_listing listing,
                                   struct sumac_side side, int size, enum sumac_gathering how) {
  SUMAC_IN_REGISTERS(launch)
  enum { MOST = 8 };
  const bool is_dense = how == SUMAC_DENSE;
  const int batch = (size >= 8 ? MOST / 2 : MOST) / (how == SUMAC_JUST_READ ? 2 : 1);
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const uint16_t *list = (const uint16_t *)sumac_list_of_warp(listing.length, 2) + side.first;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int64_t to_step = is_dense ? size : side.step;
  const int skipped = is_dense ? listing.begin : 0;
  const char *from = (const char *)launch->input[SUMAC_X] + (int64_t)skipped * size;
  char *to = side.to + lane * to_step;
  SUMAC_ROLLED
  for (int first = lane; first < side.count; first += batch * lanes) {
    uint32_t positions[MOST];
    int64_t offsets[MOST];
    sumac_words held[MOST];
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++) {
      const int i = first + k * lanes < side.count ? first + k * lanes : first;
      positions[k] = (uint32_t)(listing.begin - skipped + list[i * side.direction]);
    }
    sumac_follow_path(offsets, &layout->values, positions, batch, is_dense);
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++)
      held[k] = sumac_read_piece(from + offsets[k] * size, size);
    SUMAC_UNROLL
    for (int k = 0; k < batch; k++, to += lanes * to_step)
      if (first + k * lanes < side.count)
        sumac_write_piece(to, size, held[k]);
  }
}

SUMAC_INLINE void sumac_copy_any(const struct sumac_launch *launch, struct sumac_listing listing,
                                 struct sumac_side side) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const uint16_t *list = (const uint16_t *)sumac_list_of_warp(listing.length, 2) + side.first;
  const int unit = layout->unit;
  const int64_t units = layout->units;
  const struct sumac_divisor by_units = layout->by_units;
  SUMAC_ROLLED
  for (int64_t i = sumac_hardware_lane(); i < side.count * units; i += sumac_warp_size()) {
    const int64_t element = sumac_divide(i, by_units);
    const int64_t part = i - element * units;
    const int64_t from = sumac_offset_on(
        &layout->values, (uint32_t)(listing.begin + list[element * side.direction]));
    sumac_write_piece(
        side.to + element * side.step + part * unit, unit,
        sumac_read_piece((const char *)launch->input[SUMAC_X] + (from * units + part) * unit,
                         unit));
  }
}

SUMAC_INLINE void sumac_gather_values(const struct sumac_launch *launch,
                                      struct sumac_listing listing, bool is_rest,
                                      enum sumac_gathering how) {
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const bool is_dense = how == SUMAC_DENSE;
  const int unit = layout->unit;
  const struct sumac_side side =
      sumac_side_of_values(launch, listing, is_rest, is_dense ? unit : unit * layout->units);
  if (side.count == 0)
    return;
  if (!is_dense && layout->units > 1)
    sumac_copy_any(launch, listing, side);
  else if (!is_dense && unit == SUMAC_VECTOR_BYTES)
    sumac_copy_units(launch, listing, side, SUMAC_VECTOR_BYTES, how);
  else if (unit == 4)
    sumac_copy_units(launch, listing, side, 4, how);
  else if (unit == 8)
    sumac_copy_units(launch, listing, side, 8, how);
  else if (unit == 2)
    sumac_copy_units(launch, listing, side, 2, how);
  else
    sumac_copy_units(launch, listing, side, 1, how);
}

SUMAC_INLINE void sumac_write_positions(const struct sumac_launch *launch,
                                        struct sumac_listing listing) {
  const struct sumac_select_layout *layout = sumac_select_layout_of(launch);
  const uint16_t *list = (const uint16_t *)sumac_list_of_warp(listing.length, 2);
  const int size = layout->position_size;
  const struct sumac_side side =
      sumac_side_of(launch, listing, false, SUMAC_VALUE(layout->positions), launch->indices, size);
  SUMAC_ROLLED
  for (int i = sumac_hardware_lane(); i < side.count; i += sumac_warp_size())
    sumac_write_integer(side.to + i * side.step, size == 4 ? 4 : 8,
                        (uint64_t)(launch->first + listing.begin + list[i]));
}

SUMAC_INLINE void sumac_write_listed(const struct sumac_launch *launch,
                                     struct sumac_listing listing, enum sumac_gathering how) {
  const int sides = launch->total ? 2 : launch->out ? 1 : 0;
  SUMAC_ROLLED
  for (int side = 0; side < sides; side++)
    sumac_gather_values(launch, listing, side == 1, how);
  if (launch->indices)
    sumac_write_positions(launch, listing);
}

SUMAC_INLINE int sumac_count_lanes(sumac_lanes lanes) {
  return sumac_warp_size() == 32 ? __builtin_popcount((uint32_t)lanes)
                                 : __builtin_popcountll(lanes);
}

/* A point of a predicate's box, and the offset of its value in bytes. */
struct sumac_box_point {
  int64_t k, j, i, offset;
};

SUMAC_INLINE int sumac_divide_by_extent(int position, struct sumac_select_extent extent) {
  return (int)((uint32_t)((uint64_t)((uint32_t)position << 1) * extent.multiplier >> 32) >>
               extent.shift);
}

SUMAC_INLINE struct sumac_box_point sumac_find_point(const struct sumac_select_box *__restrict box,
                                                     int rank, int position) {
  const int row = rank > 1 ? sumac_divide_by_extent(position, SUMAC_VALUE(box->extents[0])) : 0;
  const int k = rank > 2 ? sumac_divide_by_extent(row, SUMAC_VALUE(box->extents[1])) : 0;
  const int j = row - k * (int)box->extents[1].length;
  const int i = position - row * (int)box->extents[0].length;
  return (struct sumac_box_point){box->starts[2] + k, box->starts[1] + j, box->starts[0] + i,
                                  k * box->value_steps[2] + j * box->value_steps[1] +
                                      i * box->value_steps[0]};
}
#endif

#endif
