/* What an executor is asked to do for top-k and bottom-k, and the order that both follow. */
#ifndef SUMAC_CORE_TOPK_H
#define SUMAC_CORE_TOPK_H

#include "src/core/task.h"

/* How the bits of an element become an unsigned key. The greater key wins and equal keys tie, in
 * either direction. Elements are moved to the top of the word first, so one order serves keys of 64
 * bits and, through its upper halves, of 32. */
struct sumac_key_order {
  uint64_t flip;     /* the bits to invert last */
  uint64_t infinity; /* 0 for integers */
  uint64_t nan;      /* the key of any NaN; 0, which no other float has, leaves it out */
  int64_t size;      /* of an element */
};

/* Negating a negative float's bits puts it below the positive ones, and -0 onto +0. */
SUMAC_INLINE uint32_t sumac_key32(const struct sumac_key_order *order, uint32_t bits, int size,
                                  bool is_float) {
  const uint32_t top = bits << (32 - 8 * size), flip = (uint32_t)(order->flip >> 32);
  if (!is_float)
    return top ^ flip;
  const uint32_t nan = (uint32_t)(order->nan >> 32);
  const uint32_t key = ((int32_t)top < 0 ? -top : top ^ UINT32_C(1) << 31) ^ flip;
  return (int32_t)(top & INT32_MAX) > (int32_t)(order->infinity >> 32) ? nan : key;
}

SUMAC_INLINE uint64_t sumac_key64(const struct sumac_key_order *order, uint64_t bits, int size,
                                  bool is_float) {
  const uint64_t top = bits << (64 - 8 * size), nan = order->nan;
  if (!is_float)
    return top ^ order->flip;
  const uint64_t key = ((int64_t)top < 0 ? -top : top ^ UINT64_C(1) << 63) ^ order->flip;
  return (int64_t)(top & INT64_MAX) > (int64_t)order->infinity ? nan : key;
}

/* The bits of element `at` of an array of 1, 2, 4 or 8 bytes an element. */
SUMAC_INLINE uint64_t sumac_read_bits(const void *array, int64_t at, int size) {
  typedef uint16_t any16 __attribute__((may_alias));
  typedef uint32_t any32 __attribute__((may_alias));
  typedef uint64_t any64 __attribute__((may_alias));
  return size == 1   ? ((const uint8_t *)array)[at]
         : size == 2 ? ((const any16 *)array)[at]
         : size == 4 ? ((const any32 *)array)[at]
                     : ((const any64 *)array)[at];
}

/* Each kept point of the plan is a line of at least k >= 1 elements. Its values go along the port
 * SUMAC_OUT and its indices along SUMAC_TOPK_INDICES. Masks keep their own type. */
enum { SUMAC_TOPK_INDICES = SUMAC_TOTAL };

struct sumac_topk_task {
  struct sumac_array x, mask, values, indices;
  struct sumac_key_order order;
  uint64_t identity; /* the bits of a slot without an element */
  int64_t k;
  int64_t value_step, index_step; /* from one slot to the next */
  struct sumac_plan plan;
};

#endif
