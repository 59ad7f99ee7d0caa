/* Template: the sums and norms of f32 or f64. Terms are added in lanes of their own type, which are
 * emptied into doubles before their rounding errors can grow. */

/* `crossed` pairs each part of a complex x with the other part of y. */
typedef struct {
  VECTOR straight, crossed;
} T_(lane_sums);

typedef struct {
  sumac_complex_f64 straight, crossed;
} T_(sums);

VECTOR_INLINE T_(lane_sums) T_(add_term)(enum term term, T_(lane_sums) sums, VECTOR x, VECTOR y) {
  VECTOR base = term == TERM_GAP || term == TERM_SQUARED_GAP ? x - y : x;
  if (multiplies(term))
    sums.straight = T_(fused)(base, term >= TERM_PRODUCT ? y : base, sums.straight);
  else
    sums.straight += term == TERM_X ? base : T_(sizes)(base);
  if (term == TERM_COMPLEX_PRODUCT)
    sums.crossed = T_(fused)(x, T_(swap)(y, sizeof(ELEMENT)), sums.crossed);
  return sums;
}

/* Even lanes stay even, and odd ones odd. */
VECTOR_INLINE vector_f64 T_(to_doubles)(VECTOR v) {
#if SUMAC_ELEMENT_BITS == 64
  return v;
#else
  float lanes[LANES];
  memcpy(lanes, &v, sizeof v);
  return doubles_at_f32(lanes) + doubles_at_f32(lanes + LANES / 2);
#endif
}

typedef struct {
  vector_f64 straight, crossed;
} T_(lane_totals);

VECTOR_INLINE T_(lane_totals) T_(add_totals)(T_(lane_totals) a, T_(lane_totals) b) {
  return (T_(lane_totals)){a.straight + b.straight, a.crossed + b.crossed};
}

/* Reads `count` sweeps side by side, each into a total of its own. A term is rounded DEPTH + 4
 * times at most before it reaches a double, so a float sum errs by less than 2^-18. */
VECTOR_INLINE void T_(add_sweeps)(enum term term, const ELEMENT *x, const ELEMENT *y,
                                  struct sweeps sweeps, int count, T_(lane_totals) * totals) {
  enum { DEPTH = 48 };
  for (int64_t step = 0, i = 0; step < sweeps.steps;) {
    T_(lane_sums) sums[MOST_SWEEPS][2];
    UNROLLED
    for (int k = 0; k < count; k++)
      sums[k][0] = sums[k][1] = (T_(lane_sums)){{0}, {0}};
    int64_t end = at_most(sweeps.steps, step + DEPTH);
    SUMAC_ROLLED
    for (; step < end; step++, i += sweeps.advance) {
      UNROLLED
      for (int k = 0; k < count; k++) {
        int64_t at = i + k * sweeps.apart;
        ask_for_sweep(sweeps, term, x + at, y + at);
        sums[k][0] = T_(add_term)(term, sums[k][0], T_(load)(x + at), T_(load)(y + at));
        sums[k][1] =
            T_(add_term)(term, sums[k][1], T_(load)(x + at + LANES), T_(load)(y + at + LANES));
      }
    }
    UNROLLED
    for (int k = 0; k < count; k++) {
      totals[k].straight += T_(to_doubles)(sums[k][0].straight + sums[k][1].straight);
      totals[k].crossed += T_(to_doubles)(sums[k][0].crossed + sums[k][1].crossed);
    }
  }
}

/* The sums of the even and the odd terms of n >= LANES elements. The sweeps meet only at the end,
 * so reading one after another gives the same bits as reading them together. */
VECTOR_INLINE T_(sums) T_(add_up)(enum term term, const ELEMENT *x, const ELEMENT *y, int64_t n,
                                  enum sumac_fetch fetch) {
  const struct sweeps sweeps = sweeps_of(n, sizeof *x, sweeps_for(term), fetch);
  y = reads_y(term) ? y : x;
  T_(lane_totals) all = {{0}, {0}};
  if (fetch == SUMAC_FROM_MEMORY_IN_ORDER && are_separate(sweeps)) {
    SUMAC_ROLLED
    for (int64_t at = 0; at < sweeps.covered; at += sweeps.apart) {
      T_(lane_totals) total = {{0}, {0}};
      T_(add_sweeps)(term, x + at, y + at, sweeps, 1, &total);
      all = T_(add_totals)(all, total);
    }
  } else if (sweeps.steps > 0) {
    T_(lane_totals) totals[MOST_SWEEPS] = {all, all, all, all};
    T_(add_sweeps)(term, x, y, sweeps, sweeps_for(term), totals);
    UNROLLED
    for (int k = 0; k < sweeps_for(term); k++)
      all = T_(add_totals)(all, totals[k]);
  }

  T_(lane_sums) rest = {{0}, {0}};
  int64_t i = sweeps.covered;
  SUMAC_ROLLED
  for (; i + LANES <= n; i += LANES)
    rest = T_(add_term)(term, rest, T_(load)(x + i), T_(load)(y + i));
  if (i < n) {
    vector_u32 unseen = last_bytes((n - i) * (int)sizeof *x);
    rest = T_(add_term)(term, rest, (VECTOR)((vector_u32)T_(load)(x + n - LANES) & unseen),
                        (VECTOR)((vector_u32)T_(load)(y + n - LANES) & unseen));
  }
  return (T_(sums)){add_pairs(all.straight + T_(to_doubles)(rest.straight)),
                    add_pairs(all.crossed + T_(to_doubles)(rest.crossed))};
}

