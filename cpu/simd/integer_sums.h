/* Template: the sums of an integer type whose terms have 16 bits or fewer, and its mean. They may
 * be reordered, so compilers vectorise a plain loop. The generic kernels suit wider terms. */

#if SUMAC_ELEMENT_BITS <= 16
SUMAC_INLINE int32_t T_(term)(enum term term, ELEMENT x, ELEMENT y) {
  switch (term) {
  case TERM_X:
    return x;
  case TERM_NONZERO:
    return x != 0;
  case TERM_SIZE:
    return __builtin_abs((int32_t)x);
  case TERM_GAP:
    return __builtin_abs(x - y);
  case TERM_SQUARED_GAP:
    return (x - y) * (x - y);
  default:
    return x * (term == TERM_SQUARE ? x : y);
  }
}

VECTOR_INLINE void T_(fold_sum)(const struct sumac_run *run, uint64_t *all, enum term term) {
  /* So many terms cannot overflow 32 bits. */
  enum { BLOCK = 1 << 15 };
  const ELEMENT *x = run->input[0];
  const ELEMENT *y = run->input[reads_y(term)];
  for (int64_t first = 0; first < run->count; first += BLOCK) {
    int64_t end = at_most(first + BLOCK, run->count);
    int32_t sum = 0;
    for (int64_t i = first; i < end; i++)
      sum += T_(term)(term, x[i], y[i]);
    *all += (uint64_t)sum;
  }
}

DEFINE_FOLD(sum, fold_sum, TERM_X)
DEFINE_FOLD(asum, fold_sum, TERM_SIZE)
DEFINE_FOLD(distance_l1, fold_sum, TERM_GAP)
#endif
#if SUMAC_ELEMENT_BITS == 8
DEFINE_FOLD(sumsq, fold_sum, TERM_SQUARE)
DEFINE_FOLD(dot, fold_sum, TERM_PRODUCT)
DEFINE_FOLD(distance_sq, fold_sum, TERM_SQUARED_GAP)
#endif

VECTOR_KERNEL void T_(mean)(const struct sumac_run *run, void *all) {
  OP_(mean, parts) *parts = all;
  parts->count += run->count;
#if SUMAC_ELEMENT_BITS < 64
  uint64_t sum = 0;
#if SUMAC_ELEMENT_BITS == 32
  FOLD_GENERICALLY(SUMAC_BUILTIN_SUM)(run, &sum);
#else
  T_(sum)(run, &sum);
#endif
  parts->sum += (double)(SUMAC_ELEMENT(wide))sum;
#else
  /* The halves add up without wrapping. A signed type is biased to be unsigned. */
  const ELEMENT *x = run->input[0];
  uint64_t bias = SUMAC_ELEMENT_IS(SUMAC_SIGNED) ? SIGN_BIT : 0;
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
