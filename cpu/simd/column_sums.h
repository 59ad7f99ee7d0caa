/* Template: the sums of integer_sums.h, down columns; part of columns.h. A band's sums are as
 * narrow as they can be, so that a vector holds many. These operators get no mask. */

/* `depth` is a constant. */
VECTOR_INLINE void T_(add_terms)(void *restrict sums, bool are_short, const ELEMENT *x,
                                 const ELEMENT *y, int64_t width, const struct sumac_rows *rows,
                                 int depth, enum term term) {
  const int64_t x_pitch = rows->step.at[SUMAC_X], y_pitch = rows->step.at[reads_y(term)];
  SUMAC_COLUMN_LOOP
  for (int64_t c = 0; c < width; c++) {
    int32_t sum = 0;
    UNROLLED
    for (int k = 0; k < depth; k++)
      sum += T_(term)(term, x[k * x_pitch + c], y[k * y_pitch + c]);
    if (are_short)
      ((int16_t *)sums)[c] = (int16_t)(((int16_t *)sums)[c] + sum);
    else
      ((int32_t *)sums)[c] += sum;
  }
}

VECTOR_INLINE void T_(sum_columns_of)(const struct sumac_run *run, const struct sumac_rows *rows,
                                      uint64_t *restrict all, enum term term) {
  enum { DEPTH = 4, BAND = 128, WIDEST = 1024 };
  const bool are_short = term == TERM_NONZERO || (SUMAC_ELEMENT_BITS == 8 && !multiplies(term));
  const int64_t x_pitch = rows->step.at[SUMAC_X], y_pitch = rows->step.at[reads_y(term)];
  union {
    int16_t narrow[WIDEST];
    int32_t wide[WIDEST];
  } sums;
  for (int64_t top = 0; top < rows->count; top += BAND)
    for (int64_t left = 0; left < run->count; left += WIDEST) {
      const int64_t width = at_most(WIDEST, run->count - left);
      const int64_t bottom = at_most(top + BAND, rows->count);
      const ELEMENT *x = (const ELEMENT *)run->input[0] + left;
      const ELEMENT *y = (const ELEMENT *)run->input[reads_y(term)] + left;
      memset(&sums, 0, (size_t)width * (are_short ? sizeof *sums.narrow : sizeof *sums.wide));
      int64_t row = top;
      for (; row + DEPTH <= bottom; row += DEPTH) {
        T_(ask_for_rows)(&(struct sumac_run){{x}, width, .fetch = run->fetch}, x_pitch, row, DEPTH);
        if (reads_y(term))
          T_(ask_for_rows)(&(struct sumac_run){{y}, width, .fetch = run->fetch}, y_pitch, row,
                           DEPTH);
        T_(add_terms)(&sums, are_short, x + row * x_pitch, y + row * y_pitch, width, rows, DEPTH,
                      term);
      }
      for (; row < bottom; row++)
        T_(add_terms)(&sums, are_short, x + row * x_pitch, y + row * y_pitch, width, rows, 1, term);
      SUMAC_COLUMN_LOOP
      for (int64_t c = 0; c < width; c++)
        all[left + c] += (uint64_t)(are_short ? sums.narrow[c] : sums.wide[c]);
    }
}

#define DEFINE_SUMS(name, term)                                                                    \
  VECTOR_KERNEL void T_(name##_columns)(const struct sumac_run *run,                               \
                                        const struct sumac_rows *rows, const uint8_t *mask,        \
                                        const int64_t *column_index, void *all) {                  \
    (void)mask, (void)column_index;                                                                \
    T_(sum_columns_of)(run, rows, all, term);                                                      \
  }
DEFINE_SUMS(sum, TERM_X)
DEFINE_SUMS(asum, TERM_SIZE)
DEFINE_SUMS(distance_l1, TERM_GAP)
DEFINE_SUMS(count, TERM_NONZERO)
#if SUMAC_ELEMENT_BITS == 8
DEFINE_SUMS(sumsq, TERM_SQUARE)
DEFINE_SUMS(dot, TERM_PRODUCT)
DEFINE_SUMS(distance_sq, TERM_SQUARED_GAP)
#endif
#undef DEFINE_SUMS
