/* Template: running locations and ranges down columns, which compilers do not vectorise. */

/* A result has the layout of an accumulator, and either is two words. So the compiler can choose
 * between whole vectors of them. */
VECTOR_INLINE void T_(advance_location)(any_word *found, any_word *result, ELEMENT x,
                                        uint64_t index, bool keeps, bool exclusive, enum term term,
                                        enum ends end) {
#if SUMAC_ELEMENT_BITS == 64
  typedef uint64_t value_bits;
#else
  typedef uint32_t value_bits;
#endif
  union {
    SUMAC_ELEMENT(value) value;
    value_bits bits;
  } own = {term == TERM_SIZE ? (SUMAC_ELEMENT(value))SUMAC_ELEMENT(size_of)(x)
                             : SUMAC_ELEMENT(load)(x)},
    best = {.bits = (value_bits)found[1]};
  const uint64_t before[] = {found[0], best.bits};
  const int is_as_good = T_(is_as_good)(own.value, best.value, term, end);
  const int is_tie = T_(is_as_good)(best.value, own.value, term, end);
  const uint64_t wins = -(uint64_t)(keeps & is_as_good & (!is_tie | (index < before[0])));
  const uint64_t changes[] = {(before[0] ^ index) & wins, (before[1] ^ own.bits) & wins};
  for (int word = 0; word < 2; word++) {
    found[word] = before[word] ^ changes[word];
    result[word] = before[word] ^ (changes[word] & ((uint64_t)exclusive - 1));
  }
}

VECTOR_INLINE void T_(scan_locations)(const struct sumac_run *run, const struct sumac_rows *rows,
                                      const uint8_t *mask, bool exclusive, any_word *restrict all,
                                      any_word *restrict results, enum term term, enum ends end,
                                      int builtin) {
  /* With a few columns, a branch that is seldom taken costs less. */
  if (run->count < 8) {
    GENERIC(builtin)->scan_columns(run, rows, mask, exclusive, all, results);
    return;
  }
  const struct sumac_cursor step = rows->step;
  const int64_t width = run->count;
  for (int64_t row = 0; row < rows->count; row++) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + row * step.at[SUMAC_X];
    /* Without a mask, any bytes will do. */
    const uint8_t *keep = mask ? mask + row * step.at[SUMAC_MASK] : (const uint8_t *)x;
    const uint8_t keeps_all = !mask;
    const int64_t index = run->index + row * step.at[SUMAC_INDEX];
    any_word *out = results + 2 * row * step.at[SUMAC_OUT];
    SUMAC_COLUMN_LOOP
    for (int64_t c = 0; c < width; c++)
      T_(advance_location)(all + 2 * c, out + 2 * c, x[c], (uint64_t)index, keep[c] | keeps_all,
                           exclusive, term, end);
  }
}

#define DEFINE_LOCATION_SCAN(name, builtin, term, end)                                             \
  VECTOR_KERNEL void T_(scan_##name##_columns)(                                                    \
      const struct sumac_run *run, const struct sumac_rows *rows, const uint8_t *mask,             \
      bool exclusive, void *restrict all, void *restrict results) {                                \
    T_(scan_locations)(run, rows, mask, exclusive, all, results, term, end,                        \
                       SUMAC_BUILTIN_##builtin);                                                   \
  }
DEFINE_LOCATION_SCAN(argmin, ARGMIN, TERM_X, LOW_END)
DEFINE_LOCATION_SCAN(argmax, ARGMAX, TERM_X, HIGH_END)
DEFINE_LOCATION_SCAN(argabsmax, ARGABSMAX, TERM_SIZE, HIGH_END)
#undef DEFINE_LOCATION_SCAN

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#define BY_TURNS(lane, first) ((lane) % 2 * LANES + (lane) / 2 + (first))

/* Minima and maxima take lanes by turns, and a maximum is the negated minimum of the negated
 * elements. The generic kernel takes the last few columns. */
VECTOR_KERNEL void T_(scan_minmax_columns)(const struct sumac_run *run,
                                           const struct sumac_rows *rows, const uint8_t *mask,
                                           bool exclusive, void *accumulators, void *results) {
  const BITS signs = (BITS)upper_halves(sizeof(ELEMENT)) & SIGN_BIT;
  const int64_t whole = run->count - run->count % LANES;
  ELEMENT *all = accumulators;
  for (int64_t row = 0; row < rows->count; row++) {
    const ELEMENT *x = (const ELEMENT *)run->input[0] + row * rows->step.at[SUMAC_X];
    ELEMENT *out = (ELEMENT *)results + 2 * row * rows->step.at[SUMAC_OUT];
    SUMAC_ROLLED
    for (int64_t c = 0; c < whole; c += LANES) {
      const VECTOR v = T_(load)(x + c), none = T_(spread)(SUMAC_ELEMENT(highest)());
      const vector_u64 dropped =
          mask ? T_(dropped_at)(mask + row * rows->step.at[SUMAC_MASK] + c) : (vector_u64){0};
      const VECTOR low = (VECTOR)choose(dropped, (vector_u64)none, (vector_u64)v);
      const VECTOR high = (VECTOR)choose(dropped, (vector_u64)none, (vector_u64)-v);
      const VECTOR both[] = {__builtin_shufflevector(low, high, EACH_LANE(BY_TURNS, 0)),
                             __builtin_shufflevector(low, high, EACH_LANE(BY_TURNS, LANES / 2))};
      UNROLLED
      for (int half = 0; half < 2; half++) {
        const int64_t at = 2 * c + half * LANES;
        const VECTOR before = T_(load)(all + at);
        const VECTOR after =
            (VECTOR)(signs ^ (BITS)T_(minima)((VECTOR)((BITS)before ^ signs), both[half]));
        const VECTOR shown = exclusive ? before : after;
        memcpy(all + at, &after, sizeof after);
        memcpy(out + at, &shown, sizeof shown);
      }
    }
  }
  const struct sumac_run rest = {{(const ELEMENT *)run->input[0] + whole},
                                 .count = run->count - whole};
  if (rest.count > 0)
    GENERIC(SUMAC_BUILTIN_MINMAX)
        ->scan_columns(&rest, rows, mask ? mask + whole : NULL, exclusive, all + 2 * whole,
                       (ELEMENT *)results + 2 * whole);
}
#undef BY_TURNS
#endif
