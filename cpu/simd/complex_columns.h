/* The sums and greatest sizes down columns of cf32, which compilers do not vectorise. These
 * operators get no mask. */

/* The squared moduli of a vector's worth of x, or of x - y. */
VECTOR_INLINE vector_f64 squared_sizes_at(const ELEMENT *x, const ELEMENT *y, enum term term) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double) };
  vector_f64 squares[2];
  UNROLLED
  for (int k = 0; k < 2; k++) {
    vector_f64 parts = doubles_at_f32(&x[k * WIDTH / 2].re);
    if (reads_y(term))
      parts -= doubles_at_f32(&y[k * WIDTH / 2].re);
    squares[k] = parts * parts;
  }
  return __builtin_shufflevector(squares[0], squares[1], EACH_LANE_64(TWICE_PLUS, 0)) +
         __builtin_shufflevector(squares[0], squares[1], EACH_LANE_64(TWICE_PLUS, 1));
}

/* One vector of terms. TERM_COMPLEX_PRODUCT conjugates x, and TERM_PRODUCT does not. */
VECTOR_INLINE vector_f64 complex_terms_at(const ELEMENT *x, const ELEMENT *y, enum term term) {
  if (term == TERM_SIZE || term == TERM_GAP)
    return sizes_f64(square_roots(squared_sizes_at(x, y, term)));
  if (term == TERM_SQUARE || term == TERM_SQUARED_GAP)
    return squared_sizes_at(x, y, term);
  const vector_f64 a = doubles_at_f32(&x->re);
  if (term == TERM_X)
    return a;
  const vector_f64 b = doubles_at_f32(&y->re);
  const vector_u64 odd = upper_halves(sizeof(double));
  const vector_u64 re = choose(odd, (vector_u64)swap_f64(a, sizeof(double)), (vector_u64)a);
  const vector_u64 im = choose(odd, (vector_u64)a, (vector_u64)swap_f64(a, sizeof(double)));
  const vector_u64 signs = (term == TERM_PRODUCT ? ~odd : odd) << 63;
  return (vector_f64)re * b + (vector_f64)(im ^ signs) * swap_f64(b, sizeof(double));
}

/* The generic kernel takes the last few columns. */
VECTOR_INLINE void fold_complex_columns(const struct sumac_run *run, const struct sumac_rows *rows,
                                        const int64_t *column_index, double *all, enum term term,
                                        int builtin) {
  enum { DEPTH = 4 };
  const bool takes_greatest =
      builtin == SUMAC_BUILTIN_ABSMAX || builtin == SUMAC_BUILTIN_DISTANCE_MAX;
  const int parts = term == TERM_X || term >= TERM_PRODUCT ? 2 : 1;
  const int64_t each = VECTOR_BYTES / (int)sizeof(double) / parts;
  const int64_t whole = run->count - run->count % each;
  const int64_t x_pitch = rows->step.at[SUMAC_X], y_pitch = rows->step.at[reads_y(term)];
  const ELEMENT *x = run->input[0], *y = run->input[reads_y(term)];
  for (int64_t top = 0; top < rows->count; top += DEPTH) {
    const int64_t bottom = at_most(top + DEPTH, rows->count);
    const enum sumac_fetch fetch = bottom < rows->count ? run->fetch : SUMAC_FROM_CACHE;
    for (int64_t column = 0; column < whole; column += each) {
      vector_f64 so_far = load_f64(all + parts * column);
      SUMAC_ROLLED
      for (int64_t row = top; row < bottom; row++) {
        const ELEMENT *own_x = x + row * x_pitch + column, *own_y = y + row * y_pitch + column;
        ask_below(fetch, own_x, x_pitch * (int)sizeof *x, DEPTH);
        if (reads_y(term))
          ask_below(fetch, own_y, y_pitch * (int)sizeof *y, DEPTH);
        const vector_f64 terms = complex_terms_at(own_x, own_y, term);
        /* The bits of sizes are in order, with NaN last. */
        so_far = takes_greatest ? (vector_f64)greater_i64((vector_i64)so_far, (vector_i64)terms)
                                : so_far + terms;
      }
      memcpy(all + parts * column, &so_far, sizeof so_far);
    }
  }
  const struct sumac_run rest = {{x + whole, y + whole}, .count = run->count - whole};
  if (rest.count > 0)
    GENERIC(builtin)->fold_columns(&rest, rows, NULL, column_index, all + parts * whole);
}

#define DEFINE_COMPLEX_COLUMNS(name, builtin, term)                                                \
  VECTOR_KERNEL void T_(name##_columns)(const struct sumac_run *run,                               \
                                        const struct sumac_rows *rows, const uint8_t *mask,        \
                                        const int64_t *column_index, void *all) {                  \
    (void)mask;                                                                                    \
    fold_complex_columns(run, rows, column_index, all, term, SUMAC_BUILTIN_##builtin);             \
  }
DEFINE_COMPLEX_COLUMNS(sum, SUM, TERM_X)
DEFINE_COMPLEX_COLUMNS(dot, DOT, TERM_PRODUCT)
DEFINE_COMPLEX_COLUMNS(dotc, DOTC, TERM_COMPLEX_PRODUCT)
DEFINE_COMPLEX_COLUMNS(asum, ASUM, TERM_SIZE)
DEFINE_COMPLEX_COLUMNS(absmax, ABSMAX, TERM_SIZE)
DEFINE_COMPLEX_COLUMNS(sumsq, SUMSQ, TERM_SQUARE)
DEFINE_COMPLEX_COLUMNS(distance_l1, DISTANCE_L1, TERM_GAP)
DEFINE_COMPLEX_COLUMNS(distance_sq, DISTANCE_SQ, TERM_SQUARED_GAP)
DEFINE_COMPLEX_COLUMNS(distance_max, DISTANCE_MAX, TERM_GAP)
#undef DEFINE_COMPLEX_COLUMNS
