/* Template: the variance of f32 or f64, from sums of deviations in double lanes. */

/* Of n elements that fill a vector of doubles at least. Even and odd ones are kept apart. */
VECTOR_KERNEL struct deviations T_(deviations_from)(sumac_complex_f64 origin, const ELEMENT *x,
                                                    int64_t n) {
  enum { WIDTH = VECTOR_BYTES / sizeof(double), CHAINS = 4, STRIDE = CHAINS * WIDTH };
  vector_f64 origins = {origin.re, origin.im};
  origins = __builtin_shufflevector(origins, origins, EACH_LANE_64(REMAINDER, 2));
  vector_f64 sums[CHAINS] = {{0}};
  vector_f64 squares[CHAINS] = {{0}};
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i + STRIDE <= n; i += STRIDE) {
    look_ahead(x + i, STRIDE * sizeof *x);
    UNROLLED
    for (int k = 0; k < CHAINS; k++) {
      vector_f64 deviations = T_(doubles_at)(x + i + k * WIDTH) - origins;
      sums[k] += deviations;
      squares[k] = fused_f64(deviations, deviations, squares[k]);
    }
  }
  vector_f64 sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  vector_f64 square = (squares[0] + squares[1]) + (squares[2] + squares[3]);
  SUMAC_ROLLED
  for (; i < n; i += WIDTH) {
    vector_f64 deviations = T_(doubles_at)(x + at_most(n - WIDTH, i)) - origins;
    vector_u32 unseen = last_bytes(at_most(WIDTH, n - i) * (int)sizeof(double));
    deviations = (vector_f64)((vector_u32)deviations & unseen);
    sum += deviations;
    square = fused_f64(deviations, deviations, square);
  }
  return (struct deviations){add_pairs(sum), add_pairs(square)};
}

/* Appends n numbers, STAGE or twice that at most, to the spreads of `parts` interleaved sequences.
 * Returns false if it declines them. */
VECTOR_INLINE bool T_(append_spreads)(OP_(variance, parts) * spreads, int parts, const ELEMENT *x,
                                      int64_t n) {
  if (n < VECTOR_BYTES / (int)sizeof(double))
    return false;
  double count = (double)n / parts;
  sumac_complex_f64 origin = {x[0], x[parts - 1]};
  for (int attempt = 0;; attempt++) {
    struct deviations all = T_(deviations_from)(origin, x, n);
    double squares = all.squares.re + all.squares.im;
    if (!(squares < __builtin_inf()))
      return false;
    if (parts == 1)
      all = (struct deviations){{all.sum.re + all.sum.im, 0}, {squares, 0}};
    sumac_moments re = moments_of(count, all.sum.re, all.squares.re);
    sumac_moments im = moments_of(count, all.sum.im, all.squares.im);
    /* An origin far from the mean cancels bits, which only a float result can spare. */
    if (SUMAC_ELEMENT_BITS == 64 && attempt == 0 && re.squares + im.squares < squares / 8) {
      origin =
          (sumac_complex_f64){origin.re + re.offset, origin.im + (parts == 1 ? re : im).offset};
      continue;
    }
    spreads[0] = OP_(variance, combine)(spreads[0], (OP_(variance, parts)){origin.re, re});
    if (parts == 2)
      spreads[1] = OP_(variance, combine)(spreads[1], (OP_(variance, parts)){origin.im, im});
    return true;
  }
}

VECTOR_KERNEL void T_(variance)(const struct sumac_run *run, void *all) {
  for (int64_t first = 0; first < run->count; first += STAGE) {
    struct sumac_run block = stage_of(run, first);
    block.input[0] = (const ELEMENT *)run->input[0] + first;
    if (!T_(append_spreads)(all, 1, block.input[0], block.count))
      FOLD_GENERICALLY(SUMAC_BUILTIN_VARIANCE)(&block, all);
  }
}
