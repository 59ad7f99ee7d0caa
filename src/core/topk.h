/* The order that top-k and bottom-k follow. */
#pragma once

#include <sumac/detail/plan.h>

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

struct sumac_top_k {
  struct sumac_key_order order;
  uint64_t identity; /* the bits of a slot without an element */
};
