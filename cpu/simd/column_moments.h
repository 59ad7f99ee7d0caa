/* Template: the means, variances, ranges and statistics down columns; part of columns.h. */

/* A band's sums of bytes fit 32 bits. */
#if SUMAC_ELEMENT_BITS == 8
typedef int32_t T_(deviation);
#else
typedef double T_(deviation);
#endif

/* Deviations are from an element of the band, so they cancel by no more than its depth. */
typedef struct {
  T_(deviation) sums[MOMENT_STRIP], squares[MOMENT_STRIP];
  ELEMENT origins[MOMENT_STRIP], minima[MOMENT_STRIP], maxima[MOMENT_STRIP];
  uint8_t counts[MOMENT_STRIP];
} T_(strip);

SUMAC_INLINE T_(deviation) T_(deviation_of)(ELEMENT x, ELEMENT origin) {
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) || SUMAC_ELEMENT_BITS == 8
  return (T_(deviation))x - origin;
#else
  return T_(difference)(x, origin);
#endif
}

/* Each column starts from an element that counts, which then stands in for those that do not. A
 * mean starts from zero, and bounds from their identities. */
VECTOR_INLINE void T_(begin_strip)(T_(strip) *restrict strip, const struct sumac_run *band,
                                   const struct sumac_rows *rows, const uint8_t *mask,
                                   int builtin) {
  const ELEMENT *x = band->input[0];
  const int64_t width = band->count;
  const size_t bytes = (size_t)width * sizeof *x;
  const bool counts = mask && builtin != SUMAC_BUILTIN_MINMAX;
  const bool has_origins = builtin == SUMAC_BUILTIN_VARIANCE || builtin == SUMAC_BUILTIN_STATISTICS;
  memset(strip->counts, counts ? 0 : (int)rows->count, (size_t)width);
  if (has_origins)
    memcpy(strip->origins, x, bytes);
  for (int64_t row = 0; counts && row < rows->count; row++) {
    const ELEMENT *elements = x + row * rows->step.at[SUMAC_X];
    const uint8_t *keep = mask + row * rows->step.at[SUMAC_MASK];
    SUMAC_COLUMN_LOOP
    for (int64_t c = 0; c < width; c++) {
      if (has_origins) {
        const ELEMENT element = elements[c];
        const ELEMENT origin = strip->origins[c];
        strip->origins[c] = keep[c] ? element : origin;
      }
      strip->counts[c] += keep[c] != 0;
    }
  }
  if (builtin != SUMAC_BUILTIN_MINMAX) {
    memset(strip->sums, 0, (size_t)width * sizeof *strip->sums);
    memset(strip->squares, 0, (size_t)width * sizeof *strip->squares);
  }
  const bool has_bounds = builtin == SUMAC_BUILTIN_MINMAX || builtin == SUMAC_BUILTIN_STATISTICS;
  for (int64_t c = 0; has_bounds && c < width; c++) {
    strip->minima[c] = (ELEMENT)SUMAC_ELEMENT(highest)();
    strip->maxima[c] = (ELEMENT)SUMAC_ELEMENT(lowest)();
  }
}

VECTOR_INLINE VECTOR T_(kept_or)(VECTOR elements, const uint8_t *mask, ELEMENT other) {
  return (VECTOR)choose(T_(dropped_at)(mask), (vector_u64)T_(spread)(other), (vector_u64)elements);
}

/* The last vector overlaps the one before, which does bounds no harm. */
VECTOR_INLINE void T_(bound_rows)(T_(strip) *restrict strip, const ELEMENT *x, int64_t width,
                                  const struct sumac_rows *rows, const uint8_t *mask,
                                  bool is_masked, int depth) {
  const int64_t pitch = rows->step.at[SUMAC_X];
  const int64_t mask_pitch = rows->step.at[SUMAC_MASK];
  SUMAC_ROLLED
  for (int64_t next = 0; next < width; next += LANES) {
    const int64_t c = at_most(width - LANES, next);
    VECTOR least = T_(load)(strip->minima + c), greatest = T_(load)(strip->maxima + c);
    UNROLLED
    for (int k = 0; k < depth; k++) {
      const VECTOR v = T_(load)(x + k * pitch + c);
      least = T_(minima)(least, is_masked ? T_(kept_or)(v, mask + k * mask_pitch + c,
                                                        (ELEMENT)SUMAC_ELEMENT(highest)())
                                          : v);
      greatest = T_(maxima)(greatest, is_masked ? T_(kept_or)(v, mask + k * mask_pitch + c,
                                                              (ELEMENT)SUMAC_ELEMENT(lowest)())
                                                : v);
    }
    memcpy(strip->minima + c, &least, sizeof least);
    memcpy(strip->maxima + c, &greatest, sizeof greatest);
  }
}

