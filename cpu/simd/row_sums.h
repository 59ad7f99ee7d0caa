/* Template: the sums of short rows of f32 or f64, a vector of rows at a time. */

/* Shuffles within 16 bytes are the cheap ones. Each such group takes every other lane of a and then
 * of b, and one last shuffle of 8-byte pieces puts all of a's first. */
#define GROUP (16 / (int)sizeof(ELEMENT))
#define ALTERNATE(lane, odd)                                                                       \
  ((lane) % GROUP / (GROUP / 2) * LANES + (lane) / GROUP * GROUP + (lane) * 2 % GROUP + (odd))
#define UNZIP(piece, pieces) (2 * (piece) % (pieces) + 2 * (piece) / (pieces))

/* Adds neighbouring lanes of `count` vectors, a constant power of two, until one vector is left. */
VECTOR_INLINE VECTOR T_(add_neighbours)(VECTOR *v, int count) {
  UNROLLED
  for (int k = 0; k < count - 1; k++) {
    /* A tree: pairs from the front join the queue at the back. */
    VECTOR a = v[2 * k % count];
    VECTOR b = v[(2 * k + 1) % count];
    vector_f64 sums = (vector_f64)(__builtin_shufflevector(a, b, EACH_LANE(ALTERNATE, 0)) +
                                   __builtin_shufflevector(a, b, EACH_LANE(ALTERNATE, 1)));
    v[k] = (VECTOR)__builtin_shufflevector(sums, sums, EACH_LANE_64(UNZIP, VECTOR_BYTES / 8));
  }
  return v[count - 2];
}

/* LANES rows that follow each other, of a constant width: a power of two, LANES at most. */
VECTOR_INLINE VECTOR T_(dense_row_sums)(const ELEMENT *x, int width) {
  VECTOR v[LANES];
  UNROLLED
  for (int k = 0; k < width; k++)
    v[k] = T_(load)(x + k * LANES);
  return T_(add_neighbours)(v, width);
}

/* LANES rows of a vector or more. Each one's last vector overlaps the one before. */
VECTOR_INLINE VECTOR T_(wide_row_sums)(const ELEMENT *x, int64_t width, int64_t pitch) {
  const int64_t whole = (width - 1) / LANES * LANES;
  const vector_u32 unseen = last_bytes((width - whole) * (int)sizeof *x);
  VECTOR v[LANES];
  UNROLLED
  for (int k = 0; k < LANES; k++)
    v[k] = (VECTOR)((vector_u32)T_(load)(x + k * pitch + width - LANES) & unseen);
  SUMAC_ROLLED
  for (int64_t i = 0; i < whole; i += LANES) {
    UNROLLED
    for (int k = 0; k < LANES; k++)
      v[k] += T_(load)(x + k * pitch + i);
  }
  return T_(add_neighbours)(v, LANES);
}

/* Returns whether every sum is finite. The last vector of rows overlaps the one before. */
VECTOR_INLINE bool T_(store_row_sums)(struct sumac_run run, int64_t pitch, int64_t rows,
                                      double *all, int dense_width) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  const ELEMENT *x = run.input[0];
  const bool in_order = run.fetch == SUMAC_FROM_MEMORY_IN_ORDER;
  /* Rows of several vectors are not read in the order of their addresses. */
  const bool asks = !dense_width && run.count > LANES && run.fetch != SUMAC_FROM_CACHE;
  const int64_t half = (rows + 2 * LANES - 1) / (2 * LANES) * LANES;
  VECTOR zeros = {0}; /* or NaN */
  SUMAC_ROLLED
  for (int64_t group = 0; group < 2 * half / LANES; group++) {
    /* In one sweep, or in two: by turns from each half. */
    const int64_t row =
        at_most(rows - LANES, in_order ? group * LANES : group % 2 * half + group / 2 * LANES);
    for (int k = 0; asks && k < LANES; k++)
      for (int64_t i = 0; i < run.count; i += 64 / (int)sizeof *x)
        ask_below(run.fetch, x + row * pitch + i, pitch * (int)sizeof *x, LANES + k);
    VECTOR sums = dense_width ? T_(dense_row_sums)(x + row * dense_width, dense_width)
                              : T_(wide_row_sums)(x + row * pitch, run.count, pitch);
    sums += 0; /* the identity, which turns -0 into +0 */
    zeros += sums * 0;
    ELEMENT lanes[LANES];
    memcpy(lanes, &sums, sizeof sums);
    UNROLLED
    for (int k = 0; k < LANES; k += WIDTH) {
      vector_f64 doubles = T_(doubles_at)(lanes + k);
      memcpy(all + row + k, &doubles, sizeof doubles);
    }
  }
  return !any_set((vector_u8)(zeros != 0));
}

#define SUM_ROWS_GENERICALLY GENERIC(SUMAC_BUILTIN_SUM)->fold_rows

/* A sum that is not finite may only have overflowed its lane. The finite ones stay, so that no
 * row's bits depend on which others share its call. */
VECTOR_KERNEL void T_(mend_row_sums)(struct sumac_run run, struct sumac_rows rows, double *all) {
  const ELEMENT *x = run.input[0];
  const int64_t count = rows.count;
  double again[STAGE];
  for (int64_t first = 0; first < count; first += STAGE) {
    run.input[0] = x + first * rows.step.at[SUMAC_X];
    rows.count = at_most(STAGE, count - first);
    SUM_ROWS_GENERICALLY(&run, &rows, again);
    for (int64_t row = 0; row < rows.count; row++)
      all[first + row] = __builtin_isfinite(all[first + row]) ? all[first + row] : again[row];
  }
}

VECTOR_KERNEL void T_(sum_rows)(const struct sumac_run *run, const struct sumac_rows *rows,
                                void *all) {
  const int64_t width = run->count;
  const int64_t pitch = rows->step.at[SUMAC_X];
  /* Wider rows would gather too much rounding error in a lane. */
  const bool fits = rows->count >= LANES && width <= 48 * LANES;
  const bool dense = fits && pitch == width;
  bool finite = true;
  if (fits && width >= LANES)
    finite = T_(store_row_sums)(*run, pitch, rows->count, all, 0);
  else if (dense && width == 2 && LANES > 2)
    finite = T_(store_row_sums)(*run, pitch, rows->count, all, 2);
  else if (dense && width == 4 && LANES > 4)
    finite = T_(store_row_sums)(*run, pitch, rows->count, all, 4);
  else if (dense && width == 8 && LANES > 8)
    finite = T_(store_row_sums)(*run, pitch, rows->count, all, 8);
  else
    SUM_ROWS_GENERICALLY(run, rows, all);
  if (!finite)
    T_(mend_row_sums)(*run, *rows, all);
}

/* With short rows this is much of the work, and the operator's own has only the baseline ISA. */
VECTOR_KERNEL void T_(finish_sums)(const void *restrict all, void *restrict results, int64_t count,
                                   const void *arguments __attribute__((unused))) {
  for (int64_t i = 0; i < count; i++)
    ((ELEMENT *)results)[i] = OP_(sum, finish)(((const double *)all)[i]);
}

#undef SUM_ROWS_GENERICALLY
#undef GROUP
#undef ALTERNATE
#undef UNZIP
