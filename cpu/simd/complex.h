/* Template: the kernels of a complex type, from those of its parts. */
#define PART_(name) SUMAC_PASTE(name, SUMAC_JOIN(f, SUMAC_ELEMENT_BITS))

VECTOR_INLINE void T_(fold_parts)(const struct sumac_run *run, void *all, sumac_fold_kernel *fold) {
  struct sumac_run parts = *run;
  parts.count *= 2;
  fold(&parts, all);
}

DEFINE_FOLD(sumsq, fold_parts, PART_(sumsq))
DEFINE_FOLD(nrm2, fold_parts, PART_(nrm2))
DEFINE_FOLD(distance_sq, fold_parts, PART_(distance_sq))

SUMAC_INLINE sumac_complex_f64 T_(join_parts)(sumac_complex_f64 straight, sumac_complex_f64 crossed,
                                              int builtin) {
  if (builtin == SUMAC_BUILTIN_DOT)
    return (sumac_complex_f64){straight.re - straight.im, crossed.re + crossed.im};
  if (builtin == SUMAC_BUILTIN_DOTC)
    return (sumac_complex_f64){straight.re + straight.im, crossed.re - crossed.im};
  return straight;
}

VECTOR_INLINE void T_(fold_sum)(const struct sumac_run *run, sumac_complex_f64 *all, enum term term,
                                int builtin) {
  if (run->count >= LANES) {
    PART_(sums)
    sums = PART_(add_up)(term, run->input[0], run->input[1], 2 * run->count, run->fetch);
    const sumac_complex_f64 sum = T_(join_parts)(sums.straight, sums.crossed, builtin);
    if (PART_(in_range)(term, __builtin_fabs(sum.re) + __builtin_fabs(sum.im))) {
      *all = SUMAC_ELEMENT(add)(*all, sum);
      return;
    }
  }
  FOLD_GENERICALLY(builtin)(run, all);
}

DEFINE_FOLD(sum, fold_sum, TERM_X, SUMAC_BUILTIN_SUM)
DEFINE_FOLD(dot, fold_sum, TERM_COMPLEX_PRODUCT, SUMAC_BUILTIN_DOT)
DEFINE_FOLD(dotc, fold_sum, TERM_COMPLEX_PRODUCT, SUMAC_BUILTIN_DOTC)
DEFINE_FOLD(mean, fold_mean, T_(sum))

#if SUMAC_ELEMENT_BITS == 32
VECTOR_INLINE void fold_sum_in_double_cf32(const struct sumac_run *run, sumac_complex_f64 *all,
                                           enum term term, int builtin) {
  if (run->count < LANES) {
    FOLD_GENERICALLY(builtin)(run, all);
    return;
  }
  const sums_f64 sums = add_up_in_double(term, run->input[0], run->input[1], 2 * run->count);
  *all = SUMAC_ELEMENT(add)(*all, join_parts_cf32(sums.straight, sums.crossed, builtin));
}

DEFINE_FOLD(sum_in_double, fold_sum_in_double, TERM_X, SUMAC_BUILTIN_SUM)
DEFINE_FOLD(dot_in_double, fold_sum_in_double, TERM_COMPLEX_PRODUCT, SUMAC_BUILTIN_DOT)
DEFINE_FOLD(dotc_in_double, fold_sum_in_double, TERM_COMPLEX_PRODUCT, SUMAC_BUILTIN_DOTC)
DEFINE_FOLD(mean_in_double, fold_mean, sum_in_double_cf32)
DEFINE_FOLD(sumsq_in_double, fold_parts, sumsq_in_double_f32)
DEFINE_FOLD(distance_sq_in_double, fold_parts, distance_sq_in_double_f32)
#endif

VECTOR_KERNEL void T_(variance)(const struct sumac_run *run, void *all) {
  OP_(variance, parts) *parts = all;
  for (int64_t first = 0; first < run->count; first += STAGE) {
    struct sumac_run block = stage_of(run, first);
    block.input[0] = (const ELEMENT *)run->input[0] + first;
    SUMAC_PASTE(PART_(sumac_variance), parts) spreads[2] = {parts->re, parts->im};
    if (PART_(append_spreads)(spreads, 2, block.input[0], 2 * block.count))
      *parts = (OP_(variance, parts)){spreads[0], spreads[1]};
    else
      FOLD_GENERICALLY(SUMAC_BUILTIN_VARIANCE)(&block, all);
  }
}

/* The sizes of a vector's worth of x, or of x - y, with the bits that the operators give them.
 * Returns false where those would scale the parts. */
