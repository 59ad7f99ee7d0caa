/* Template: the exponential and the logarithm in vectors of f32 or f64, by the methods of
 * <sumac/detail/ops/exponential.h>. The polynomials are Chebyshev interpolants, which are within
 * about two units in the last place. */

/* Of an even degree, with the highest coefficient first. Two chains halve the latency. */
VECTOR_INLINE VECTOR T_(polynomial)(const ELEMENT *coefficients, int degree, VECTOR x) {
  VECTOR even = T_(spread)(coefficients[0]), odd = T_(spread)(coefficients[1]);
  UNROLLED
  for (int i = 2; i < degree; i += 2) {
    even = T_(fused)(even, x * x, T_(spread)(coefficients[i]));
    odd = T_(fused)(odd, x * x, T_(spread)(coefficients[i + 1]));
  }
  return T_(fused)(T_(fused)(even, x, odd), x, T_(spread)(coefficients[degree]));
}

/* sum + exp(x), for x <= 0 or NaN. From `lowest` down, the power of two has no bits. */
VECTOR_INLINE VECTOR T_(add_exponential)(VECTOR sum, VECTOR x) {
#if SUMAC_ELEMENT_BITS == 64
  enum { FRACTION_BITS = 52, DEGREE = 10 };
  const double rounder = 0x1.8p52 + 1023, lowest = -709;
  const double coefficients[] = {0x1.2891d4ffbb0f9p-22,
                                 0x1.72e18c85be861p-19,
                                 0x1.a019b8ca26fcfp-16,
                                 0x1.a019945892531p-13,
                                 0x1.6c16c1789d1d7p-10,
                                 0x1.11111123dbdd5p-7,
                                 0x1.5555555553d37p-5,
                                 0x1.5555555550cf4p-3,
                                 0x1.0000000000001p-1,
                                 0x1.0000000000006p+0,
                                 1};
#else
  enum { FRACTION_BITS = 23, DEGREE = 4 };
  const float rounder = 0x1.8p23F + 127, lowest = -88;
  const float coefficients[] = {0x1.120be2p-7F, 0x1.570c78p-5F, 0x1.5554dcp-3F, 0x1.fffe58p-2F, 1};
#endif
  x = T_(greater)(T_(spread)(lowest), x);
  const VECTOR rounded =
      T_(fused)(x, T_(spread)((ELEMENT)0x1.71547652b82fep0), T_(spread)(rounder));
  const VECTOR r = T_(fused)(rounded - rounder, T_(spread)((ELEMENT)-0x1.62e42fefa39efp-1), x);
  VECTOR series = T_(polynomial)(coefficients, DEGREE, r);
  if (SUMAC_ELEMENT_BITS == 32)
    series = T_(fused)(series, r, T_(spread)(1));
  return T_(fused)(series, (VECTOR)((BITS)rounded << FRACTION_BITS), sum);
}

#if SUMAC_ELEMENT_BITS == 64
/* The arrays of these two have room for a vector more. */
VECTOR_KERNEL void exponentiate_all(double *gaps, int64_t n) {
  memset(gaps + n, 0, VECTOR_BYTES);
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += LANES) {
    const vector_f64 v = add_exponential_f64((vector_f64){0}, load_f64(gaps + i));
    memcpy(gaps + i, &v, sizeof v);
  }
}

/* logs[i] = max[i] + log(1 + rest[i]). It overwrites the others. One loop would wait for each
 * division. */
VECTOR_KERNEL void add_logarithms(double *max, double *rest, int64_t n, double *logs) {
  const double coefficients[] = {0x1.54710166f7a8cp-3,
                                 0x1.7382687cd8370p-3,
                                 0x1.c71fcf7df6060p-3,
                                 0x1.24924627dc195p-2,
                                 0x1.9999999b88f9dp-2,
                                 0x1.55555555553b6p-1,
                                 2};
  /* It carries into the exponent from the root of 2 on. */
  const uint64_t rounder = 0x3ff0000000000000 - 0x3fe6a09e667f3bcd;
  memset(max + n, 0, VECTOR_BYTES);
  memset(rest + n, 0, VECTOR_BYTES);
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += LANES) {
    const vector_f64 x = load_f64(rest + i);
    const vector_u64 biased = ((vector_u64)(1 + x) + rounder) >> 52;
    const vector_f64 power = (vector_f64)(biased << 52),
                     ratio = (x + (1 - power)) / (x + (1 + power));
    const vector_f64 exponent = (vector_f64)(biased | 0x433ULL << 52) - (0x1p52 + 1023);
    const vector_f64 whole =
        fused_f64(exponent, spread_f64(0x1.62e42fefa39efp-1), load_f64(max + i));
    memcpy(rest + i, &ratio, sizeof ratio);
    memcpy(logs + i, &whole, sizeof whole);
  }
  SUMAC_ROLLED
  for (int64_t i = 0; i < n; i += LANES) {
    const vector_f64 ratio = load_f64(rest + i);
    const vector_f64 v =
        fused_f64(ratio, polynomial_f64(coefficients, 6, ratio * ratio), load_f64(logs + i));
    memcpy(logs + i, &v, sizeof v);
  }
}

/* Equal infinities have no difference. */
SUMAC_INLINE double gap_between(double a, double b) { return a == b ? 0 : -__builtin_fabs(a - b); }

SUMAC_INLINE bool is_empty(sumac_exponentials all) {
  return (all.max == -__builtin_inf()) & (all.rest >= 0);
}
#endif