/* `depth` and `is_masked` are constants. The two loops have lanes of different widths. */
VECTOR_INLINE void T_(add_rows)(T_(strip) *restrict strip, const ELEMENT *x, int64_t width,
                                const struct sumac_rows *rows, const uint8_t *mask, bool is_masked,
                                int depth, int builtin) {
  const int64_t pitch = rows->step.at[SUMAC_X];
  const int64_t mask_pitch = rows->step.at[SUMAC_MASK];
  const bool has_bounds = builtin == SUMAC_BUILTIN_MINMAX || builtin == SUMAC_BUILTIN_STATISTICS;
  SUMAC_COLUMN_LOOP
  for (int64_t c = 0; builtin != SUMAC_BUILTIN_MINMAX && c < width; c++) {
    const ELEMENT origin = builtin == SUMAC_BUILTIN_MEAN ? 0 : strip->origins[c];
    T_(deviation) sum = strip->sums[c];
    T_(deviation) square = strip->squares[c];
    UNROLLED
    for (int k = 0; k < depth; k++) {
      const ELEMENT element = x[k * pitch + c];
      const T_(deviation) deviation =
          T_(deviation_of)(!is_masked || mask[k * mask_pitch + c] ? element : origin, origin);
      sum += deviation;
      square += deviation * deviation;
    }
    strip->sums[c] = sum;
    if (builtin != SUMAC_BUILTIN_MEAN)
      strip->squares[c] = square;
  }
  if (has_bounds)
    T_(bound_rows)(strip, x, width, rows, mask, is_masked, depth);
}

VECTOR_INLINE void T_(merge_column)(const T_(strip) * strip, int64_t c, void *all, int builtin) {
  const int count = strip->counts[c];
  if (builtin == SUMAC_BUILTIN_MEAN) {
    OP_(mean, parts) *mean = (OP_(mean, parts) *)all + c;
    *mean = OP_(mean, combine)(*mean, (OP_(mean, parts)){strip->sums[c], count});
    return;
  }
  if (builtin != SUMAC_BUILTIN_VARIANCE) {
    OP_(minmax, bounds) *bounds = builtin == SUMAC_BUILTIN_MINMAX
                                      ? (OP_(minmax, bounds) *)all + c
                                      : &((OP_(statistics, parts) *)all)[c].bounds;
    bounds->min = SUMAC_ELEMENT(lesser)(bounds->min, SUMAC_ELEMENT(load)(strip->minima[c]));
    bounds->max = SUMAC_ELEMENT(greater)(bounds->max, SUMAC_ELEMENT(load)(strip->maxima[c]));
  }
  if (builtin != SUMAC_BUILTIN_MINMAX) {
    OP_(variance, parts) *spread = builtin == SUMAC_BUILTIN_VARIANCE
                                       ? (OP_(variance, parts) *)all + c
                                       : &((OP_(statistics, parts) *)all)[c].spread;
    *spread = OP_(variance, combine)(
        *spread,
        (OP_(variance, parts)){strip->origins[c],
                               sumac_moments_of_sums(count, strip->sums[c], strip->squares[c])});
  }
}

VECTOR_INLINE void T_(moments_of_band)(const struct sumac_run *band, const struct sumac_rows *rows,
                                       const uint8_t *mask, const int64_t *column_index, void *all,
                                       int builtin) {
  enum { DEPTH = 4 };
  if (band->count < LANES &&
      (builtin == SUMAC_BUILTIN_MINMAX || builtin == SUMAC_BUILTIN_STATISTICS)) {
    GENERIC(builtin)->fold_columns(band, rows, mask, column_index, all);
    return;
  }
  const ELEMENT *x = band->input[0];
  const int64_t pitch = rows->step.at[SUMAC_X];
  T_(strip) strip;
  T_(begin_strip)(&strip, band, rows, mask, builtin);
  int64_t row = 0;
  for (; row + DEPTH <= rows->count; row += DEPTH) {
    T_(ask_for_rows)(band, pitch, row, DEPTH);
    if (mask)
      T_(add_rows)(&strip, x + row * pitch, band->count, rows,
                   mask + row * rows->step.at[SUMAC_MASK], true, DEPTH, builtin);
    else
      T_(add_rows)(&strip, x + row * pitch, band->count, rows, NULL, false, DEPTH, builtin);
  }
  for (; row < rows->count; row++)
    if (mask)
      T_(add_rows)(&strip, x + row * pitch, band->count, rows,
                   mask + row * rows->step.at[SUMAC_MASK], true, 1, builtin);
    else
      T_(add_rows)(&strip, x + row * pitch, band->count, rows, NULL, false, 1, builtin);
  /* A column with no element has the identity of a mean or of bounds, so those merge in vectors. */
  const int64_t width = band->count;
  if (builtin == SUMAC_BUILTIN_MEAN || builtin == SUMAC_BUILTIN_MINMAX) {
    SUMAC_COLUMN_LOOP
    for (int64_t c = 0; c < width; c++)
      T_(merge_column)(&strip, c, all, builtin);
    return;
  }
  SUMAC_ROLLED
  for (int64_t c = 0; c < width; c++)
    if (strip.counts[c] > 0)
      T_(merge_column)(&strip, c, all, builtin);
}

/* A count fits a byte. Sums of narrow integers are exact, and a float's result has bits to spare.
 */
#define DEFINE_MOMENTS(name, builtin, depth)                                                       \
  DEFINE_COLUMNS(name, builtin, depth, MOMENT_STRIP, 1, moments_of_band, builtin)
#define SPREAD_DEPTH                                                                               \
  (SUMAC_ELEMENT_BITS < 32 || (SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 32) ? 128    \
                                                                                          : 32)
DEFINE_MOMENTS(mean, SUMAC_BUILTIN_MEAN, 252)
DEFINE_MOMENTS(minmax, SUMAC_BUILTIN_MINMAX, 252)
DEFINE_MOMENTS(variance, SUMAC_BUILTIN_VARIANCE, SPREAD_DEPTH)
DEFINE_MOMENTS(statistics, SUMAC_BUILTIN_STATISTICS, SPREAD_DEPTH)
#undef DEFINE_MOMENTS
#undef SPREAD_DEPTH