VECTOR_INLINE bool T_(store_sizes)(const ELEMENT *x, const ELEMENT *y, int64_t i, double *sizes) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  vector_f64 parts[2];
  UNROLLED
  for (int k = 0; k < 2; k++) {
    parts[k] = PART_(doubles_at)(&x[i + k * WIDTH / 2].re);
    if (y)
      parts[k] -= PART_(doubles_at)(&y[i + k * WIDTH / 2].re);
  }
  vector_f64 re = __builtin_shufflevector(parts[0], parts[1], EACH_LANE_64(TWICE_PLUS, 0));
  vector_f64 im = __builtin_shufflevector(parts[0], parts[1], EACH_LANE_64(TWICE_PLUS, 1));
  vector_f64 roots = square_roots(re * re + im * im);
  memcpy(sizes + i, &roots, sizeof roots);
  if (SUMAC_ELEMENT_BITS < 64)
    return true;
  vector_f64 reach = sizes_f64(re) + sizes_f64(im);
  return !any_set((vector_u8)((reach > 0x1p500) | ((reach < 0x1p-450) & (reach != 0))));
}

/* Of n elements, or of their differences from y. */
VECTOR_KERNEL void T_(find_sizes)(const ELEMENT *x, const ELEMENT *y, int64_t n, int64_t ahead,
                                  double *sizes) {
  for (int64_t i = 0; i < n; i += DOUBLE_LANES) {
    ask_below(SUMAC_FROM_MEMORY_IN_ORDER, x + i, ahead * (int)sizeof *x, 1);
    if (y)
      ask_below(SUMAC_FROM_MEMORY_IN_ORDER, y + i, ahead * (int)sizeof *x, 1);
    if (i + DOUBLE_LANES <= n && T_(store_sizes)(x, y, i, sizes))
      continue;
    SUMAC_ROLLED
    for (int64_t k = i; k < at_most(i + DOUBLE_LANES, n); k++)
      sizes[k] = y ? SUMAC_ELEMENT(distance)(x[k], y[k]) : SUMAC_ELEMENT(size_of)(x[k]);
  }
}

/* Hands the sizes of the elements, or of their differences, to a kernel of f64. */
VECTOR_KERNEL void T_(fold_sizes)(const struct sumac_run *run, void *all, sumac_fold_kernel *fold,
                                  int inputs) {
  enum { AHEAD = 256 };
  _Alignas(VECTOR_BYTES) double sizes[STAGE];
  for (int64_t first = 0; first < run->count; first += STAGE) {
    struct sumac_run stage = stage_of(run, first);
    T_(find_sizes)((const ELEMENT *)run->input[0] + first,
                   inputs == 2 ? (const ELEMENT *)run->input[1] + first : NULL, stage.count, AHEAD,
                   sizes);
    stage.input[0] = sizes;
    fold(&stage, all);
  }
}

/* The same down columns. Compilers vectorise the other operators' well enough. */
VECTOR_KERNEL void T_(argabsmax_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                                         const uint8_t *mask, const int64_t *column_index,
                                         void *all) {
  enum { WIDEST = 64, DEPTH = STAGE / WIDEST };
  _Alignas(VECTOR_BYTES) double sizes[STAGE];
  const struct sumac_cursor step = rows->step;
  for (int64_t top = 0; top < rows->count; top += DEPTH)
    for (int64_t left = 0; left < run->count; left += WIDEST) {
      const int64_t width = at_most(WIDEST, run->count - left);
      struct sumac_rows some = {at_most(DEPTH, rows->count - top), step};
      for (int64_t row = 0; row < some.count; row++)
        T_(find_sizes)((const ELEMENT *)run->input[0] + (top + row) * step.at[SUMAC_X] + left, NULL,
                       width, top + DEPTH < rows->count ? DEPTH * step.at[SUMAC_X] : WIDEST,
                       sizes + row * width);
      some.step.at[SUMAC_X] = width;
      argabsmax_columns_f64(
          &(struct sumac_run){{sizes}, width, .index = run->index + top * step.at[SUMAC_INDEX]},
          &some, mask ? mask + top * step.at[SUMAC_MASK] + left : NULL, column_index + left,
          (OP_(argabsmax, found) *)all + left);
    }
}

DEFINE_FOLD(asum, fold_sizes, sum_f64, 1)
DEFINE_FOLD(absmax, fold_sizes, absmax_f64, 1)
DEFINE_FOLD(argabsmax, fold_sizes, argabsmax_f64, 1)
DEFINE_FOLD(distance_l1, fold_sizes, sum_f64, 2)
DEFINE_FOLD(distance_max, fold_sizes, absmax_f64, 2)

#undef PART_
