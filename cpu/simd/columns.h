/* Template: kernels down the columns of a type that has its own lanes. Where an accumulator is a
 * struct, each field gets an array for a band of rows, and the band is merged at its end. */

/* Strips of so many columns keep those arrays in the nearest cache, and on a small stack. */
#define STRIP (2048 / (int)sizeof(ELEMENT))
#define MOMENT_STRIP (SUMAC_ELEMENT_BITS == 64 ? 128 : 256)

/* Appends the rows of some columns, one strip at most. `band` has the first column's address and
 * the first row's index. */
typedef void T_(band_kernel)(const struct sumac_run *band, const struct sumac_rows *rows,
                             const uint8_t *mask, const int64_t *column_index, void *all);

/* The generic kernel takes a lone row, and the columns after the last multiple of `unit`. */
VECTOR_KERNEL void T_(fold_bands)(const struct sumac_run *run, const struct sumac_rows *rows,
                                  const uint8_t *mask, const int64_t *column_index, char *all,
                                  T_(band_kernel) * kernel, int64_t depth, int64_t strip, int unit,
                                  int builtin) {
  const sumac_op *op = T_(sumac_builtins)[builtin];
  const ELEMENT *x = run->input[0];
  const bool declines = rows->count < 2 || (mask && builtin == SUMAC_BUILTIN_PROD);
  const int64_t whole = declines ? 0 : run->count - run->count % unit;
  struct sumac_run band = *run;
  struct sumac_rows some = *rows;
  /* The processor follows a few rows by itself, and there are none below them to ask for. */
  if (rows->count <= 8)
    band.fetch = SUMAC_FROM_CACHE;
  for (int64_t row = 0; whole > 0 && row < rows->count; row += depth)
    for (int64_t column = 0; column < whole; column += strip) {
      band.input[0] = x + row * rows->step.at[SUMAC_X] + column;
      band.count = at_most(strip, whole - column);
      band.index = run->index + row * rows->step.at[SUMAC_INDEX];
      some.count = at_most(depth, rows->count - row);
      kernel(&band, &some, mask ? mask + row * rows->step.at[SUMAC_MASK] + column : NULL,
             column_index + column, all + column * op->accumulator_size);
    }
  band = *run;
  band.input[0] = x + whole;
  band.count -= whole;
  if (band.count > 0)
    op->cpu[VECTOR_ISA]->fold_columns(&band, rows, mask ? mask + whole : NULL, column_index + whole,
                                      all + whole * op->accumulator_size);
}

#define DEFINE_COLUMNS(name, builtin, depth, strip, unit, general, ...)                            \
  VECTOR_KERNEL void T_(name##_band)(const struct sumac_run *band, const struct sumac_rows *rows,  \
                                     const uint8_t *mask, const int64_t *column_index,             \
                                     void *all) {                                                  \
    T_(general)(band, rows, mask, column_index, all, __VA_ARGS__);                                 \
  }                                                                                                \
  VECTOR_KERNEL void T_(name##_columns)(const struct sumac_run *run,                               \
                                        const struct sumac_rows *rows, const uint8_t *mask,        \
                                        const int64_t *column_index, void *all) {                  \
    T_(fold_bands)(run, rows, mask, column_index, all, T_(name##_band), depth, strip, unit,        \
                   builtin);                                                                       \
  }

/* Asks for the same columns of the `depth` rows that follow as many from `top` on. */
VECTOR_INLINE void T_(ask_for_rows)(const struct sumac_run *band, int64_t pitch, int64_t top,
                                    int depth) {
  const ELEMENT *x = band->input[0];
  for (int k = 0; band->fetch != SUMAC_FROM_CACHE && k < depth; k++)
    for (int64_t column = 0; column < band->count; column += 64 / (int)sizeof *x)
      ask_below(band->fetch, x + top * pitch + column, pitch * (int)sizeof *x, depth + k);
}

#include "cpu/simd/column_locations.h"
#include "cpu/simd/column_moments.h"
#if SUMAC_ELEMENT_BITS <= 16
#include "cpu/simd/column_sums.h"
#endif

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
VECTOR_INLINE void T_(product_of_band)(const struct sumac_run *band, const struct sumac_rows *rows,
                                       const uint8_t *mask __attribute__((unused)),
                                       const int64_t *column_index __attribute__((unused)),
                                       void *all, int depth) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  const ELEMENT *x = band->input[0];
  const int64_t pitch = rows->step.at[SUMAC_X];
  vector_f64 products[MOMENT_STRIP / WIDTH];
  vector_u64 exponents[MOMENT_STRIP / WIDTH];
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

DEFINE_COLUMNS(prod, SUMAC_BUILTIN_PROD, 4096, MOMENT_STRIP, LANES, product_of_band, 4)
#endif

#undef DEFINE_COLUMNS
#undef STRIP
#undef MOMENT_STRIP
