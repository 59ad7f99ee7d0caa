/* Template: kernels down the columns of a type whose lanes have 32 or 64 bits. Where an accumulator
 * is a struct, each field gets an array for a band of rows, and the band is merged at its end. */

/* Strips of this many columns keep those arrays in the nearest cache. */
#define STRIP (4096 / (int)sizeof(ELEMENT))
/* Moments have up to four arrays, which must also fit the stack that a call may take. */
#define MOMENT_STRIP(with_bounds) ((with_bounds) && SUMAC_ELEMENT_BITS == 64 ? 256 : 512)

/* Appends the rows of some columns, a multiple of LANES and one strip at most. `band` has the
 * first column's address and the first row's index. */
typedef void T_(band_kernel)(const struct sumac_run *band, const struct sumac_rows *rows,
                             const int64_t *column_index, void *all);

/* The generic kernel takes masks, a few rows, and the columns after the last whole vector. */
VECTOR_KERNEL void T_(fold_bands)(const struct sumac_run *run, const struct sumac_rows *rows,
                                  const uint8_t *mask, const int64_t *column_index, char *all,
                                  T_(band_kernel) * kernel, int64_t depth, int64_t strip,
                                  int builtin) {
  const sumac_op *op = T_(sumac_builtins)[builtin];
  const ELEMENT *x = run->input[0];
  const int64_t whole = mask || rows->count < 4 ? 0 : run->count - run->count % LANES;
  struct sumac_run band = *run;
  struct sumac_rows some = *rows;
  for (int64_t row = 0; whole > 0 && row < rows->count; row += depth)
    for (int64_t column = 0; column < whole; column += strip) {
      band.input[0] = x + row * rows->step.at[SUMAC_X] + column;
      band.count = at_most(strip, whole - column);
      band.index = run->index + row * rows->step.at[SUMAC_INDEX];
      some.count = at_most(depth, rows->count - row);
      kernel(&band, &some, column_index + column, all + column * op->accumulator_size);
    }
  band = *run;
  band.input[0] = x + whole;
  band.count -= whole;
  if (band.count > 0)
    op->cpu[VECTOR_ISA]->fold_columns(&band, rows, mask, column_index + whole,
                                      all + whole * op->accumulator_size);
}

/* Keeps the first best key of each column, and its row. */
VECTOR_INLINE void T_(locate_in_band)(const struct sumac_run *band, const struct sumac_rows *rows,
                                      const int64_t *column_index, void *all, enum ends end) {
  enum { DEPTH = 4 };
  const ELEMENT *x = band->input[0];
  const int64_t width = band->count / LANES;
  const int64_t last = rows->count - 1;
  const int64_t pitch = rows->step.at[SUMAC_X];
  VECTOR keys[STRIP / LANES];
  BITS places[STRIP / LANES];
  memcpy(keys, x, (size_t)width * sizeof *keys);
  memset(places, 0, (size_t)width * sizeof *places);
  for (int64_t top = 1; top <= last; top += DEPTH)
    for (int64_t v = 0; v < width; v++) {
      VECTOR best = keys[v];
      BITS place = places[v];
      UNROLLED
      for (int k = 0; k < DEPTH; k++) {
        /* A row that comes twice cannot beat itself. */
        const int64_t row = at_most(last, top + k);
        ask_below(band->fetch, x + row * pitch + v * LANES, pitch * (int)sizeof *x, DEPTH);
        const VECTOR key = T_(load)(x + row * pitch + v * LANES);
        const VECTOR same = best;
        const vector_u64 keep =
            (vector_u64)((end == HIGH_END ? key <= best : key >= best) | (best != same));
        best = (VECTOR)choose(keep, (vector_u64)best, (vector_u64)key);
        place = (BITS)choose(keep, (vector_u64)place, (vector_u64)((BITS){0} + (uint32_t)row));
      }
      keys[v] = best;
      places[v] = place;
    }
  SUMAC_ROLLED
  for (int64_t column = 0; column < band->count; column++) {
    const ELEMENT key = keys[column / LANES][column % LANES];
    const int64_t row = (int64_t)places[column / LANES][column % LANES];
    const int64_t index = band->index + column_index[column] + row * rows->step.at[SUMAC_INDEX];
    OP_(argmin, found) *low = (OP_(argmin, found) *)all + column;
    OP_(argmax, found) *high = (OP_(argmax, found) *)all + column;
    if (end == HIGH_END)
      *high = OP_(argmax, combine)(*high, OP_(argmax, lift)(key, index));
    else
      *low = OP_(argmin, combine)(*low, OP_(argmin, lift)(key, index));
  }
}

