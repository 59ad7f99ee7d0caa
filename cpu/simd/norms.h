/* Template: the Euclidean norms of f64, cf32 or cf64 down columns. Most doubles are
 * in the middle one of the three ranges, and the generic kernels take the others. */
#define PARTS (SUMAC_ELEMENT_IS(SUMAC_COMPLEX) ? 2 : 1)
#define IN_RANGES (SUMAC_ELEMENT_BITS == 64)

/* Of a vector's worth of elements. It clears the lanes of `sound` that belong to another range. */
VECTOR_INLINE vector_f64 T_(squares_at)(const ELEMENT *x, vector_u64 *sound) {
  const SUMAC_ELEMENT(real) *numbers = (const void *)x;
  vector_f64 parts[2] = {SUMAC_JOIN(doubles_at_f, SUMAC_ELEMENT_BITS)(numbers), {0}};
  if (PARTS == 2) {
    const vector_f64 low = parts[0],
                     high = SUMAC_JOIN(doubles_at_f, SUMAC_ELEMENT_BITS)(numbers + DOUBLE_LANES);
    parts[0] = __builtin_shufflevector(low, high, EACH_LANE_64(TWICE_PLUS, 0));
    parts[1] = __builtin_shufflevector(low, high, EACH_LANE_64(TWICE_PLUS, 1));
  }
  UNROLLED
  for (int k = 0; IN_RANGES && k < PARTS; k++) {
    const vector_f64 size = sizes_f64(parts[k]);
    *sound &= (vector_u64)((size <= 0x1p486) & ((size >= 0x1p-511) | (size == 0)));
  }
  return PARTS == 2 ? parts[0] * parts[0] + parts[1] * parts[1] : parts[0] * parts[0];
}

SUMAC_INLINE double *T_(medium_of)(OP_(nrm2, accumulator) * all) {
  return (double *)all + (IN_RANGES ? offsetof(sumac_squares, medium) / sizeof(double) : 0);
}

/* Appends a vector of columns and, with `out`, scans them. If it declines, only `out` changes. */
VECTOR_INLINE bool T_(append_squares)(const ELEMENT *x, const struct sumac_rows *rows,
                                      enum sumac_fetch fetch, bool exclusive,
                                      OP_(nrm2, accumulator) * all, SUMAC_ELEMENT(real) * out) {
  const int64_t pitch = rows->step.at[SUMAC_X], out_pitch = rows->step.at[SUMAC_OUT];
  vector_f64 sums = {0}, others = {0};
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++) {
    sums[lane] = *T_(medium_of)(all + lane);
#if IN_RANGES
    others[lane] = out ? all[lane].small + all[lane].large : 0;
#endif
  }
  vector_u64 sound = (vector_u64)(others == 0);
  SUMAC_ROLLED
  for (int64_t row = 0; row < rows->count; row++) {
    ask_below(fetch, x + row * pitch, pitch * (int)sizeof *x, (int)rows->count);
    const vector_f64 before = sums;
    sums += T_(squares_at)(x + row * pitch, &sound);
    if (out)
      SUMAC_JOIN(store_reals_f, SUMAC_ELEMENT_BITS)(
          out + row * out_pitch, square_roots(exclusive ? before : sums), DOUBLE_LANES);
  }
  if (any_set((vector_u8)~sound))
    return false;
  UNROLLED
  for (int lane = 0; lane < DOUBLE_LANES; lane++)
    *T_(medium_of)(all + lane) = sums[lane];
  return true;
}

/* Without `results` it folds. A scan has the generic kernel's bits. */
VECTOR_INLINE void T_(norms_down)(const struct sumac_run *run, const struct sumac_rows *rows,
                                  bool exclusive, OP_(nrm2, accumulator) * all,
                                  SUMAC_ELEMENT(real) * results) {
  enum { DEPTH = 8 };
  struct sumac_rows some = *rows;
  for (int64_t top = 0; top < rows->count; top += DEPTH)
    for (int64_t column = 0; column < run->count; column += DOUBLE_LANES) {
      const ELEMENT *x = (const ELEMENT *)run->input[0] + top * rows->step.at[SUMAC_X] + column;
      SUMAC_ELEMENT(real) *out = results ? results + top * rows->step.at[SUMAC_OUT] + column : NULL;
      const enum sumac_fetch fetch = top + DEPTH < rows->count ? run->fetch : SUMAC_FROM_CACHE;
      some.count = at_most(DEPTH, rows->count - top);
      if (column + DOUBLE_LANES <= run->count &&
          T_(append_squares)(x, &some, fetch, exclusive, all + column, out))
        continue;
      const struct sumac_run rest = {{x}, .count = at_most(DOUBLE_LANES, run->count - column)};
      if (results)
        GENERIC(SUMAC_BUILTIN_NRM2)->scan_columns(&rest, &some, NULL, exclusive, all + column, out);
      else
        GENERIC(SUMAC_BUILTIN_NRM2)
            ->fold_columns(&rest, &some, NULL, (int64_t[DOUBLE_LANES]){0}, all + column);
    }
}

VECTOR_KERNEL __attribute__((nonnull(6))) void
T_(scan_nrm2_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                      const uint8_t *mask, bool exclusive, void *all, void *results) {
  (void)mask;
  T_(norms_down)(run, rows, exclusive, all, results);
}

#if IN_RANGES
VECTOR_KERNEL void T_(nrm2_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                                    const uint8_t *mask, const int64_t *column_index, void *all) {
  (void)mask, (void)column_index;
  T_(norms_down)(run, rows, false, all, NULL);
}
#endif

#undef PARTS
#undef IN_RANGES
