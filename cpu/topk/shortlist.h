/* The best elements so far of one line, and a few more, in the line's order. A chunk adds those
 * that reach a floor, which is found by bisection, and only the last list is sorted. So the cost of
 * an element hardly depends on k. */
#pragma once

#include "cpu/topk/search.h"

enum { SUMAC_LONGEST_CHUNK = 4096, SUMAC_MOST_SLOTS = 2048 };

/* Its keys are signed, and have the elements' width or 16 bits. */
struct sumac_shortlist {
  int count;
  int64_t floor; /* once it has k entries, a key that k of them reach */
  void *keys;
  int32_t *places;
};

/* A list is pruned to this length when it would have more than twice as many. */
SUMAC_INLINE int sumac_shortlist_length(int k) { return k + k / 8 + 8; }

/* What a thread works in. Each array has room for the padding of its last vectors. */
enum { SUMAC_MOST_CANDIDATES = SUMAC_MOST_SLOTS * 19 / 8 + SUMAC_LONGEST_CHUNK };
struct sumac_shortlist_room {
  _Alignas(64) int64_t chunk[SUMAC_LONGEST_CHUNK + 64];
  int64_t keys[SUMAC_MOST_CANDIDATES];
  int32_t places[SUMAC_MOST_CANDIDATES];
  uint8_t flags[SUMAC_LONGEST_CHUNK + 64];
};

struct sumac_shortlist_kernels {
  /* Offers adjacent elements from place `first` on, where `mask` (bytes, or NULL) is not zero. An
   * empty list needs no floor. */
  void (*extend)(struct sumac_shortlist *list, int k, const struct sumac_key_run *chunk,
                 const uint8_t *mask, int first, struct sumac_shortlist_room *room);
  /* Makes the list's places those of its k best, in order, or -1. */
  void (*sort)(struct sumac_shortlist *list, int k, struct sumac_shortlist_room *room);
};

const struct sumac_shortlist_kernels *sumac_shortlist_kernels(enum sumac_isa isa, int size);
