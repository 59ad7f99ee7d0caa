/* Template: the product of f32, f64 or a complex type, in lanes of doubles. */
#define IS_COMPLEX (SUMAC_ELEMENT_IS(SUMAC_COMPLEX) != 0)
#define WIDTH (VECTOR_BYTES / (int)sizeof(double))

/* A vector's worth of elements. Doubles are rescaled, which counts in *exponents. */
VECTOR_INLINE struct factors T_(factors_at)(const ELEMENT *x, vector_u64 *exponents) {
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
  const vector_f64 low = SUMAC_JOIN(doubles_at_f, SUMAC_ELEMENT_BITS)(&x->re);
  const vector_f64 high = SUMAC_JOIN(doubles_at_f, SUMAC_ELEMENT_BITS)(&x[WIDTH / 2].re);
  const struct factors factors = {__builtin_shufflevector(low, high, EACH_LANE_64(TWICE_PLUS, 0)),
                                  __builtin_shufflevector(low, high, EACH_LANE_64(TWICE_PLUS, 1))};
#else
  const struct factors factors = {T_(doubles_at)(x), {0}};
#endif
  return SUMAC_ELEMENT_BITS == 64 ? rescale_lanes(factors, IS_COMPLEX, exponents) : factors;
}

/* A rescaled double is 2^-52 at least, so this many factors follow one without leaving the range.
 */
enum { T_(FACTORS) = SUMAC_ELEMENT_BITS == 64 ? 16 : SUMAC_FLOAT_FACTORS };

/* A step of a sweep has two vectors' worth of bytes. */
enum { T_(FACTORS_A_STEP) = 2 * LANES / WIDTH };

/* Reads `count` sweeps side by side, each into a product of its own. Returns how many times it
 * rescaled. */
VECTOR_INLINE int64_t T_(multiply_sweeps)(const ELEMENT *x, struct sweeps sweeps, int count,
                                          struct factors *products, vector_u64 *exponents) {
  enum {
    CHAINS = T_(FACTORS_A_STEP) > 1 ? 2 : 1,
    DEPTH = T_(FACTORS) * CHAINS / T_(FACTORS_A_STEP)
  };
  struct factors chains[MOST_SWEEPS][CHAINS];
  int64_t rescalings = SUMAC_ELEMENT_BITS == 64 ? sweeps.steps * count * T_(FACTORS_A_STEP) : 0;
  UNROLLED
  for (int k = 0; k < count * CHAINS; k++)
    chains[k / CHAINS][k % CHAINS] = ones();
  for (int64_t step = 0, i = 0; step < sweeps.steps; rescalings += count * CHAINS) {
    const int64_t end = at_most(sweeps.steps, step + DEPTH);
    SUMAC_ROLLED
    for (; step < end; step++, i += sweeps.advance) {
      UNROLLED
      for (int k = 0; k < count; k++) {
        const ELEMENT *next = x + i + k * sweeps.apart;
        look_ahead(next, 2 * VECTOR_BYTES);
        UNROLLED
        for (int v = 0; v < T_(FACTORS_A_STEP); v++)
          chains[k][v % CHAINS] = multiply_lanes(
              chains[k][v % CHAINS], T_(factors_at)(next + v * WIDTH, exponents), IS_COMPLEX);
      }
    }
    UNROLLED
    for (int k = 0; k < count * CHAINS; k++)
      chains[k / CHAINS][k % CHAINS] =
          rescale_lanes(chains[k / CHAINS][k % CHAINS], IS_COMPLEX, exponents);
  }
  UNROLLED
  for (int k = 0; k < count; k++)
    products[k] =
        CHAINS > 1 ? multiply_lanes(chains[k][0], chains[k][CHAINS - 1], IS_COMPLEX) : chains[k][0];
  return rescalings;
}

VECTOR_KERNEL void T_(prod)(const struct sumac_run *run, void *accumulator) {
  enum { SWEEPS = IS_COMPLEX && VECTOR_BYTES < 64 ? MOST_SWEEPS / 2 : MOST_SWEEPS };
  const ELEMENT *x = run->input[0];
  const struct sweeps sweeps = sweeps_of(run->count, sizeof *x, SWEEPS, run->fetch);
  struct sumac_run rest = *run;
  if (sweeps.steps > 0) {
    struct factors products[SWEEPS];
    vector_u64 exponents = {0};
    int64_t rescalings = 0;
    /* Either way gives the same bits, as for a sum. */
    if (run->fetch == SUMAC_FROM_MEMORY_IN_ORDER && are_separate(sweeps)) {
      SUMAC_ROLLED
      for (int k = 0; k < SWEEPS; k++)
        rescalings +=
            T_(multiply_sweeps)(x + k * sweeps.apart, sweeps, 1, &products[k], &exponents);
    } else {
      rescalings = T_(multiply_sweeps)(x, sweeps, SWEEPS, products, &exponents);
    }
    UNROLLED
    for (int k = 1; k < SWEEPS; k++)
      products[0] = multiply_lanes(products[0], products[k], IS_COMPLEX);

    OP_(prod, accumulator) all = *(OP_(prod, accumulator) *)accumulator;
    for (int lane = 0; lane < WIDTH; lane++) {
      const int64_t exponent = (int64_t)exponents[lane] - rescalings * EXPONENT_BIAS;
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
      const sumac_scaled_complex own = {{products[0].re[lane], products[0].im[lane]}, exponent};
#else
      const sumac_scaled own = {products[0].re[lane], exponent};
#endif
      all = OP_(prod, combine)(all, own);
    }
    /* Complex lanes start from 1 + 0i, which makes NaN of an infinity. */
    if (!IS_COMPLEX || !any_set((vector_u8)((products[0].re + products[0].im) * 0 != 0))) {
      *(OP_(prod, accumulator) *)accumulator = all;
      rest.input[0] = x + sweeps.covered;
      rest.count -= sweeps.covered;
    }
  }
  FOLD_GENERICALLY(SUMAC_BUILTIN_PROD)(&rest, accumulator);
}

#undef IS_COMPLEX
#undef WIDTH
