/* Template: the variance of an integer type. A wide one's is that of its differences from an
 * element. */

SUMAC_INLINE double T_(difference)(ELEMENT x, ELEMENT origin) {
#if SUMAC_ELEMENT_BITS < 32
  return x - origin;
#else
  /* Few ISAs convert 64 bits. Each half becomes the low bits of a double whose exponent is fixed;
   * their differences are exact, so the sum is rounded once. */
  const uint64_t bias = SUMAC_ELEMENT_IS(SUMAC_SIGNED) ? SIGN_BIT : 0;
  union {
    uint64_t bits;
    double value;
  } high[2], low[2];
  UNROLLED
  for (int k = 0; k < 2; k++) {
    uint64_t biased = (SUMAC_ELEMENT(magnitude))(k ? origin : x) ^ bias;
    high[k].bits = biased >> 32 | 0x453ULL << 52;
    low[k].bits = (uint32_t)biased | 0x433ULL << 52;
  }
  double lows = low[0].value - low[1].value;
  return SUMAC_ELEMENT_BITS == 32 ? lows : (high[0].value - high[1].value) + lows;
#endif
}

#if SUMAC_ELEMENT_BITS <= 16
/* The sums of a block are exact, and so is their difference. */
VECTOR_KERNEL void T_(variance)(const struct sumac_run *run, void *all) {
  enum { BLOCK = 1 << 14 };
  OP_(variance, parts) *spread = all;
  for (int64_t first = 0; first < run->count; first += BLOCK) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    const int64_t n = at_most(BLOCK, run->count - first);
    int32_t sum = 0;
    /* The squares modulo 2^32, and what those of 16 bits have beyond 2^16. */
    uint32_t wrapped = 0, high = 0;
    SUMAC_COLUMN_LOOP
    for (int64_t i = 0; i < n; i++) {
      const uint32_t square = (uint32_t)x[i] * (uint32_t)x[i];
      sum += x[i];
      wrapped += square;
      high += SUMAC_ELEMENT_BITS == 8 ? 0 : square >> 16;
    }
    const int64_t squares = ((int64_t)high << 16) + (wrapped - (high << 16));
    const double count = (double)n;
    const sumac_moments moments = {count, (double)(sum - n * x[0]) / count,
                                   (double)(n * squares - (int64_t)sum * sum) / count};
    *spread = OP_(variance, combine)(*spread, (OP_(variance, parts)){x[0], moments});
  }
}
#else
VECTOR_KERNEL void T_(variance)(const struct sumac_run *run, void *all) {
  OP_(variance, parts) *spread = all;
  _Alignas(VECTOR_BYTES) double differences[STAGE];
  for (int64_t first = 0; first < run->count; first += STAGE) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    struct sumac_run stage = stage_of(run, first);
    for (int64_t i = 0; i < stage.count; i++)
      differences[i] = T_(difference)(x[i], x[0]);
    stage.input[0] = differences;
    sumac_variance_f64_parts part = sumac_variance_f64_identity();
    variance_f64(&stage, &part);
    part.moments.offset += part.origin;
    *spread = OP_(variance, combine)(*spread, (OP_(variance, parts)){x[0], part.moments});
  }
}
#endif
