/* An exact mean, in one sumac_exact. The low limbs hold the sum of the weighted terms and the high
 * ones that of the weights, each shifted so that the last bit of its least term is the first of its
 * limbs. So it merges, travels and is saved as any exact sum is. */
#ifndef SUMAC_DETAIL_LONG_MEAN_H
#define SUMAC_DETAIL_LONG_MEAN_H

#include <sumac/detail/descriptor.h>
#include <sumac/detail/long_sum.h>

enum {
  SUMAC_MEAN_SUM_LIMBS = 133, /* for 2^59 of the largest products */
  SUMAC_MEAN_SUM_SHIFT = 2 * 1074 - SUMAC_LONG_SUM_BIAS,
  SUMAC_MEAN_WEIGHT_SHIFT = 32 * SUMAC_MEAN_SUM_LIMBS + 1074 - SUMAC_LONG_SUM_BIAS
};

static inline int sumac_is_exact_mean(int builtin) {
  return builtin == SUMAC_BUILTIN_EXACT_MEAN || builtin == SUMAC_BUILTIN_EXACT_WEIGHTED_MEAN;
}

/* Carried limbs, of which `top` is the highest that is not zero, or -1. */
struct sumac_limbs {
  const int64_t *words;
  int top;
};

static inline struct sumac_limbs sumac_limbs_up_to(const int64_t *words, int top) {
  while (top >= 0 && words[top] == 0)
    top--;
  const struct sumac_limbs limbs = {words, top};
  return limbs;
}

/* Limb i of the magnitude. */
static inline int64_t sumac_limb_at(struct sumac_limbs x, int i) {
  return i < 0 || i > x.top ? 0 : x.words[x.top] < 0 ? -x.words[i] : x.words[i];
}

/* The sign of |sum| * 2^shift - factor * |weight|, for a factor below 2^58. */
static inline int sumac_compare_multiples(struct sumac_limbs sum, int shift,
                                          struct sumac_limbs weight, int64_t factor) {
  const int limbs = shift >> 5;
  const int last = sum.top + limbs > weight.top ? sum.top + limbs : weight.top;
  __int128_t carry = 0;
  uint32_t below = 0;
  for (int i = limbs < 0 ? limbs : 0; i <= last; i++) {
    carry += (__int128_t)(sumac_limb_at(sum, i - limbs) * ((int64_t)1 << (shift & 31))) -
             (__int128_t)factor * sumac_limb_at(weight, i);
    below |= (uint32_t)carry;
    carry >>= 32;
  }
  return carry < 0 ? -1 : carry > 0 || below != 0;
}

/* The leading bits of |sum / weight|, as sumac_long_sum_leading_bits() gives them. Those of the two
 * numbers give a 56-bit quotient that is off by less than 1, and one comparison says which way. */
static inline uint64_t sumac_quotient_bits(struct sumac_limbs sum, struct sumac_limbs weight,
                                           int *exponent) {
  enum { BITS = 56 };
  int sum_exponent, weight_exponent;
  uint64_t rest = sumac_long_sum_leading_bits(sum.words, sum.top, &sum_exponent) >> 1;
  const uint64_t divisor =
      sumac_long_sum_leading_bits(weight.words, weight.top, &weight_exponent) >> 1;
  uint64_t halves = 0;
  for (int i = 0; i < BITS + 2; i++) {
    halves = 2 * halves + (rest >= divisor);
    rest = 2 * (rest >= divisor ? rest - divisor : rest);
  }
  const int64_t nearest = (int64_t)(halves + 1) / 2;
  const int shift = BITS - sum_exponent + weight_exponent;
  const uint64_t bits =
      (uint64_t)(2 * nearest + sumac_compare_multiples(sum, shift, weight, nearest));
  *exponent = -1074 - shift - 1 - __builtin_clzll(bits);
  return bits << __builtin_clzll(bits);
}

/* As sumac_long_sum_round(), for the quotient. NaN if the weights add up to zero. */
static inline uint64_t sumac_long_mean_round(int64_t *words, int exponent_bits, int fraction_bits) {
  const int top = sumac_long_sum_carry(words);
  const struct sumac_limbs weight = {words + SUMAC_MEAN_SUM_LIMBS, top - SUMAC_MEAN_SUM_LIMBS};
  const int plus = words[SUMAC_LONG_SUM_PLUS_INFINITY] != 0;
  const int minus = words[SUMAC_LONG_SUM_MINUS_INFINITY] != 0;
  const uint64_t infinity = ((1ULL << exponent_bits) - 1) << fraction_bits;
  if (weight.top < 0 || words[SUMAC_LONG_SUM_NAN] != 0 || (plus && minus))
    return infinity | 1ULL << (fraction_bits - 1);
  const int turns = words[top] < 0;
  if (plus || minus)
    return (uint64_t)(minus != turns) << (exponent_bits + fraction_bits) | infinity;
  const struct sumac_limbs sum = sumac_limbs_up_to(words, SUMAC_MEAN_SUM_LIMBS - 1);
  if (sum.top < 0)
    return 0;
  int exponent;
  const uint64_t bits = sumac_quotient_bits(sum, weight, &exponent);
  return sumac_round_bits((words[sum.top] < 0) != turns, bits, exponent, exponent_bits,
                          fraction_bits);
}

#endif
