/* The exponential and the logarithm, for the arguments that log-sum-exp gives them. A device has no
 * maths library, and a call would keep a CPU's loop from being vectorised. */
#ifndef SUMAC_DETAIL_OPS_EXPONENTIAL_H
#define SUMAC_DETAIL_OPS_EXPONENTIAL_H

#include <sumac/detail/ops/common.h>

/* The sum of exp(x) is exp(max) * (1 + rest). With the 1 apart, a tiny rest keeps its bits. */
typedef struct sumac_exponentials {
  double max, rest;
} sumac_exponentials;

SUMAC_IEEE_BEGIN

/* For x <= 0, or NaN. It is 2^k exp(r) with |r| <= ln(2) / 2, and 0 in place of a subnormal. Adding
 * `rounder` leaves k in the low bits. The first part of ln(2) is so short that k times it is exact.
 */
SUMAC_INLINE double sumac_exp_f64(double x) {
  const double rounder = 0x1.8p52;
  const double rounded = sumac_multiply_add(x, 0x1.71547652b82fep0, rounder), k = rounded - rounder;
  const double r =
      sumac_multiply_add(k, -0x1.a39ef35793c76p-33, sumac_multiply_add(k, -0x1.62e42feep-1, x));
  double factorial = 479001600, series = 1 / factorial;
  SUMAC_BATCH_LOOP
  for (int n = 12; n > 0; n--) {
    factorial /= n;
    series = sumac_multiply_add(series, r, 1 / factorial);
  }
  uint64_t bits;
  double power;
  __builtin_memcpy(&bits, &rounded, sizeof bits);
  bits = (bits + 1023) << 52;
  __builtin_memcpy(&power, &bits, sizeof power);
  return SUMAC_IEEE(x < -707 ? 0 : series * power);
}

SUMAC_INLINE float sumac_exp_f32(float x) {
  const float rounder = 0x1.8p23F;
  const float rounded = sumac_multiply_add_floats(x, 0x1.715476p0F, rounder);
  const float r = sumac_multiply_add_floats(rounded - rounder, -0x1.62e43p-1F, x);
  float factorial = 720, series = 1 / factorial;
  SUMAC_BATCH_LOOP
  for (int n = 6; n > 0; n--) {
    factorial /= (float)n;
    series = sumac_multiply_add_floats(series, r, 1 / factorial);
  }
  const float power = sumac_float_of_bits((sumac_bits_of_float(rounded) + 127) << 23);
  return SUMAC_IEEE(x < -86 ? 0 : series * power);
}

/* log(1 + x) for a finite x >= 0, or NaN. 1 + x is 2^k (1 + f) with 1 + f within a factor of
 * sqrt(2) of 1, and log(1 + f) is 2 atanh(f / (2 + f)). */
SUMAC_INLINE double sumac_log1p(double x) {
  const int k = sumac_exponent_of((1 + x) * 0x1.6a09e667f3bcdp0);
  const double f = SUMAC_IEEE(k == 0 ? x : (1 + x) * sumac_power_of_two(-k) - 1);
  const double s = f / (2 + f);
  double series = 1.0 / 19;
  SUMAC_BATCH_LOOP
  for (int n = 17; n > 0; n -= 2)
    series = sumac_multiply_add(series, s * s, 1.0 / n);
  return sumac_multiply_add(k, 0x1.62e42fefa39efp-1, 2 * s * series);
}

/* Equal infinities have no difference, and NaN passes to the rest. */
SUMAC_INLINE sumac_exponentials sumac_join_exponentials(sumac_exponentials a,
                                                        sumac_exponentials b) {
  const bool is_second = b.max > a.max;
  const double gap = SUMAC_IEEE(a.max == b.max ? 0 : -sumac_fabs(a.max - b.max));
  const double lesser = SUMAC_IEEE(is_second ? a.rest : b.rest);
  return (sumac_exponentials){
      SUMAC_IEEE(is_second ? b.max : a.max),
      sumac_multiply_add(1 + lesser, sumac_exp_f64(gap), SUMAC_IEEE(is_second ? b.rest : a.rest))};
}

SUMAC_IEEE_END

#endif
