/* The tile that a team has in hand; see <sumac/detail/tiling.h>. These functions and those of
 * tile_copies.h know no operator, so a file's kernels share one copy of them. */
#ifndef SUMAC_DETAIL_OFFLOAD_TILE_H
#define SUMAC_DETAIL_OFFLOAD_TILE_H

#include <sumac/detail/offload/bulk.h>
#include <sumac/detail/offload/grid.h>

#if SUMAC_KERNEL_BODIES
/* NVIDIA's assembler gives a function other registers than all of its callers use, unless it is
 * told a limit. Only the library's build tells it. */
#if SUMAC_ON_GPU && !defined(SUMAC_LIMITS_REGISTERS)
#define SUMAC_SHARED_CODE SUMAC_INLINE
SUMAC_INLINE void sumac_begin_shared_code(void) {}
#else
#define SUMAC_SHARED_CODE __attribute__((noinline, unused)) static
SUMAC_INLINE void sumac_begin_shared_code(void) { sumac_need_team_memory(); }
#endif

SUMAC_INLINE struct sumac_tile *sumac_tile(void) { return (struct sumac_tile *)sumac_team_base(); }
SUMAC_INLINE const struct sumac_tiling *sumac_tiling(void) { return &sumac_tile()->tiling; }
SUMAC_INLINE void *sumac_tile_slots(void) {
  return (char *)sumac_team_base() + sumac_tiling()->slots;
}

/* Brings the tiling into team memory. Gives the team's ticket if it `draws` one. */
SUMAC_INLINE int sumac_begin_tiles(const struct sumac_launch *launch, bool draws) {
  SUMAC_IN_REGISTERS(launch)
  const int thread = sumac_thread_anew();
  struct sumac_tile *tile = sumac_tile();
  SUMAC_ASSERT(sizeof tile->tiling <= SUMAC_TEAM_THREADS * sizeof(uint64_t), "a word each");
  /* The load does not wait to learn the size. What lies behind the tiling is scratch in both
   * memories. */
  const int word = (int)sumac_lesser(thread, sizeof tile->tiling / 8 - 1);
  const uint64_t bits = sumac_read_bits(launch->tiling, word, 8);
  uint32_t ticket = 0;
  if (thread == 0) {
    if (draws && sumac_team_count() > 1)
      ticket = sumac_draw_ticket(launch->tickets, sumac_team_count());
    SUMAC_UNROLL
    for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
      tile->arrays[input] = (char *)launch->input[input];
    tile->arrays[SUMAC_MASK] = (char *)launch->mask;
    tile->arrays[SUMAC_OUT] = (char *)launch->out;
    tile->arrays[SUMAC_HEADS] = (char *)launch->heads;
    tile->long_count = 0;
    sumac_open_bulk_loads(&tile->bulk_loads);
  }
  if (word == thread)
    __builtin_memcpy((uint64_t *)&tile->tiling + word, &bits, sizeof bits);
  return (int)sumac_share_word(ticket);
}

/* The first warp has a lane for each axis, and then one for each port. */
SUMAC_INLINE void sumac_locate_tile(int64_t kept_tile, int64_t reduced_tile, int64_t begin,
                                    int64_t end) {
  struct sumac_tile *tile = sumac_tile();
  const int lane = sumac_thread_anew();
  if (lane < tile->tiling.rank) {
    const int64_t length = tile->tiling.axes[lane].length.value;
    const bool is_kept = lane < tile->tiling.kept;
    const int64_t number = is_kept ? kept_tile : reduced_tile;
    int64_t place = sumac_divide(number, SUMAC_VALUE(tile->tiling.axes[lane].by_nearer_tiles));
    if (lane + 1 < (is_kept ? tile->tiling.kept : tile->tiling.rank))
      place -= sumac_divide(number, SUMAC_VALUE(tile->tiling.axes[lane + 1].by_nearer_tiles)) *
               tile->tiling.axes[lane].tiles;
    const int64_t start = place * length;
    tile->starts[lane] = end < 0 ? start : begin;
    tile->extents[lane] = (int32_t)sumac_lesser(
        length, end < 0 ? tile->tiling.axes[lane].extent - start : end - begin);
  }
  sumac_warp_barrier(sumac_all_lanes());
  if (lane >= SUMAC_PORTS)
    return;
  int64_t first = tile->tiling.origin.at[lane];
  SUMAC_ROLLED
  for (int axis = 0; axis < tile->tiling.rank; axis++)
    first += tile->starts[axis] * tile->tiling.axes[axis].step.at[lane];
  tile->first.at[lane] = first;
  const int size = lane < SUMAC_TILE_PORTS ? tile->tiling.ports[lane].size : 0;
  if (size == 0)
    return;
  int low = 0;
  int bytes = size;
  SUMAC_ROLLED
  for (int i = 0; i < tile->tiling.ports[lane].inside; i++) {
    const int axis = tile->tiling.ports[lane].axes[i];
    const int reach = (tile->extents[axis] - 1) * tile->tiling.axes[axis].near[lane];
    low += reach < 0 ? reach : 0;
    bytes += reach < 0 ? -reach : reach;
  }
  const uintptr_t far = (uintptr_t)tile->arrays[lane] + (uintptr_t)(first * size);
  const int origin = sumac_team_address() + tile->tiling.ports[lane].near +
                     (int)(far & (uintptr_t)(tile->tiling.ports[lane].unit - 1));
  tile->runs[lane].far = (char *)(far + (uintptr_t)low);
  tile->runs[lane].near = origin + low;
  tile->runs[lane].bytes = bytes;
  tile->runs[lane].origin = origin;
  int misfits = (origin + low) | bytes;
  SUMAC_ROLLED
  for (int i = 0; i < tile->tiling.ports[lane].outside; i++)
    misfits |= tile->tiling.axes[tile->tiling.ports[lane].axes[tile->tiling.ports[lane].inside + i]]
                   .near[lane];
  tile->runs[lane].has_ends =
      tile->tiling.ports[lane].unit == SUMAC_VECTOR_BYTES && misfits % SUMAC_VECTOR_BYTES;
}
#endif

#endif
