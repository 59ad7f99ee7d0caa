/* Template: the sums of an integer type. They may be reordered, so compilers vectorise a plain
 * loop, and well if it has no more bits than the terms need. */

SUMAC_INLINE uint64_t T_(term)(enum term term, ELEMENT x, ELEMENT y) {
#if SUMAC_T_BITS <= 16
  uint32_t gap = (uint32_t)__builtin_abs(x - (reads_y(term) ? y : 0));
  uint32_t product = (uint32_t)x * (uint32_t)(term == TERM_SQUARE ? x : y);
  bool is_signed = SUMAC_T_IS(SUMAC_SIGNED) != 0;
  switch (term) {
  case TERM_X:
    return SUMAC_T_(widen)(x);
  case TERM_SIZE:
  case TERM_GAP:
    return gap;
  case TERM_SQUARED_GAP:
    return (uint32_t)(x - y) * (uint32_t)(x - y);
  default:
    return is_signed && term == TERM_PRODUCT ? (uint64_t)(int32_t)product : product;
  }
#else
  switch (term) {
  case TERM_X:
    return SUMAC_T_(widen)(x);
  case TERM_SIZE:
    return SUMAC_T_(size_of)(x);
  case TERM_GAP:
    return SUMAC_T_(distance)(x, y);
  case TERM_SQUARED_GAP:
    return SUMAC_T_(squared_distance)(x, y);
  default:
    return SUMAC_T_(widen)(x) * SUMAC_T_(widen)(term == TERM_SQUARE ? x : y);
  }
#endif
}

VECTOR_INLINE void T_(fold_sum)(const struct sumac_run *run, uint64_t *all, enum term term) {
  /* So many terms of 16 bits cannot overflow 32. */
  enum { BLOCK = 1 << 16 };
  bool narrow = SUMAC_T_BITS * (multiplies(term) ? 2 : 1) <= 16;
  bool is_signed = SUMAC_T_IS(SUMAC_SIGNED) && (term == TERM_X || term == TERM_PRODUCT);
  const ELEMENT *x = run->input[0];
  const ELEMENT *y = run->input[reads_y(term)];
  for (int64_t first = 0; first < run->count; first += BLOCK) {
    int64_t end = at_most(first + BLOCK, run->count);
    uint32_t narrow_sum = 0;
    uint64_t sum = 0;
    for (int64_t i = first; i < end; i++)
      if (narrow)
        narrow_sum += (uint32_t)T_(term)(term, x[i], y[i]);
      else
        sum += T_(term)(term, x[i], y[i]);
    *all += sum + (is_signed ? (uint64_t)(int32_t)narrow_sum : narrow_sum);
  }
}

DEFINE_FOLD(sum, fold_sum, TERM_X)
DEFINE_FOLD(asum, fold_sum, TERM_SIZE)
DEFINE_FOLD(sumsq, fold_sum, TERM_SQUARE)
DEFINE_FOLD(dot, fold_sum, TERM_PRODUCT)
DEFINE_FOLD(distance_l1, fold_sum, TERM_GAP)
DEFINE_FOLD(distance_sq, fold_sum, TERM_SQUARED_GAP)

VECTOR_KERNEL void T_(mean)(const struct sumac_run *run, void *all) {
  OP_(mean, parts) *parts = all;
  parts->count += run->count;
#if SUMAC_T_BITS < 64
  uint64_t sum = 0;
  T_(sum)(run, &sum);
  parts->sum += (double)(SUMAC_T_(wide))sum;
#else
  /* The halves add up without wrapping. A signed type is biased to be unsigned. */
  const ELEMENT *x = run->input[0];
  uint64_t bias = SUMAC_T_IS(SUMAC_SIGNED) ? SIGN_BIT : 0;
  uint64_t high = 0;
  uint64_t low = 0;
  for (int64_t i = 0; i < run->count; i++) {
    high += ((uint64_t)x[i] ^ bias) >> 32;
    low += (uint32_t)x[i];
  }
  high -= (bias >> 32) * (uint64_t)run->count;
  parts->sum += (double)(int64_t)high * 0x1p32 + (double)(int64_t)low;
#endif
}
