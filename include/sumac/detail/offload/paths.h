/* Following a path for several points at once. */
#ifndef SUMAC_DETAIL_OFFLOAD_PATHS_H
#define SUMAC_DETAIL_OFFLOAD_PATHS_H

#include <sumac/detail/offload/grid.h>
#include <sumac/detail/path.h>

/* `is_adjacent` is a constant, which spares the code for any other path. */
SUMAC_INLINE void sumac_follow_path(int64_t *offsets, const struct sumac_path *path,
                                    const uint32_t *positions, int count, bool is_adjacent) {
  SUMAC_IN_REGISTERS(offsets, path, positions)
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    offsets[k] = positions[k] * (is_adjacent ? 1 : path->step);
  SUMAC_ROLLED
  for (int i = 0; !is_adjacent && i < path->turn_count; i++) {
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      offsets[k] += sumac_jumps_before(positions[k], path->turns + i);
  }
}

#endif
