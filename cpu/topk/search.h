/* The vector loops of top-k. Keys have 32 bits unless the elements have 64. */
#pragma once

#include "src/core/convert.h"
#include "src/core/topk.h"
#include <sumac/detail/descriptor.h>

enum { SUMAC_SIEVE_LENGTH = 32, SUMAC_LADDER_LINES = 16, SUMAC_LONGEST_LADDER_LINE = 1 << 15 };

/* The most that one slot of one line takes in a ladder. Only its kernels know the layout. */
enum { SUMAC_RUNG_BYTES = 16 };

/* `count` elements, `step` elements apart. */
struct sumac_key_run {
  const struct sumac_key_order *order;
  const void *x;
  int64_t step;
  int count;
};

struct sumac_key_search {
  /* The greatest key of adjacent elements where `mask` (bytes, or NULL) is not zero, or else 0. */
  uint64_t (*best)(const struct sumac_key_run *run, const uint8_t *mask);
  /* best[c] = the greatest key of the run that begins c elements further on, for c < columns. */
  void (*best_across)(const struct sumac_key_run *run, int columns, uint64_t *best);
  /* A bit for each of at most SUMAC_SIEVE_LENGTH elements whose key is at least `floor`. */
  uint32_t (*sieve)(const struct sumac_key_run *run, uint64_t floor);
  /* Inserts the elements from number `first` on of run->step lines, a multiple of
   * SUMAC_LADDER_LINES, into k rungs for each. The lines begin at the run and the elements after
   * it. `mask` is NULL, or has a byte for each element. */
  void (*climb)(const struct sumac_key_run *run, const uint8_t *mask, int first, int k,
                void *rungs);
  /* places[slot * lines + c] = where line c has the element of that slot; -1 if it has none. */
  void (*read_rungs)(const void *rungs, int lines, int k, int32_t *places);
};

enum { SUMAC_MAX_SEARCH_COLUMNS = 1024 };

const struct sumac_key_search *sumac_key_search(enum sumac_isa isa,
                                                const struct sumac_key_order *order);

SUMAC_INLINE uint64_t sumac_key_at(const struct sumac_key_order *order, const void *x, int64_t at) {
  const int size = (int)order->size;
  const uint64_t key = sumac_key64(order, sumac_read_bits(x, at, size), size, order->infinity);
  return size == 8 ? key : key >> 32;
}
