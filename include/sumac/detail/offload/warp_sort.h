/* A stable merge sort of a logical warp's blocked items. Use the macros at the end. */
#ifndef SUMAC_DETAIL_OFFLOAD_WARP_SORT_H
#define SUMAC_DETAIL_OFFLOAD_WARP_SORT_H

#include <sumac/detail/ieee.h>
#include <sumac/detail/offload/warp_items.h>

/* Whether the key at `a` goes strictly before that at `b`. Name a function, so that it inlines. */
typedef bool sumac_order(const void *a, const void *b);

/* sumac_ascending_T and sumac_descending_T. NaN ranks above +inf, and -0 ties with +0. */
#define SUMAC_ORDERS_(suffix, type, precedes)                                                      \
  static inline                                                                                    \
      __attribute__((unused)) bool sumac_ascending_##suffix(const void *a, const void *b) {        \
    const type x = *(const type *)a, y = *(const type *)b;                                         \
    return precedes;                                                                               \
  }                                                                                                \
  static inline                                                                                    \
      __attribute__((unused)) bool sumac_descending_##suffix(const void *a, const void *b) {       \
    return sumac_ascending_##suffix(b, a);                                                         \
  }
SUMAC_IEEE_BEGIN
SUMAC_ORDERS_(i32, int32_t, x < y)
SUMAC_ORDERS_(i64, int64_t, x < y)
SUMAC_ORDERS_(u32, uint32_t, x < y)
SUMAC_ORDERS_(u64, uint64_t, x < y)
SUMAC_ORDERS_(f32, float, !(x >= y) && !sumac_isnanf(x))
SUMAC_ORDERS_(f64, double, !(x >= y) && !sumac_isnan(x))
SUMAC_IEEE_END
#undef SUMAC_ORDERS_

/* Unless it knows that `before` keeps no address, Clang moves a lane's keys to the device's heap.
 */
#if SUMAC_ON_GPU
typedef bool sumac_noescape_order(__attribute__((noescape)) const void *a,
                                  __attribute__((noescape)) const void *b);
#else
typedef sumac_order sumac_noescape_order;
#endif

SUMAC_INLINE int sumac_at_most(int x, int limit) { return x < limit ? x : limit; }

SUMAC_INLINE void sumac_swap_with_next(struct sumac_items items, int i) {
  const int piece = sumac_at_most(items.alignment, 8);
  char *first = items.own + i * items.size, *second = first + items.size;
  SUMAC_UNROLL
  for (int at = 0; at < items.size; at += piece) {
    uint64_t kept;
    sumac_copy_aligned(&kept, first + at, piece, piece);
    sumac_copy_aligned(first + at, second + at, piece, piece);
    sumac_copy_aligned(second + at, &kept, piece, piece);
  }
}

/* Odd-even transposition: stable, and its indices are constants. */
SUMAC_INLINE void sumac_sort_own_items(struct sumac_items keys, struct sumac_items values,
                                       sumac_noescape_order *before, int valid) {
  SUMAC_UNROLL
  for (int round = 0; round < keys.count; round++) {
    SUMAC_UNROLL
    for (int i = 0; i < keys.count - 1; i++)
      if (i % 2 == round % 2 && i + 1 < valid &&
          before(keys.own + (i + 1) * keys.size, keys.own + i * keys.size)) {
        sumac_swap_with_next(keys, i);
        if (values.count)
          sumac_swap_with_next(values, i);
      }
  }
}

/* The tile has sorted runs [start, middle) and [middle, end). The lane takes its items of their
 * merge, from position `first` on, after a search for how many before it come from the left. */
SUMAC_INLINE void sumac_merge_items(struct sumac_items keys, struct sumac_items values,
                                    sumac_order *before, int start, int middle, int end,
                                    int first) {
  const int sum = middle + first; /* of the two runs' next positions */
  int left = sum - end > start ? sum - end : start;
  for (int limit = sumac_at_most(first, middle); left < limit;) {
    const int probe = (left + limit) >> 1;
    if (before(keys.tile + (sum - 1 - probe) * keys.size, keys.tile + probe * keys.size))
      limit = probe;
    else
      left = probe + 1;
  }
  SUMAC_UNROLL
  for (int i = 0; i < keys.count; i++)
    if (first + i < end) {
      const int right = sum + i - left;
      const bool from_right =
          left == middle ||
          (right < end && before(keys.tile + right * keys.size, keys.tile + left * keys.size));
      sumac_move_item(keys, i, from_right ? right : left, false);
      if (values.count)
        sumac_move_item(values, i, from_right ? right : left, false);
      left += !from_right;
    }
}

/* `values` has a count of 0 where there are none. */
SUMAC_INLINE void sumac_sort_items(struct sumac_items keys, struct sumac_items values,
                                   sumac_order *before, int width, int valid) {
  const int lane = sumac_lane_id(width), first = lane * keys.count;
  valid = sumac_at_most(valid, width * keys.count);
  sumac_sort_own_items(keys, values, (sumac_noescape_order *)before, valid - first);
  for (int lanes = 1; lanes < width; lanes *= 2) {
    sumac_move_items(keys, SUMAC_BLOCKED, true, width, valid);
    if (values.count)
      sumac_move_items(values, SUMAC_BLOCKED, true, width, valid);
    sumac_warp_barrier(sumac_warp_lanes(width));
    const int run = lanes * keys.count, start = (lane & -2 * lanes) * keys.count;
    if (first < valid)
      sumac_merge_items(keys, values, before, start, sumac_at_most(start + run, valid),
                        sumac_at_most(start + 2 * run, valid), first);
    sumac_warp_barrier(sumac_warp_lanes(width));
  }
}

/* Sorts the tile's first `valid` items; the others stay, and `before` never sees them. Each scratch
 * is the logical warp's own width * count items of team memory. */
#define sumac_warp_sort(keys, count, before, scratch, width, valid)                                \
  sumac_sort_items(SUMAC_ITEMS_(keys, count, scratch), (struct sumac_items){.own = NULL}, before,  \
                   width, valid)
#define sumac_warp_sort_pairs(keys, values, count, before, key_scratch, value_scratch, width,      \
                              valid)                                                               \
  sumac_sort_items(SUMAC_ITEMS_(keys, count, key_scratch),                                         \
                   SUMAC_ITEMS_(values, count, value_scratch), before, width, valid)

#endif
