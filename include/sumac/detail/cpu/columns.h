/* Template: the part of vector.h whose vectors go across neighbouring outputs. */

/* Appends columns begin .. end - 1 of `depth` rows, which are `apart` apart. */
SUMAC_ISA_TARGET SUMAC_INLINE void SUMAC_ISA_(fold_band)(struct sumac_run top,
                                                         const struct sumac_rows *shape,
                                                         int64_t apart, int depth, int64_t begin,
                                                         int64_t end, const int64_t *column_index,
                                                         SUMAC_ACCUMULATOR *__restrict all) {
  SUMAC_COLUMN_LOOP
  for (int64_t column = begin; column < end; column++) {
    SUMAC_POINT points[8];
    for (int k = 0; k < depth; k++) {
      const struct sumac_run row = SUMAC_INSTANCE(row)(top, shape, k * apart);
      points[k] = SUMAC_INSTANCE(point_at)(&row, column);
    }
    const struct sumac_batch batch = {depth, sumac_first_bits(depth), 1,
                                      top.index + column_index[column],
                                      apart * shape->step.at[SUMAC_INDEX]};
    all[column] = SUMAC_OPERATOR(append)(all[column], points, batch, top.arguments);
  }
}

/* As fold_columns, for small accumulators. Returns how many rows it took. Several rows at once
 * spare loads and stores of the accumulators. Far apart, where the order allows it, they are also
 * several sweeps from memory. */
SUMAC_ISA_TARGET SUMAC_INLINE int64_t SUMAC_ISA_(fold_column_bands)(struct sumac_run first,
                                                                    struct sumac_rows shape,
                                                                    const int64_t *column_index,
                                                                    SUMAC_ACCUMULATOR *all) {
  enum {
    WIDENS = sizeof(SUMAC_POINT) <= 2 && sizeof *all > sizeof(SUMAC_INPUT),
    DEPTH = WIDENS && SUMAC_OPERATOR(inputs) == 1 ? 8 : 4,
    PIECE = (256 - 1) / sizeof(SUMAC_INPUT) + 1
  };
  const int64_t bands = shape.count / DEPTH;
  const int64_t apart = SUMAC_OPERATOR(commutes) != 0 ? bands : 1;
  const int64_t advance = SUMAC_OPERATOR(commutes) != 0 ? 1 : DEPTH;
  const int64_t gap = shape.step.at[SUMAC_X] - first.count;
  /* The processor cannot foresee a jump to the next row, so each piece asks for the one below. */
  const bool jumps = first.fetch != SUMAC_FROM_CACHE && (gap < 0 || gap >= 64);
  for (int64_t band = 0; band < bands; band++) {
    const struct sumac_run top = SUMAC_INSTANCE(row)(first, &shape, band * advance);
    const int asked = jumps && band + 1 < bands ? DEPTH : 0;
    for (int64_t begin = 0, end = 0; begin < first.count; begin = end) {
      end = asked ? sumac_lesser(begin + PIECE, first.count) : first.count;
      SUMAC_ROLLED
      for (int k = 0; k < asked; k++)
        SUMAC_INSTANCE(ask_for)(SUMAC_INSTANCE(row)(top, &shape, k * apart + advance), begin, end);
      SUMAC_ISA_(fold_band)(top, &shape, apart, DEPTH, begin, end, column_index, all);
    }
  }
  return bands * DEPTH;
}

/* The load is unconditional, and for a built-in so is the lift, so that the test needs no branch.
 */
SUMAC_ISA_TARGET SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_ISA_(append_cell)(SUMAC_ACCUMULATOR before,
                                                                        const struct sumac_run *row,
                                                                        int64_t column,
                                                                        int64_t index, bool keeps) {
  const SUMAC_POINT point = SUMAC_INSTANCE(point_at)(row, column);
  if (SUMAC_OPERATOR(builtin) == 0 && !keeps)
    return before;
  SUMAC_ACCUMULATOR lifted = SUMAC_OPERATOR(lift_point)(point, index, row->arguments);
  if (!keeps)
    lifted = SUMAC_OPERATOR(identity)();
  return SUMAC_OPERATOR(combine)(before, lifted);
}

