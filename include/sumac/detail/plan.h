/* A plan: the index space of a call, with its axes merged and ordered. It knows no element type. */
#ifndef SUMAC_DETAIL_PLAN_H
#define SUMAC_DETAIL_PLAN_H

#include <stdbool.h>
#include <sumac/detail/names.h>
#include <sumac/view.h>

/* The ports of a task: everything that advances along an axis. For a fused expression X, Y and Z
 * are not offsets into arrays but its coordinates, the last one first. */
enum {
  SUMAC_X,
  SUMAC_Y,
  SUMAC_Z,
  SUMAC_MASK,
  SUMAC_INDEX, /* the logical index */
  SUMAC_OUT,
  SUMAC_TOTAL,   /* of a scan's line */
  SUMAC_INITIAL, /* of an output, or of a scan's line */
  SUMAC_PORTS,
  SUMAC_MAX_INPUTS = SUMAC_MASK,
  SUMAC_HEADS = SUMAC_TOTAL /* a scan has one or the other */
};

/* A position, or a step, in every port at once. In elements. */
struct sumac_cursor {
  int64_t at[SUMAC_PORTS];
};

/* Division by a constant as a multiplication: a GPU has no 64-bit divider. */
struct sumac_divisor {
  uint64_t multiplier;
  int64_t shift;
};

struct sumac_axis {
  int64_t extent;
  struct sumac_divisor divisor; /* by extent; the last axis needs none */
  struct sumac_cursor step;
};

/* At least one axis, the fastest first. */
struct sumac_space {
  int64_t count;
  int64_t rank;
  struct sumac_axis axes[SUMAC_MAX_RANK];
};

/* Each point of `kept` is one output (or one line of a scan) over all the points of `reduced`. */
struct sumac_plan {
  struct sumac_cursor origin;
  struct sumac_space kept, reduced;
};

SUMAC_INLINE int64_t sumac_lesser(int64_t a, int64_t b) { return a < b ? a : b; }
SUMAC_INLINE int64_t sumac_greater(int64_t a, int64_t b) { return a > b ? a : b; }

/* For count >= 0 and size > 0. */
SUMAC_INLINE int64_t sumac_pieces(int64_t count, int64_t size) {
  return count / size + (count % size != 0);
}

/* For divisor > 0. */
SUMAC_INLINE struct sumac_divisor sumac_make_divisor(int64_t divisor) {
  if (divisor == 1)
    return (struct sumac_divisor){(uint64_t)1 << 63, 0};
  int shift = 64 - __builtin_clzll((uint64_t)divisor - 1);
  __uint128_t scale = (__uint128_t)1 << (63 + shift);
  return (struct sumac_divisor){(uint64_t)((scale - 1) / (uint64_t)divisor) + 1, shift};
}

/* Exact for every dividend >= 0. */
SUMAC_INLINE int64_t sumac_divide(int64_t dividend, struct sumac_divisor by) {
  uint64_t high = (uint64_t)((__uint128_t)((uint64_t)dividend << 1) * by.multiplier >> 64);
  return (int64_t)(high >> by.shift);
}

SUMAC_INLINE struct sumac_cursor sumac_advance(struct sumac_cursor cursor, struct sumac_cursor step,
                                               int64_t times) {
  SUMAC_UNROLL
  for (int port = 0; port < SUMAC_PORTS; port++)
    cursor.at[port] += step.at[port] * times;
  return cursor;
}

/* Moves `cursor` to point number `position` of the space's axes from `first_axis` on. */
SUMAC_INLINE struct sumac_cursor sumac_seek(struct sumac_cursor cursor,
                                            const struct sumac_space *space, int first_axis,
                                            int64_t position) {
  int last_axis = (int)space->rank - 1;
  if (first_axis > last_axis)
    return cursor;
  SUMAC_ROLLED
  for (int i = first_axis; i < last_axis; i++) {
    const struct sumac_axis *axis = &space->axes[i];
    int64_t outer = sumac_divide(position, SUMAC_VALUE(axis->divisor));
    cursor = sumac_advance(cursor, SUMAC_VALUE(axis->step), position - outer * axis->extent);
    position = outer;
  }
  return sumac_advance(cursor, SUMAC_VALUE(space->axes[last_axis].step), position);
}

/* Segment bounds, as CSR offsets of either width. */
struct sumac_offsets {
  const void *data;
  sumac_type type;
};

SUMAC_INLINE int64_t sumac_offset(struct sumac_offsets offsets, int64_t i) {
  if (offsets.type == SUMAC_I32)
    return ((const int32_t *)offsets.data)[i];
  if (offsets.type == SUMAC_U32)
    return ((const uint32_t *)offsets.data)[i];
  return ((const int64_t *)offsets.data)[i];
}

SUMAC_INLINE bool sumac_is_bad_offset(struct sumac_offsets offsets, int64_t i, int64_t length) {
  int64_t offset = sumac_offset(offsets, i);
  return offset < 0 || offset > length || offset < sumac_offset(offsets, i - (i > 0));
}

/* It wraps for an offset that has not been checked yet. */
SUMAC_INLINE int64_t sumac_weighted_offset(struct sumac_offsets offsets, int64_t i,
                                           int64_t weight) {
  return (int64_t)((uint64_t)sumac_offset(offsets, i) + (uint64_t)(i * weight));
}

/* The last segment s in [low, high] with offsets[s] + s * weight <= position, or else `low`. */
SUMAC_INLINE int64_t sumac_find_segment(struct sumac_offsets offsets, int64_t low, int64_t high,
                                        int64_t position, int64_t weight) {
  while (low < high) {
    int64_t middle = high - (high - low) / 2;
    if (sumac_weighted_offset(offsets, middle, weight) <= position)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

#endif
