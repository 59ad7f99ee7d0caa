#include "cpu/segments/batch.h"

/* It has no test for each segment, so that it vectorises. Gives the lengths, ORed together. */
SUMAC_INLINE int64_t list_all(struct sumac_offsets offsets, int64_t first, int64_t count,
                              struct sumac_segment_batch *restrict batch) {
  const int64_t begin = sumac_offset(offsets, first);
  int64_t any = 0;
  for (int64_t s = 0; s <= count; s++)
    batch->bounds[s] = sumac_offset(offsets, first + s) - begin;
  for (int64_t s = 0; s < count; s++) {
    const int64_t length = sumac_offset(offsets, first + s + 1) - sumac_offset(offsets, first + s);
    batch->lengths[s] = (uint8_t)length;
    any |= length;
  }
  return any;
}

void sumac_list_segments(struct sumac_offsets offsets, int64_t first, int64_t most, int64_t longest,
                         int64_t capacity, struct sumac_segment_batch *batch) {
  const int64_t begin = sumac_offset(offsets, first);
  batch->count = batch->bounds[0] = 0;
  if (sumac_offset(offsets, first + 1) - begin > longest)
    return;
  const int64_t count =
      sumac_offset(offsets, first + most) - begin <= capacity
          ? most
          : sumac_find_segment(offsets, first, first + most, begin + capacity, 0) - first;
  /* Checked offsets are not negative. */
  const int64_t any =
      sumac_integer_bytes(offsets.type) == 4
          ? list_all((struct sumac_offsets){offsets.data, SUMAC_U32}, first, count, batch)
          : list_all((struct sumac_offsets){offsets.data, SUMAC_I64}, first, count, batch);
  batch->are_short = any <= UINT8_MAX;
  batch->count = any <= longest ? count : 0;
  while (batch->count < count &&
         batch->bounds[batch->count + 1] - batch->bounds[batch->count] <= longest)
    batch->count++;
}