/* Whether no lane overflowed, and what underflowed does not matter. */
SUMAC_INLINE bool T_(in_range)(enum term term, double size) {
  return size < __builtin_inf() &&
         (SUMAC_ELEMENT_BITS == 64 || !multiplies(term) || size > 0x1p-100);
}

VECTOR_INLINE void T_(fold_sum)(const struct sumac_run *run, double *all, enum term term,
                                int builtin) {
  if (run->count >= LANES) {
    sumac_complex_f64 halves =
        T_(add_up)(term, run->input[0], run->input[1], run->count, run->fetch).straight;
    double sum = halves.re + halves.im;
    if (T_(in_range)(term, __builtin_fabs(sum))) {
      *all += sum;
      return;
    }
  }
  FOLD_GENERICALLY(builtin)(run, all);
}

DEFINE_FOLD(sum, fold_sum, TERM_X, SUMAC_BUILTIN_SUM)
DEFINE_FOLD(asum, fold_sum, TERM_SIZE, SUMAC_BUILTIN_ASUM)
DEFINE_FOLD(sumsq, fold_sum, TERM_SQUARE, SUMAC_BUILTIN_SUMSQ)
DEFINE_FOLD(dot, fold_sum, TERM_PRODUCT, SUMAC_BUILTIN_DOT)
DEFINE_FOLD(distance_l1, fold_sum, TERM_GAP, SUMAC_BUILTIN_DISTANCE_L1)
DEFINE_FOLD(distance_sq, fold_sum, TERM_SQUARED_GAP, SUMAC_BUILTIN_DISTANCE_SQ)

DEFINE_FOLD(mean, fold_mean, T_(sum))

#if SUMAC_ELEMENT_BITS == 32
/* As add_up(), with every step in double. */
VECTOR_INLINE sums_f64 add_up_in_double(enum term term, const float *x, const float *y, int64_t n) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double), CHAINS = 4, STRIDE = CHAINS * WIDTH };
  y = reads_y(term) ? y : x;
  lane_sums_f64 sums[CHAINS] = {{{0}, {0}}};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + STRIDE <= n; i += STRIDE) {
    look_ahead(x + i, STRIDE * sizeof *x);
    if (reads_y(term))
      look_ahead(y + i, STRIDE * sizeof *y);
    UNROLLED
    for (int k = 0; k < CHAINS; k++)
      sums[k] = add_term_f64(term, sums[k], doubles_at_f32(x + i + k * WIDTH),
                             doubles_at_f32(y + i + k * WIDTH));
  }
  lane_sums_f64 all = {(sums[0].straight + sums[1].straight) +
                           (sums[2].straight + sums[3].straight),
                       (sums[0].crossed + sums[1].crossed) + (sums[2].crossed + sums[3].crossed)};
  SUMAC_ROLLED
  for (; i < n; i += WIDTH) {
    const int64_t at = at_most(n - WIDTH, i);
    const vector_u32 unseen = last_bytes(at_most(WIDTH, n - i) * (int)sizeof(double));
    all = add_term_f64(term, all, (vector_f64)((vector_u32)doubles_at_f32(x + at) & unseen),
                       (vector_f64)((vector_u32)doubles_at_f32(y + at) & unseen));
  }
  return (sums_f64){add_pairs(all.straight), add_pairs(all.crossed)};
}

VECTOR_INLINE void fold_sum_in_double_f32(const struct sumac_run *run, double *all, enum term term,
                                          int builtin) {
  if (run->count < LANES) {
    FOLD_GENERICALLY(builtin)(run, all);
    return;
  }
  const sumac_complex_f64 halves =
      add_up_in_double(term, run->input[0], run->input[1], run->count).straight;
  *all += halves.re + halves.im;
}

DEFINE_FOLD(sum_in_double, fold_sum_in_double, TERM_X, SUMAC_BUILTIN_SUM)
DEFINE_FOLD(asum_in_double, fold_sum_in_double, TERM_SIZE, SUMAC_BUILTIN_ASUM)
DEFINE_FOLD(sumsq_in_double, fold_sum_in_double, TERM_SQUARE, SUMAC_BUILTIN_SUMSQ)
DEFINE_FOLD(dot_in_double, fold_sum_in_double, TERM_PRODUCT, SUMAC_BUILTIN_DOT)
DEFINE_FOLD(distance_l1_in_double, fold_sum_in_double, TERM_GAP, SUMAC_BUILTIN_DISTANCE_L1)
DEFINE_FOLD(distance_sq_in_double, fold_sum_in_double, TERM_SQUARED_GAP, SUMAC_BUILTIN_DISTANCE_SQ)
DEFINE_FOLD(mean_in_double, fold_mean, sum_in_double_f32)

VECTOR_KERNEL void distance_max_in_double_f32(const struct sumac_run *run, void *all) {
  FOLD_GENERICALLY(SUMAC_BUILTIN_DISTANCE_MAX)(run, all);
}
#endif

/* Plain squares, unless their sum shows that some needed scaling. */
VECTOR_KERNEL void T_(nrm2)(const struct sumac_run *run, void *all) {
#if SUMAC_ELEMENT_BITS == 64
  double squares = 0;
  T_(sumsq)(run, &squares);
  if (squares > 0x1p-900 && squares < 0x1p972) {
    ((sumac_squares *)all)->medium += squares;
    return;
  }
  OP_(any, accumulator) nonzero = 0;
  T_(any)(run, &nonzero);
  if (nonzero)
    FOLD_GENERICALLY(SUMAC_BUILTIN_NRM2)(run, all);
#else
  T_(sumsq)(run, all);
#endif
}
