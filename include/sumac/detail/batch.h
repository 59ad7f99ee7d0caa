/* A batch: the few elements that one thread holds at once. */
#ifndef SUMAC_DETAIL_BATCH_H
#define SUMAC_DETAIL_BATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <sumac/detail/names.h>

enum { SUMAC_MAX_BATCH = 16 };

/* The elements come in runs of `run` consecutive indices that start `stride` apart, so indices
 * rise through a batch. `count` and `run` are constants wherever a batch is used. */
struct sumac_batch {
  int count;
  uint32_t kept; /* a bit for each element that is real and counts */
  int run;
  int64_t index, stride;
};

SUMAC_INLINE uint32_t sumac_first_bits(int count) { return (1U << count) - 1; }

SUMAC_INLINE bool sumac_batch_keeps(struct sumac_batch batch, int k) { return batch.kept >> k & 1; }

SUMAC_INLINE int64_t sumac_batch_index(struct sumac_batch batch, int k) {
  return batch.index + (unsigned)k / (unsigned)batch.run * batch.stride +
         (unsigned)k % (unsigned)batch.run;
}

#endif
