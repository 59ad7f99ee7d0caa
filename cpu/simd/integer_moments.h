/* Template: the variance of an integer type, as that of its differences from an element. */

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
