/* Several items a lane. A logical warp holds a tile of width * count items, each lane in an array
 * of `count`, a constant. Item i of a lane is this item of the tile:
 *   blocked   lane * count + i
 *   striped   i * width + lane
 * Use the macros at the end, which take arrays of any type. */
#ifndef SUMAC_DETAIL_OFFLOAD_WARP_ITEMS_H
#define SUMAC_DETAIL_OFFLOAD_WARP_ITEMS_H

#include <sumac/detail/offload/logical_warp.h>

/* A lane's array, and the tile in memory that goes with it. */
struct sumac_items {
  char *own, *tile;
  int count, size, alignment;
};

/* The conditional makes the compiler check that both point to one type. */
#define SUMAC_ITEMS_(items, count, tile)                                                           \
  ((struct sumac_items){(char *)(items), (char *)(tile), count,                                    \
                        (int)sizeof *(1 ? (items) : (tile)), (int)__alignof__(*(items))})

enum sumac_arrangement { SUMAC_BLOCKED, SUMAC_STRIPED };

/* A GPU copies byte by byte unless it is told the alignment. */
SUMAC_INLINE void sumac_copy_aligned(void *to, const void *from, int size, int alignment) {
  if (alignment >= 16)
    __builtin_memcpy(__builtin_assume_aligned(to, 16), __builtin_assume_aligned(from, 16),
                     (size_t)size);
  else if (alignment == 8)
    __builtin_memcpy(__builtin_assume_aligned(to, 8), __builtin_assume_aligned(from, 8),
                     (size_t)size);
  else if (alignment == 4)
    __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4),
                     (size_t)size);
  else if (alignment == 2)
    __builtin_memcpy(__builtin_assume_aligned(to, 2), __builtin_assume_aligned(from, 2),
                     (size_t)size);
  else
    __builtin_memcpy(to, from, (size_t)size);
}

/* Copies between the lane's item i and the tile's item at `position`. */
SUMAC_INLINE void sumac_move_item(struct sumac_items items, int i, int position, bool store) {
  char *own = items.own + i * items.size, *tile = items.tile + position * items.size;
  sumac_copy_aligned(store ? tile : own, store ? own : tile, items.size, items.alignment);
}

/* Moves a lane's blocked items 16 bytes at a time, if their size and address allow. */
SUMAC_INLINE bool sumac_move_vectors(struct sumac_items items, int lane, bool store) {
  typedef uint32_t vector __attribute__((vector_size(16), may_alias));
  const int bytes = items.count * items.size;
  if (bytes % 16 != 0 || (uintptr_t)items.tile % 16 != 0)
    return false;
  vector *tile = (vector *)__builtin_assume_aligned(items.tile + lane * bytes, 16);
  SUMAC_UNROLL
  for (int v = 0; v < bytes / 16; v++) {
    vector piece;
    if (store) {
      __builtin_memcpy(&piece, items.own + v * 16, 16);
      tile[v] = piece;
    } else {
      piece = tile[v];
      __builtin_memcpy(items.own + v * 16, &piece, 16);
    }
  }
  return true;
}

/* Loads or stores the tile's first `valid` items, and touches no others on either side. */
SUMAC_INLINE void sumac_move_items(struct sumac_items items, enum sumac_arrangement arrangement,
                                   bool store, int width, int valid) {
  const int lane = sumac_lane_id(width);
  if (arrangement == SUMAC_BLOCKED && (lane + 1) * items.count <= valid &&
      sumac_move_vectors(items, lane, store))
    return;
  SUMAC_UNROLL
  for (int i = 0; i < items.count; i++) {
    const int position = arrangement == SUMAC_BLOCKED ? lane * items.count + i : i * width + lane;
    if (position < valid)
      sumac_move_item(items, i, position, store);
  }
}

/* The second barrier lets the scratch be used again at once. */
SUMAC_INLINE void sumac_collect_items(struct sumac_items items, enum sumac_arrangement to,
                                      int width) {
  sumac_warp_barrier(sumac_warp_lanes(width));
  sumac_move_items(items, to, false, width, width * items.count);
  sumac_warp_barrier(sumac_warp_lanes(width));
}

SUMAC_INLINE void sumac_exchange_items(struct sumac_items items, enum sumac_arrangement from,
                                       enum sumac_arrangement to, int width) {
  sumac_move_items(items, from, true, width, width * items.count);
  sumac_collect_items(items, to, width);
}

SUMAC_INLINE void sumac_scatter_items(struct sumac_items items, const int *ranks,
                                      enum sumac_arrangement to, int width) {
  SUMAC_UNROLL
  for (int i = 0; i < items.count; i++)
    if (ranks[i] >= 0 && ranks[i] < width * items.count)
      sumac_move_item(items, i, ranks[i], true);
  sumac_collect_items(items, to, width);
}

/* `valid` counts the items of the tile at `from` or `to`. These four wait for no other lane. */
#define sumac_warp_load_blocked(items, count, from, width, valid)                                  \
  sumac_move_items(SUMAC_ITEMS_(items, count, from), SUMAC_BLOCKED, false, width, valid)
#define sumac_warp_load_striped(items, count, from, width, valid)                                  \
  sumac_move_items(SUMAC_ITEMS_(items, count, from), SUMAC_STRIPED, false, width, valid)
#define sumac_warp_store_blocked(items, count, to, width, valid)                                   \
  sumac_move_items(SUMAC_ITEMS_(items, count, to), SUMAC_BLOCKED, true, width, valid)
#define sumac_warp_store_striped(items, count, to, width, valid)                                   \
  sumac_move_items(SUMAC_ITEMS_(items, count, to), SUMAC_STRIPED, true, width, valid)

/* `scratch` is the logical warp's own width * count items of team memory. */
#define sumac_warp_blocked_to_striped(items, count, scratch, width)                                \
  sumac_exchange_items(SUMAC_ITEMS_(items, count, scratch), SUMAC_BLOCKED, SUMAC_STRIPED, width)
#define sumac_warp_striped_to_blocked(items, count, scratch, width)                                \
  sumac_exchange_items(SUMAC_ITEMS_(items, count, scratch), SUMAC_STRIPED, SUMAC_BLOCKED, width)

/* items[i] becomes item ranks[i] of the tile. A rank outside the tile drops its item, and a place
 * that no rank names gets garbage. */
#define sumac_warp_scatter_to_blocked(items, ranks, count, scratch, width)                         \
  sumac_scatter_items(SUMAC_ITEMS_(items, count, scratch), ranks, SUMAC_BLOCKED, width)
#define sumac_warp_scatter_to_striped(items, ranks, count, scratch, width)                         \
  sumac_scatter_items(SUMAC_ITEMS_(items, count, scratch), ranks, SUMAC_STRIPED, width)

#endif
