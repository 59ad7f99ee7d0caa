/* Segments that follow each other, and are loaded as one block. */
#pragma once

#include "cpu/tuning.h"
#include "src/core/task.h"

struct sumac_segment_batch {
  int64_t count;
  int64_t bounds[SEGMENTS_BATCH + 1]; /* from the first one's start */
  bool are_short;                     /* so that `lengths` holds them */
  uint8_t lengths[SEGMENTS_BATCH];
};

/* As many segments from `first` on as there may be, if none is longer than `longest` and all have
 * `capacity` elements at most. */
void sumac_list_segments(struct sumac_offsets offsets, int64_t first, int64_t most, int64_t longest,
                         int64_t capacity, struct sumac_segment_batch *batch);

static inline int64_t sumac_longest_segment(const struct sumac_segment_batch *batch,
                                            int64_t count) {
  uint8_t longest = 0;
  for (int64_t s = 0; s < count; s++)
    longest = batch->lengths[s] > longest ? batch->lengths[s] : longest;
  return longest;
}
