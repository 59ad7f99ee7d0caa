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

typedef struct sumac_mean_estimate {
  sumac_estimate sum, weight;
} sumac_mean_estimate;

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

SUMAC_INLINE bool sumac_divides_safely(double x) {
  return (unsigned)(sumac_exponent_of(x) + 400) <= 2 * 400;
}

/* Long division in two steps. The mean of a few numbers is often a tie, and then neither loses a
 * bit, which leaves no doubt. */
SUMAC_INLINE sumac_estimate sumac_estimate_quotient(sumac_mean_estimate mean) {
  const sumac_compensated sum = sumac_two_sum(mean.sum.high, mean.sum.low);
  const sumac_compensated weight = sumac_two_sum(mean.weight.high, mean.weight.low);
  const double high = sum.sum / weight.sum + 0;
  const sumac_compensated rest =
      sumac_two_sum(sumac_fma(SUMAC_IEEE(-high), weight.sum, sum.sum), sum.error);
  const double low = (rest.sum - high * weight.error) / weight.sum + 0;
  const double lost = sumac_fabs(sumac_fma(SUMAC_IEEE(-low), weight.sum, rest.sum)) +
                      sumac_fabs(rest.error) + sumac_fabs(weight.error) + mean.sum.doubt +
                      mean.weight.doubt;
  const double doubt =
      0x1p-98 * sumac_fabs(high) +
      (mean.sum.doubt + sumac_fabs(high) * mean.weight.doubt) / sumac_fabs(weight.sum);
  const bool is_sound = (sumac_divides_safely(sum.sum) || (sum.sum == 0 && mean.sum.doubt == 0)) &&
                        sumac_divides_safely(weight.sum) &&
                        (mean.weight.doubt < 0x1p-20 * sumac_fabs(weight.sum));
  return (sumac_estimate){high, low, SUMAC_IEEE(!is_sound ? sumac_nan() : lost == 0 ? 0 : doubt)};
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

/* The same for a mean. Where both sums are single doubles, one division rounds rightly, and
 * rounding again to a float can only go wrong from a tie or among the subnormals. */
SUMAC_INLINE double sumac_round_mean_estimate(sumac_mean_estimate mean, bool to_float) {
  const double rest =
      sumac_fabs(mean.sum.low) + mean.sum.doubt + sumac_fabs(mean.weight.low) + mean.weight.doubt;
  if (rest == 0 && mean.weight.high > 0) {
    const double quotient = (mean.sum.high + 0) / mean.weight.high;
    uint64_t bits;
    __builtin_memcpy(&bits, &quotient, sizeof bits);
    if (!to_float)
      return quotient;
    if ((uint32_t)bits << 3 != 1U << 31 && sumac_fabs(quotient) >= 0x1p-126)
      return (float)quotient;
  }
  return sumac_round_estimate(sumac_estimate_quotient(mean), to_float);
}

SUMAC_IEEE_END

#endif
