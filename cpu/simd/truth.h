/* Template: count, any and all. */

/* Of the first n elements, which are COUNTED_BYTES at most. */
VECTOR_KERNEL int64_t T_(nonzeros)(const ELEMENT *x, int64_t n) {
  uint64_t signs =
      SUMAC_ELEMENT_IS(SUMAC_INTEGER) ? 0 : UINT64_MAX / (SIGN_BIT * 2ULL - 1) * SIGN_BIT;
  int64_t i = n - n % LANES;
  int64_t count = i - count_zeros((const char *)x, i * (int)sizeof *x, sizeof *x, ~signs);
  SUMAC_ROLLED
  for (; i < n; i++)
    count += SUMAC_ELEMENT(is_nonzero)(x[i]);
  return count;
}

VECTOR_KERNEL void T_(count)(const struct sumac_run *run, void *all) {
  enum { BLOCK = COUNTED_BYTES / sizeof(ELEMENT) };
  const ELEMENT *x = run->input[0];
  for (int64_t i = 0; i < run->count; i += BLOCK)
    *(OP_(count, accumulator) *)all += T_(nonzeros)(x + i, at_most(BLOCK, run->count - i));
}

/* Stops reading once the answer is `decided`. */
VECTOR_INLINE void T_(decide)(const struct sumac_run *run, OP_(any, accumulator) * answer,
                              bool decided) {
  enum { BLOCK = COUNTED_BYTES / sizeof(ELEMENT) };
  const ELEMENT *x = run->input[0];
  for (int64_t i = 0; i < run->count && *answer != decided; i += BLOCK) {
    int64_t n = at_most(BLOCK, run->count - i);
    *answer = T_(nonzeros)(x + i, n) >= (decided ? 1 : n);
  }
}

DEFINE_FOLD(any, decide, true)
DEFINE_FOLD(all, decide, false)
