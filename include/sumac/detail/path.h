/* Where one array has each point of a space, found with 32-bit arithmetic. */
#ifndef SUMAC_DETAIL_PATH_H
#define SUMAC_DETAIL_PATH_H

#include <sumac/detail/plan.h>

struct sumac_turn {
  uint32_t multiplier, shift; /* divide by the period, as sumac_divide() does in 64 bits */
  int64_t jump;
};

/* A point is `step` on from the last, and a `jump` further after each period. Axes that follow on
 * in this array have none, whatever they do in others. */
struct sumac_path {
  int64_t step, turn_count;
  struct sumac_turn turns[SUMAC_MAX_RANK - 1];
};

SUMAC_INLINE bool sumac_is_adjacent(const struct sumac_path *path) {
  return path->step == 1 && !path->turn_count;
}

SUMAC_INLINE int64_t sumac_jumps_before(uint32_t position, const struct sumac_turn *turn) {
  return ((uint32_t)((uint64_t)(position << 1) * turn->multiplier >> 32) >> turn->shift) *
         turn->jump;
}

SUMAC_INLINE int64_t sumac_offset_on(const struct sumac_path *path, uint32_t position) {
  int64_t offset = position * path->step;
  SUMAC_ROLLED
  for (int i = 0; i < path->turn_count; i++)
    offset += sumac_jumps_before(position, &path->turns[i]);
  return offset;
}

#endif
