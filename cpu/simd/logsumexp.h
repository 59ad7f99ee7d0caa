/* Template: the log-sum-exp of f32 or f64. The compiler vectorises the operator's own exponential.
 * No mask comes here, since -inf takes the place of what one drops. */

/* A block's greatest term is left out of its sum. Equal infinities have no difference. */
VECTOR_KERNEL void T_(logsumexp)(const struct sumac_run *run, void *all) {
  _Alignas(64) ELEMENT terms[STAGE];
  for (int64_t first = 0; first < run->count; first += STAGE) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + first;
    const int64_t n = at_most(STAGE, run->count - first);
    OP_(argmax, accumulator) best = OP_(argmax, identity)();
    T_(argmax)(&(struct sumac_run){{x}, n, .index_step = 1}, &best);
    const ELEMENT max = best.value;
    if (n < LANES)
      x = memcpy(memset(terms + LANES, 0, VECTOR_BYTES), x, (size_t)n * sizeof *x);
    for (int64_t i = 0; i < n; i += LANES) {
      const int64_t at = n < LANES ? 0 : at_most(n - LANES, i);
      look_ahead(x + at + STAGE / 2, VECTOR_BYTES);
      const VECTOR some = T_(load)(x + at);
      const VECTOR gaps = (VECTOR)((BITS)(some - max) & (BITS)(some != max));
      SUMAC_COLUMN_LOOP
      for (int lane = 0; lane < LANES; lane++)
        terms[at + lane] = T_(sumac_exp)(((const ELEMENT *)&gaps)[lane]);
    }
    terms[best.index] = 0;
    sumac_exponentials part = {max, 0};
    T_(sum)(&(struct sumac_run){{terms}, .count = n}, &part.rest);
    *(sumac_exponentials *)all = sumac_join_exponentials(*(sumac_exponentials *)all, part);
  }
}

VECTOR_INLINE void T_(append_exponentials)(const ELEMENT *x, int64_t pitch, int64_t height,
                                           int64_t width, enum sumac_fetch fetch,
                                           sumac_exponentials *restrict all) {
  ELEMENT max[EXPONENTIALS_WIDTH], rest[EXPONENTIALS_WIDTH], ties[EXPONENTIALS_WIDTH];
  for (int64_t c = 0; c < width; c++) {
    max[c] = x[c];
    rest[c] = 0;
    ties[c] = -1;
  }
  for (int64_t row = 1; row < height; row++) {
    SUMAC_COLUMN_LOOP
    for (int64_t c = 0; c < width; c++)
      max[c] = x[row * pitch + c] > max[c] ? x[row * pitch + c] : max[c];
  }
  for (int64_t row = 0; row < height; row++) {
    for (int64_t c = 0; c < width; c += 64 / sizeof *x)
      ask_below(fetch, x + row * pitch + c, EXPONENTIALS_WIDTH * sizeof *x, 1);
    SUMAC_COLUMN_LOOP
    for (int64_t c = 0; c < width; c++) {
      const ELEMENT element = x[row * pitch + c], term = T_(sumac_exp)(element - max[c]);
      rest[c] += element == max[c] ? 0 : term;
      ties[c] += element == max[c] ? 1 : 0;
    }
  }
  SUMAC_COLUMN_LOOP
  for (int64_t c = 0; c < width; c++)
    all[c] = sumac_join_exponentials(all[c], (sumac_exponentials){max[c], rest[c] + ties[c]});
}

VECTOR_KERNEL void T_(logsumexp_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                                         const uint8_t *mask, const int64_t *column_index,
                                         void *all) {
  enum { DEPTH = 32 };
  (void)mask, (void)column_index;
  const int64_t pitch = rows->step.at[SUMAC_X];
  for (int64_t top = 0; top < rows->count; top += DEPTH)
    for (int64_t first = 0; first < run->count; first += EXPONENTIALS_WIDTH)
      T_(append_exponentials)((const ELEMENT *)run->input[0] + top * pitch + first, pitch,
                              at_most(DEPTH, rows->count - top),
                              at_most(EXPONENTIALS_WIDTH, run->count - first), run->fetch,
                              (sumac_exponentials *)all + first);
}

/* Only the running maxima and the last multiply-add wait for the element before. */
VECTOR_KERNEL void T_(logsumexp_prefixes)(const struct sumac_run *run, const uint8_t *mask,
                                          void *restrict prefixes) {
  (void)mask;
  const ELEMENT *x = run->input[0];
  sumac_exponentials *all = prefixes;
  double max = all[0].max = -__builtin_inf(), rest = all[0].rest = 0;
  for (int64_t i = 0; i < run->count; i++) {
    all[i + 1].rest = x[i] == max ? 0 : -__builtin_fabs(x[i] - max);
    all[i + 1].max = max = x[i] > max ? x[i] : max;
  }
  SUMAC_COLUMN_LOOP
  for (int64_t i = 1; i <= run->count; i++)
    all[i] = (sumac_exponentials){all[i].max, sumac_exp_f64(all[i].rest)};
  for (int64_t i = 1; i <= run->count; i++)
    all[i].rest = rest =
        all[i].max > all[i - 1].max ? (1 + rest) * all[i].rest : rest + all[i].rest;
}