#define DEFINE_COLUMNS(name, builtin, depth, strip, general, option)                               \
  VECTOR_KERNEL void T_(name##_band)(const struct sumac_run *band, const struct sumac_rows *rows,  \
                                     const int64_t *column_index, void *all) {                     \
    T_(general)(band, rows, column_index, all, option);                                            \
  }                                                                                                \
  VECTOR_KERNEL void T_(name##_columns)(const struct sumac_run *run,                               \
                                        const struct sumac_rows *rows, const uint8_t *mask,        \
                                        const int64_t *column_index, void *all) {                  \
    T_(fold_bands)(run, rows, mask, column_index, all, T_(name##_band), depth, strip, builtin);    \
  }

DEFINE_COLUMNS(argmin, SUMAC_BUILTIN_ARGMIN, 4096, STRIP, locate_in_band, LOW_END)
DEFINE_COLUMNS(argmax, SUMAC_BUILTIN_ARGMAX, 4096, STRIP, locate_in_band, HIGH_END)

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
/* Deviations are from the band's first row, so they cancel by no more than its depth. */
VECTOR_INLINE void T_(spread_of_band)(const struct sumac_run *band, const struct sumac_rows *rows,
                                      const int64_t *column_index __attribute__((unused)),
                                      void *all, bool with_bounds) {
  enum { DEPTH = 4, WIDTH = VECTOR_BYTES / sizeof(double) };
  const ELEMENT *x = band->input[0];
  const int64_t count = rows->count;
  const int64_t pitch = rows->step.at[SUMAC_X];
  vector_f64 sums[MOMENT_STRIP(false) / WIDTH];
  vector_f64 squares[MOMENT_STRIP(false) / WIDTH];
  VECTOR minima[MOMENT_STRIP(true) / LANES];
  VECTOR maxima[MOMENT_STRIP(true) / LANES];
  memset(sums, 0, (size_t)band->count * sizeof(double));
  memset(squares, 0, (size_t)band->count * sizeof(double));
  if (with_bounds) {
    memcpy(minima, x, (size_t)band->count * sizeof *x);
    memcpy(maxima, x, (size_t)band->count * sizeof *x);
  }
  for (int64_t top = 0; top < count; top += DEPTH) {
    /* The first row stands in for those after the last: it adds nothing. */
    const ELEMENT *row[DEPTH];
    for (int k = 0; k < DEPTH; k++)
      row[k] = top + k < count ? x + (top + k) * pitch : x;
    for (int64_t v = 0; v < band->count / WIDTH; v++) {
      const vector_f64 origins = T_(doubles_at)(x + v * WIDTH);
      vector_f64 sum = sums[v];
      vector_f64 square = squares[v];
      UNROLLED
      for (int k = 0; k < DEPTH; k++) {
        ask_below(band->fetch, row[k] + v * WIDTH, pitch * (int)sizeof *x, DEPTH);
        const vector_f64 deviations = T_(doubles_at)(row[k] + v * WIDTH) - origins;
        sum += deviations;
        square = fused_f64(deviations, deviations, square);
      }
      sums[v] = sum;
      squares[v] = square;
    }
    for (int64_t v = 0; with_bounds && v < band->count / LANES; v++) {
      UNROLLED
      for (int k = 0; k < DEPTH; k++) {
        minima[v] = T_(minima)(minima[v], T_(load)(row[k] + v * LANES));
        maxima[v] = T_(maxima)(maxima[v], T_(load)(row[k] + v * LANES));
      }
    }
  }
  SUMAC_ROLLED
  for (int64_t column = 0; column < band->count; column++) {
    const int64_t v = column / WIDTH;
    const OP_(variance, parts)
        own = {x[column], sumac_moments_of_sums((double)count, sums[v][column % WIDTH],
                                                squares[v][column % WIDTH])};
    OP_(statistics, parts) *whole = (OP_(statistics, parts) *)all + column;
    OP_(variance, parts) *spread = (OP_(variance, parts) *)all + column;
    if (with_bounds)
      *whole = OP_(statistics, combine)(
          *whole, (OP_(statistics, parts)){own,
                                           {minima[column / LANES][column % LANES],
                                            maxima[column / LANES][column % LANES]}});
    else
      *spread = OP_(variance, combine)(*spread, own);
  }
}

VECTOR_INLINE void T_(product_of_band)(const struct sumac_run *band, const struct sumac_rows *rows,
                                       const int64_t *column_index __attribute__((unused)),
                                       void *all, int depth) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  const ELEMENT *x = band->input[0];
  const int64_t pitch = rows->step.at[SUMAC_X];
  vector_f64 products[MOMENT_STRIP(false) / WIDTH];
  vector_u64 exponents[MOMENT_STRIP(false) / WIDTH];
  for (int64_t v = 0; v < band->count / WIDTH; v++) {
    products[v] = ones().re;
    exponents[v] = (vector_u64){0};
  }
  int64_t rescalings = SUMAC_ELEMENT_BITS == 64 ? rows->count : 0;
  for (int64_t top = 0; top < rows->count; top += depth, rescalings++)
    for (int64_t v = 0; v < band->count / WIDTH; v++) {
      struct factors product = {products[v], {0}};
      vector_u64 exponent = exponents[v];
      UNROLLED
      for (int k = 0; k < depth; k++) {
        if (top + k == rows->count)
          break;
        const ELEMENT *next = x + (top + k) * pitch + v * WIDTH;
        ask_below(band->fetch, next, pitch * (int)sizeof *x, depth);
        product = multiply_lanes(product, T_(factors_at)(next, &exponent), false);
      }
      products[v] = rescale_lanes(product, false, &exponent).re;
      exponents[v] = exponent;
    }
  SUMAC_ROLLED
  for (int64_t column = 0; column < band->count; column++) {
    sumac_scaled *whole = (sumac_scaled *)all + column;
    const int64_t exponent = (int64_t)exponents[column / WIDTH][column % WIDTH];
    *whole = sumac_multiply_scaled(*whole, (sumac_scaled){products[column / WIDTH][column % WIDTH],
                                                          exponent - rescalings * EXPONENT_BIAS});
  }
}

DEFINE_COLUMNS(prod, SUMAC_BUILTIN_PROD, 4096, MOMENT_STRIP(false), product_of_band, 4)

/* A float result has more bits to spare. */
DEFINE_COLUMNS(variance, SUMAC_BUILTIN_VARIANCE, SUMAC_ELEMENT_BITS == 64 ? 32 : 256,
               MOMENT_STRIP(false), spread_of_band, false)
DEFINE_COLUMNS(statistics, SUMAC_BUILTIN_STATISTICS, SUMAC_ELEMENT_BITS == 64 ? 32 : 256,
               MOMENT_STRIP(true), spread_of_band, true)
#endif

#undef DEFINE_COLUMNS
#undef STRIP
#undef MOMENT_STRIP
