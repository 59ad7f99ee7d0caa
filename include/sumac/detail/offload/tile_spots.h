/* Finding, reading and writing the points of a tile in team memory, for any operator. */
#ifndef SUMAC_DETAIL_OFFLOAD_TILE_SPOTS_H
#define SUMAC_DETAIL_OFFLOAD_TILE_SPOTS_H

#include <sumac/detail/offload/tile_copies.h>

#if SUMAC_KERNEL_BODIES
enum { SUMAC_MOST_STORED = 8 }; /* results at once */

/* How many elements each place of the tile has. */
SUMAC_INLINE int sumac_count_tile_rows(void) {
  int count = 1;
  SUMAC_ROLLED
  for (int axis = sumac_tiling()->kept; axis < sumac_tiling()->rank; axis++)
    count *= sumac_tile()->extents[axis];
  return count;
}

/* A point of a tile: where its elements are in team memory, and its offsets from the tile's first
 * point in the ports that are not there. */
struct sumac_spot_in_tile {
  int near[SUMAC_TILE_PORTS];
  int64_t index, out, initial, total;
  bool is_there; /* within the plan */
};

SUMAC_INLINE struct sumac_spot_in_tile sumac_tile_origin(void) {
  const struct sumac_tile *tile = sumac_tile();
  struct sumac_spot_in_tile spot = {{0},
                                    tile->first.at[SUMAC_INDEX],
                                    tile->first.at[SUMAC_OUT],
                                    tile->first.at[SUMAC_INITIAL],
                                    tile->first.at[SUMAC_TOTAL],
                                    true};
  SUMAC_UNROLL
  for (int port = 0; port < SUMAC_TILE_PORTS; port++)
    spot.near[port] = tile->runs[port].origin;
  return spot;
}

SUMAC_INLINE struct sumac_spot_in_tile sumac_step_in_tile(struct sumac_spot_in_tile spot, int axis,
                                                          int times) {
  const struct sumac_tile *tile = sumac_tile();
  SUMAC_UNROLL
  for (int port = 0; port < SUMAC_TILE_PORTS; port++)
    spot.near[port] += times * tile->tiling.axes[axis].near[port];
  spot.index += times * tile->tiling.axes[axis].step.at[SUMAC_INDEX];
  spot.out += times * tile->tiling.axes[axis].step.at[SUMAC_OUT];
  spot.initial += times * tile->tiling.axes[axis].step.at[SUMAC_INITIAL];
  spot.total += times * tile->tiling.axes[axis].step.at[SUMAC_TOTAL];
  spot.is_there &= times < tile->extents[axis];
  return spot;
}

/* Moves to point `number` of the axes from `axis` to before `end`. What a kernel does not use of
 * the spot costs it nothing. */
SUMAC_INLINE struct sumac_spot_in_tile sumac_seek_in_tile(struct sumac_spot_in_tile spot, int axis,
                                                          int end, int number) {
  SUMAC_ROLLED
  for (; axis < end - 1; axis++) {
    const int outer = sumac_quotient(number, sumac_tiling()->axes[axis].length.inverse);
    spot = sumac_step_in_tile(SUMAC_VALUE(spot), axis,
                              number - outer * sumac_tiling()->axes[axis].length.value);
    number = outer;
  }
  if (axis < end)
    return sumac_step_in_tile(SUMAC_VALUE(spot), axis, number);
  spot.is_there &= number == 0;
  return spot;
}

SUMAC_INLINE char *sumac_output_at(void *out, int64_t offset) {
  return (char *)out + offset * sumac_tiling()->store.size;
}

/* A thread that has no seat gets a place that no tile has. */
SUMAC_INLINE struct sumac_seat sumac_seat_in_tile(void) {
  const struct sumac_tiling *tiling = sumac_tiling();
  const int thread = sumac_thread_anew();
  const bool members_first = tiling->members_first;
  const int outer = sumac_quotient(thread, tiling->neighbours.inverse);
  const int inner = thread - outer * tiling->neighbours.value;
  if (thread >= tiling->seats.value * tiling->members.value)
    return (struct sumac_seat){SUMAC_MOST_TILE_ELEMENTS, SUMAC_TEAM_THREADS};
  return (struct sumac_seat){members_first ? outer : inner, members_first ? inner : outer};
}

/* See struct sumac_tile_store. A GPU compares 32 bits in half the time. */
SUMAC_INLINE uint64_t sumac_clamp_integer(uint64_t bits, size_t size, uint64_t bias, uint64_t least,
                                          uint64_t most) {
  if (size > 4)
    return __builtin_elementwise_min(__builtin_elementwise_max(bits ^ bias, least), most) - bias;
  const uint32_t above = __builtin_elementwise_max((uint32_t)(bits ^ bias), (uint32_t)least);
  return (uint64_t)__builtin_elementwise_min(above, (uint32_t)most) - (uint32_t)bias;
}

/* For floats of 4 or 8 bytes. */
SUMAC_INLINE double sumac_real_of_bits(uint64_t bits, int size) {
  double wide;
  __builtin_memcpy(&wide, &bits, sizeof wide);
  return size == 4 ? sumac_float_of_bits((uint32_t)bits) : wide;
}

SUMAC_INLINE uint64_t sumac_bits_of_nan(int size) {
  return size == 4 ? 0x7fc00000 : UINT64_C(0x7ff8) << 48;
}

/* A bit for each of the first `valid` of `count` flags of `size` bytes that is not zero. */
SUMAC_INLINE uint32_t sumac_read_flags(int near, int step, int size, int count, int valid) {
  uint32_t bits = 0;
  SUMAC_ROLLED
  do {
    size--;
    SUMAC_UNROLL
    for (int k = 0, at = near + size; k < count; k++, at = sumac_opaque_word(at + step))
      if (k < valid && *sumac_near(at))
        bits |= 1U << k;
  } while (size > 0);
  return bits;
}

/* The last of `count` such flags that is not zero, or -1. */
SUMAC_INLINE int sumac_find_last_flag(int near, int step, int size, int count) {
  enum { AT_ONCE = 8 };
  uint32_t bits = 0;
  SUMAC_ROLLED
  for (; count > 0 && !bits; count -= AT_ONCE)
    bits = sumac_read_flags(near + (count - 1) * step, -step, size, AT_ONCE, count);
  return bits ? count + AT_ONCE - 1 - __builtin_ctz(bits) : -1;
}
#endif

#endif
