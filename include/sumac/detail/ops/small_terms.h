/* Template: NAME_absorb() for a sum of integers whose terms are so small that a batch cannot
 * overflow 32 bits. Those take half the lanes of 64, and a GPU adds them at twice the rate. */
#define SUMAC_OP_BATCH
SUMAC_INLINE uint64_t SUMAC_OPERATOR(absorb)(uint64_t before, const SUMAC_ELEMENT_TYPE *x,
                                             struct sumac_batch batch) {
  int32_t part = 0;
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
#ifdef SUMAC_OP_INPUTS
    const uint64_t term = SUMAC_OPERATOR(lift)(x[2 * k], x[2 * k + 1], 0);
#else
    const uint64_t term = SUMAC_OPERATOR(lift)(x[k], 0);
#endif
    part += sumac_batch_keeps(batch, k) ? (int32_t)term : 0;
  }
  return before + (uint64_t)part;
}
