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
#if SUMAC_T_BITS == 64
  return v;
#else
  float lanes[LANES];
  memcpy(lanes, &v, sizeof v);
  return doubles_at_f32(lanes) + doubles_at_f32(lanes + LANES / 2);
#endif
}

/* The sums of the even and the odd terms of n >= LANES elements. A term is rounded DEPTH + 6 times
 * at most before it reaches a double, so a float sum errs by less than 2^-18. */
VECTOR_INLINE T_(sums)
    T_(add_up)(enum term term, const ELEMENT *x, const ELEMENT *y, int64_t n, bool uncached) {
  enum { DEPTH = 48, MOST_CHAINS = 2 * MOST_STREAMS };
  const int chains = 2 * streams_for(term);
  const struct streams streams = streams_of(n, sizeof *x, streams_for(term), uncached);
  y = reads_y(term) ? y : x;
  vector_f64 straight = {0};
  vector_f64 crossed = {0};
  for (int64_t step = 0, i = 0; step < streams.steps;) {
    T_(lane_sums) sums[MOST_CHAINS];
    UNROLLED
    for (int k = 0; k < chains; k++)
      sums[k] = (T_(lane_sums)){{0}, {0}};
    int64_t end = at_most(streams.steps, step + DEPTH);
    SUMAC_ROLLED
    for (; step < end; step++, i += streams.advance) {
      UNROLLED
      for (int k = 0; k < chains; k++) {
        int64_t at = i + k / 2 * streams.apart + k % 2 * LANES;
        if (k % 2 == 0)
          ask_for_stream(streams, term, x + at, y + at);
        sums[k] = T_(add_term)(term, sums[k], T_(load)(x + at), T_(load)(y + at));
      }
    }
    UNROLLED
    for (int k = 0; k < chains - 1; k++) {
      /* A tree: pairs from the front join the queue at the back. */
      T_(lane_sums) a = sums[2 * k % chains];
      T_(lane_sums) b = sums[(2 * k + 1) % chains];
      sums[k] = (T_(lane_sums)){a.straight + b.straight, a.crossed + b.crossed};
    }
    straight += T_(to_doubles)(sums[chains - 2].straight);
    crossed += T_(to_doubles)(sums[chains - 2].crossed);
  }

  T_(lane_sums) rest = {{0}, {0}};
  int64_t i = streams.covered;
  SUMAC_ROLLED
  for (; i + LANES <= n; i += LANES)
    rest = T_(add_term)(term, rest, T_(load)(x + i), T_(load)(y + i));
  if (i < n) {
    vector_u32 unseen = last_bytes((n - i) * (int)sizeof *x);
    rest = T_(add_term)(term, rest, (VECTOR)((vector_u32)T_(load)(x + n - LANES) & unseen),
                        (VECTOR)((vector_u32)T_(load)(y + n - LANES) & unseen));
  }
  return (T_(sums)){add_pairs(straight + T_(to_doubles)(rest.straight)),
                    add_pairs(crossed + T_(to_doubles)(rest.crossed))};
}

/* Whether no lane overflowed, and what underflowed does not matter. */
SUMAC_INLINE bool T_(in_range)(enum term term, double size) {
  return size < __builtin_inf() && (SUMAC_T_BITS == 64 || !multiplies(term) || size > 0x1p-100);
}

VECTOR_INLINE void T_(fold_sum)(const struct sumac_run *run, double *all, enum term term,
                                int builtin) {
  if (run->count >= LANES) {
    sumac_complex_f64 halves =
        T_(add_up)(term, run->input[0], run->input[1], run->count, run->uncached).straight;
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

VECTOR_KERNEL void T_(mean)(const struct sumac_run *run, void *all) {
  OP_(mean, parts) *parts = all;
  parts->count += run->count;
  T_(sum)(run, &parts->sum);
}

/* Plain squares, unless their sum shows that some needed scaling. */
VECTOR_KERNEL void T_(nrm2)(const struct sumac_run *run, void *all) {
#if SUMAC_T_BITS == 64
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
