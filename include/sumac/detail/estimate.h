/* A short way to an exact sum's result. Two doubles hold the sum so closely that its rounding is
 * nearly always certain, and a third says how closely. */
#ifndef SUMAC_DETAIL_ESTIMATE_H
#define SUMAC_DETAIL_ESTIMATE_H

#include <sumac/detail/ops/common.h>

SUMAC_IEEE_BEGIN

/* The true sum is within about `doubt` of high + low. Overflow, infinities and NaN make that NaN.
 */
typedef struct sumac_estimate {
  double high, low, doubt;
} sumac_estimate;

/* For a term that is about as small as `low`. */
SUMAC_INLINE sumac_estimate sumac_estimate_small_term(sumac_estimate sum, double term) {
  const sumac_compensated low = sumac_two_sum(sum.low, term);
  return (sumac_estimate){sum.high, low.sum, sum.doubt + sumac_fabs(low.error)};
}

SUMAC_INLINE sumac_estimate sumac_estimate_term(sumac_estimate sum, double term) {
  const sumac_compensated high = sumac_two_sum(sum.high, term);
  return sumac_estimate_small_term((sumac_estimate){high.sum, sum.low, sum.doubt}, high.error);
}

SUMAC_INLINE sumac_estimate sumac_join_estimates(sumac_estimate a, sumac_estimate b) {
  a.doubt += b.doubt;
  return sumac_estimate_small_term(sumac_estimate_term(a, b.high), b.low);
}

/* a + b, rounded once. For a float the double is rounded to odd first, which loses nothing. */
SUMAC_INLINE double sumac_round_pair(double a, double b, bool to_float) {
  const sumac_compensated both = sumac_two_sum(a, b);
  if (!to_float)
    return both.sum;
  uint64_t bits;
  __builtin_memcpy(&bits, &both.sum, sizeof bits);
  const bool is_inexact = both.error != 0;
  bits = (bits - (is_inexact & ((both.error < 0) != (both.sum < 0)))) | is_inexact;
  double odd;
  __builtin_memcpy(&odd, &bits, sizeof odd);
  return (float)odd;
}

/* The true sum, rounded once; NaN if that is in doubt. The margin allows for the roundings in the
 * doubt itself and in the two bounds. */
SUMAC_INLINE double sumac_round_estimate(sumac_estimate sum, bool to_float) {
  if (sum.doubt == 0)
    return sumac_round_pair(sum.high, sum.low, to_float);
  const double margin = 2 * sum.doubt + 0x1p-50 * sumac_fabs(sum.low);
  const double least = sumac_round_pair(sum.high, sum.low - margin, to_float);
  const double most = sumac_round_pair(sum.high, sum.low + margin, to_float);
  return SUMAC_IEEE(least == most && least != 0 ? least : sumac_nan());
}

SUMAC_IEEE_END

#endif