SUMAC_ISA_TARGET static inline void SUMAC_ISA_(fold_columns)(const struct sumac_run *run,
                                                             const struct sumac_rows *rows,
                                                             const uint8_t *mask,
                                                             const int64_t *column_index,
                                                             void *__restrict accumulators) {
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)accumulators;
  const struct sumac_run first = *run;
  const struct sumac_rows shape = *rows;
  int64_t row = 0;
  if (sizeof *all > 8 && sizeof(SUMAC_POINT) <= 16 && !mask)
    row = SUMAC_INSTANCE(fold_column_batches)(run, rows, column_index, all);
  else if (sizeof *all <= 8 && !mask)
    row = SUMAC_ISA_(fold_column_bands)(first, shape, column_index, all);
  for (; row < shape.count; row++) {
    const struct sumac_run one = SUMAC_INSTANCE(row)(first, &shape, row);
    if (mask) {
      SUMAC_ROLLED
      for (int64_t column = 0; column < first.count; column++)
        all[column] =
            SUMAC_ISA_(append_cell)(all[column], &one, column, one.index + column_index[column],
                                    mask[row * shape.step.at[SUMAC_MASK] + column]);
    } else {
      SUMAC_COLUMN_LOOP
      for (int64_t column = 0; column < first.count; column++)
        all[column] = SUMAC_ISA_(append_cell)(all[column], &one, column,
                                              one.index + column_index[column], true);
    }
  }
}

SUMAC_ISA_TARGET SUMAC_INLINE void SUMAC_ISA_(scan_cell)(const struct sumac_run *row,
                                                         int64_t column, bool keeps, bool exclusive,
                                                         SUMAC_ACCUMULATOR *all,
                                                         SUMAC_RESULT *out) {
  const SUMAC_ACCUMULATOR before = all[column];
  const SUMAC_ACCUMULATOR after = SUMAC_ISA_(append_cell)(before, row, column, row->index, keeps);
  all[column] = after;
  out[column] = SUMAC_OPERATOR(conclude)(SUMAC_IEEE(exclusive ? before : after), row->arguments);
}

/* A load of the mask that depends on a test would keep the loop from being vectorised. */
SUMAC_ISA_TARGET static inline void SUMAC_ISA_(scan_columns)(const struct sumac_run *run,
                                                             const struct sumac_rows *rows,
                                                             const uint8_t *mask, bool exclusive,
                                                             void *__restrict accumulators,
                                                             void *__restrict results) {
  SUMAC_ACCUMULATOR *all = (SUMAC_ACCUMULATOR *)accumulators;
  const struct sumac_run first = *run;
  const struct sumac_rows shape = *rows;
  /* A product of floats is seldom rescaled, but vectors would do that at every step. */
  const bool rescales = (int)SUMAC_OPERATOR(builtin) == SUMAC_BUILTIN_PROD && sizeof *all > 8;
  for (int64_t row = 0; row < shape.count; row++) {
    const struct sumac_run one = SUMAC_INSTANCE(row)(first, &shape, row);
    SUMAC_RESULT *out = (SUMAC_RESULT *)results + row * shape.step.at[SUMAC_OUT];
    if (mask || rescales) {
      SUMAC_ROLLED
      for (int64_t column = 0; column < first.count; column++)
        SUMAC_ISA_(scan_cell)(&one, column, !mask || mask[row * shape.step.at[SUMAC_MASK] + column],
                              exclusive, all, out);
    } else {
      SUMAC_COLUMN_LOOP
      for (int64_t column = 0; column < first.count; column++)
        SUMAC_ISA_(scan_cell)(&one, column, true, exclusive, all, out);
    }
  }
}
