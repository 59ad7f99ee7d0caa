/* The vector loops of quantiles. Keys have 32 bits unless the elements have 64. */
#pragma once

#include "src/core/key_search.h"
#include <sumac/detail/descriptor.h>

enum {
  SUMAC_NETWORK_ROW_BYTES = 128, /* a key of each of the lines that are sorted side by side */
  SUMAC_RANKING_SLACK = 128,
  SUMAC_COUNTED_BYTES = 4096, /* of the keys that are counted at once */
  /* Counting takes room for so many such blocks: one, and another for each halving of the windows.
   */
  SUMAC_COUNTING_BLOCKS = 9
};
_Static_assert(1 << (SUMAC_COUNTING_BLOCKS - 1) >= SUMAC_MOST_TARGETS, "any windows can be halved");

/* Elements that have no rank. Their keys are above all others. */
struct sumac_unranked {
  int32_t nans, masked;
};

/* Ranks that rise, and where their keys go. */
struct sumac_wanted {
  const int32_t *ranks;
  uint64_t *keys;
  int count;
};

/* A round of one line's search. Several threads may add to the list, but not to the census. */
struct sumac_counting {
  struct sumac_search *search;
  struct sumac_census *census;
  void *list;
  uint32_t list_room;
};

struct sumac_key_loops {
  /* `mask` is NULL, or has a byte for each element. */
  struct sumac_unranked (*make_keys)(const struct sumac_question *question, void *keys,
                                     const void *elements, const uint8_t *mask, int count);
  /* Sorts each column of so many rows. */
  void (*sort_columns)(void *rows, int count);
  /* It spoils the keys, and as many at `spare`. It reads SUMAC_RANKING_SLACK bytes past either. */
  void (*find_ranks)(void *keys, void *spare, int count, struct sumac_wanted wanted);
  /* It spoils the keys, which are in the first of SUMAC_COUNTING_BLOCKS. */
  void (*count)(const struct sumac_counting *counting, void *keys, int count);
};

const struct sumac_key_loops *sumac_key_loops(enum sumac_isa isa,
                                              const struct sumac_question *question);
