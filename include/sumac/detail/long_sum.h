/* The arithmetic of sumac_exact, for the host and for devices. It is all in integers, so the
 * floating-point mode has no say.
 *
 * The words are 200 signed limbs, where limb i weighs 2^(32 i - 3232), then the counts of NaN, +inf
 * and -inf, and a spare. That holds any product of three doubles. A limb has room for many 32-bit
 * digits, so carries wait, and two sums merge by adding their words in any order.
 *
 * A sum that is handed from one function to another has every word below 2^62 in magnitude. */
#ifndef SUMAC_DETAIL_LONG_SUM_H
#define SUMAC_DETAIL_LONG_SUM_H

#include <sumac/exact.h>

enum {
  SUMAC_LONG_SUM_LIMBS = 200,
  SUMAC_LONG_SUM_BIAS = 3232, /* the position of the bit that weighs 1 */
  SUMAC_LONG_SUM_NAN = 200,
  SUMAC_LONG_SUM_PLUS_INFINITY = 201,
  SUMAC_LONG_SUM_MINUS_INFINITY = 202
};

/* words[first + i] += digit[i], for i < count, adds one term. |digit[i]| < 2^32. A finite term of
 * 1, 2 or 3 factors has 3, 5 or 6 digits, and any other term has one, on its counter. */
struct sumac_term_digits {
  int first;
  int count;
  int64_t digit[7];
};

/* A finite double is mantissa * 2^exponent. */
struct sumac_factor {
  uint64_t mantissa;
  int exponent;
  int negative;
};

/* The exponent of infinities, whose mantissa is 2^52, and of NaNs. */
enum { SUMAC_FACTOR_NOT_FINITE = 972 };

static inline struct sumac_factor sumac_factor_of_bits(uint64_t bits) {
  const int field = (int)(bits >> 52) & 0x7ff;
  const struct sumac_factor factor = {(bits & 0xfffffffffffffULL) | (uint64_t)(field != 0) << 52,
                                      field + (field == 0) - 1075, (int)(bits >> 63)};
  return factor;
}

static inline struct sumac_factor sumac_factor_of(double value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return sumac_factor_of_bits(bits);
}

static inline int sumac_factor_is_finite(struct sumac_factor factor) {
  return factor.exponent != SUMAC_FACTOR_NOT_FINITE;
}

/* Whether this factor makes NaN of a product in which some factor is not finite. */
static inline int sumac_factor_spoils(struct sumac_factor factor) {
  return factor.mantissa == 0 || (!sumac_factor_is_finite(factor) && factor.mantissa != 1ULL << 52);
}

static inline struct sumac_term_digits sumac_digits_not_finite(int is_nan, int negative) {
  const struct sumac_term_digits digits = {
      is_nan ? SUMAC_LONG_SUM_NAN : SUMAC_LONG_SUM_PLUS_INFINITY + negative, 1, {1}};
  return digits;
}

/* The digits of (low + middle * 2^64 + high * 2^128) * 2^exponent, where high < 2^32. */
static inline struct sumac_term_digits sumac_digits_place(uint64_t low, uint64_t middle,
                                                          uint64_t high, int exponent, int negative,
                                                          int count) {
  const unsigned position = (unsigned)(exponent + SUMAC_LONG_SUM_BIAS);
  const unsigned shift = position % 32;
  const uint64_t part0 = low << shift;
  const uint64_t part1 = middle << shift | low >> 32 >> (32 - shift);
  const uint64_t part2 = high << shift | middle >> 32 >> (32 - shift);
  const int64_t sign = -(int64_t)negative;
  const struct sumac_term_digits digits = {
      (int)(position / 32),
      count,
      {((int64_t)(uint32_t)part0 ^ sign) - sign, ((int64_t)(part0 >> 32) ^ sign) - sign,
       ((int64_t)(uint32_t)part1 ^ sign) - sign, ((int64_t)(part1 >> 32) ^ sign) - sign,
       ((int64_t)(uint32_t)part2 ^ sign) - sign, ((int64_t)(part2 >> 32) ^ sign) - sign, 0}};
  return digits;
}

/* The three digits of value * 2^exponent. */
static inline struct sumac_term_digits sumac_digits_of_scaled(int64_t value, int exponent) {
  const uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  return sumac_digits_place(magnitude, 0, 0, exponent, value < 0, 3);
}

static inline struct sumac_term_digits sumac_digits_of(double value) {
  const struct sumac_factor x = sumac_factor_of(value);
  if (!sumac_factor_is_finite(x))
    return sumac_digits_not_finite(sumac_factor_spoils(x), x.negative);
  return sumac_digits_place(x.mantissa, 0, 0, x.exponent, x.negative, 3);
}

/* Of a * b * 2^shift. */
static inline struct sumac_term_digits sumac_digits_of_shifted(double a, double b, int shift) {
  const struct sumac_factor x = sumac_factor_of(a);
  const struct sumac_factor y = sumac_factor_of(b);
  const int negative = x.negative ^ y.negative;
  if (!sumac_factor_is_finite(x) || !sumac_factor_is_finite(y))
    return sumac_digits_not_finite(sumac_factor_spoils(x) || sumac_factor_spoils(y), negative);
  const __uint128_t xy = (__uint128_t)x.mantissa * y.mantissa;
  return sumac_digits_place((uint64_t)xy, (uint64_t)(xy >> 64), 0, x.exponent + y.exponent + shift,
                            negative, 5);
}

static inline struct sumac_term_digits sumac_digits_of_product(double a, double b) {
  return sumac_digits_of_shifted(a, b, 0);
}

static inline struct sumac_term_digits sumac_digits_of_triple(double a, double b, double c) {
  const struct sumac_factor x = sumac_factor_of(a);
  const struct sumac_factor y = sumac_factor_of(b);
  const struct sumac_factor z = sumac_factor_of(c);
  const int negative = x.negative ^ y.negative ^ z.negative;
  if (!sumac_factor_is_finite(x) || !sumac_factor_is_finite(y) || !sumac_factor_is_finite(z))
    return sumac_digits_not_finite(
        sumac_factor_spoils(x) || sumac_factor_spoils(y) || sumac_factor_spoils(z), negative);
  const __uint128_t xy = (__uint128_t)x.mantissa * y.mantissa;
  const __uint128_t low = (__uint128_t)(uint64_t)xy * z.mantissa;
  const __uint128_t high = (__uint128_t)(uint64_t)(xy >> 64) * z.mantissa + (uint64_t)(low >> 64);
  return sumac_digits_place((uint64_t)low, (uint64_t)high, (uint64_t)(high >> 64),
                            x.exponent + y.exponent + z.exponent, negative, 6);
}

/* Brings every limb but the last into [-2^31, 2^31), and each count to 0 or 1. Digits of both signs
 * keep a small negative sum as sparse as a positive one, and the highest that is not zero has the
 * sum's sign. Returns the number of that limb, or -1 if there is none. */
static inline int sumac_long_sum_carry(int64_t *words) {
  enum { GROUP = 8, LAST = SUMAC_LONG_SUM_LIMBS - 1 };
  int64_t carry = 0;
  int top = -1;
  for (int group = 0; group < SUMAC_LONG_SUM_LIMBS; group += GROUP) {
    /* Most limbs are zero, and these loads do not wait for one another as the carries do. */
    int64_t any = carry;
    for (int i = 0; i < GROUP; i++)
      any |= words[group + i];
    if (any == 0)
      continue;
    for (int i = group; i < group + GROUP; i++) {
      /* In halves, so that no limb overflows. */
      const int64_t low = (int64_t)(uint32_t)words[i] + carry;
      const int64_t digit = i < LAST ? (int32_t)(uint32_t)low : words[i] + carry;
      carry = (words[i] >> 32) + ((low + 0x80000000LL) >> 32);
      words[i] = digit;
      top = digit != 0 ? i : top;
    }
  }
  for (int i = SUMAC_LONG_SUM_NAN; i <= SUMAC_LONG_SUM_MINUS_INFINITY; i++)
    words[i] = words[i] != 0;
  return top;
}

/* The OR of this over some words tells sumac_long_sum_relieve() whether any has reached 2^61. */
static inline uint64_t sumac_long_sum_strain(int64_t word) { return (uint64_t)word + (1ULL << 61); }

static inline void sumac_long_sum_relieve(int64_t *words, uint64_t strain) {
  if (strain >> 62 != 0)
    sumac_long_sum_carry(words);
}

/* Adds a term, not atomically, and returns the strain on the words that it changed. */
static inline uint64_t sumac_long_sum_add(int64_t *words, struct sumac_term_digits term) {
  if (term.count == 1)
    return sumac_long_sum_strain(words[term.first] += term.digit[0]);
  uint64_t strain = 0;
  /* With a constant bound the loop unrolls, and the digits stay in registers. */
#pragma GCC unroll 6
  for (int i = 0; i < 6; i++)
    if (i < term.count)
      strain |= sumac_long_sum_strain(words[term.first + i] += term.digit[i]);
  return strain;
}

/* Adds `other`, which may be `words` itself. */
static inline void sumac_long_sum_merge(int64_t *words, const int64_t *other) {
  uint64_t strain = 0;
  for (int i = 0; i < SUMAC_EXACT_WORDS; i++)
    strain |= sumac_long_sum_strain(words[i] += other[i]);
  sumac_long_sum_relieve(words, strain);
}

/* The leading 64 bits of the magnitude of a carried sum, whose highest limb that is not zero is
 * `top`. The last of them weighs 2^*exponent, and is also set if any bit below it is. */
static inline uint64_t sumac_long_sum_leading_bits(const int64_t *words, int top, int *exponent) {
  const int64_t sign = words[top] < 0 ? -1 : 1;
  const int64_t second = top >= 1 ? sign * words[top - 1] : 0;
  const int64_t third = top >= 2 ? sign * words[top - 2] : 0;
  int64_t rest = 0;
  for (int i = top - 3; i >= 0 && rest == 0; i--)
    rest = sign * words[i];
  /* Over 2^62: the window and a fraction in [0, 1) make the magnitude. */
  const __uint128_t window = ((__uint128_t)(uint64_t)(sign * words[top]) << 64) +
                             (__uint128_t)(__int128_t)(second * 0x80000000LL) * 2 +
                             (__uint128_t)(__int128_t)(third - (rest < 0));
  const uint64_t high = (uint64_t)(window >> 64);
  const uint64_t low = (uint64_t)window;
  *exponent = 32 * (top - 2) - SUMAC_LONG_SUM_BIAS;
  if (high == 0) {
    const int zeros = __builtin_clzll(low);
    *exponent -= zeros;
    return low << zeros | (rest != 0);
  }
  const int zeros = __builtin_clzll(high);
  *exponent += 64 - zeros;
  return high << zeros | low >> 1 >> (63 - zeros) | (low << zeros != 0 || rest != 0);
}

/* The bits of bits * 2^exponent, rounded to nearest even in the IEEE format with fields of these
 * widths. The top one of `bits` is set. */
static inline uint64_t sumac_round_bits(int negative, uint64_t bits, int exponent,
                                        int exponent_bits, int fraction_bits) {
  const int full_field = (1 << exponent_bits) - 1;
  const uint64_t sign = (uint64_t)negative << (exponent_bits + fraction_bits);
  const int field = exponent + 63 + full_field / 2;
  if (field >= full_field)
    return sign | (uint64_t)full_field << fraction_bits;
  const int dropped = 63 - fraction_bits + (field < 1 ? 1 - field : 0);
  if (dropped > 64)
    return sign;
  const uint64_t kept = bits >> 1 >> (dropped - 1);
  const uint64_t remainder = bits << (64 - dropped);
  const int up = remainder > 1ULL << 63 || (remainder == 1ULL << 63 && (kept & 1) != 0);
  /* The hidden bit adds one to the field, and so does a mantissa that rounds up to a power of 2. */
  return sign | (((uint64_t)(field < 1 ? 0 : field - 1) << fraction_bits) + kept + (uint64_t)up);
}

/* The same for a sum that has the carried limbs `bottom` .. `top`, of which the last is not zero.
 */
static inline uint64_t sumac_long_sum_round_limbs(const int64_t *words, int bottom, int top,
                                                  int exponent_bits, int fraction_bits) {
  int exponent;
  const uint64_t bits = sumac_long_sum_leading_bits(words + bottom, top - bottom, &exponent);
  return sumac_round_bits(words[top] < 0, bits, exponent + 32 * bottom, exponent_bits,
                          fraction_bits);
}

/* The same for any sum. */
static inline uint64_t sumac_long_sum_round(int64_t *words, int exponent_bits, int fraction_bits) {
  const uint64_t infinity = ((1ULL << exponent_bits) - 1) << fraction_bits;
  const int plus = words[SUMAC_LONG_SUM_PLUS_INFINITY] != 0;
  const int minus = words[SUMAC_LONG_SUM_MINUS_INFINITY] != 0;
  if (words[SUMAC_LONG_SUM_NAN] != 0 || (plus && minus))
    return infinity | 1ULL << (fraction_bits - 1);
  if (plus || minus)
    return (uint64_t)minus << (exponent_bits + fraction_bits) | infinity;
  const int top = sumac_long_sum_carry(words);
  return top < 0 ? 0 : sumac_long_sum_round_limbs(words, 0, top, exponent_bits, fraction_bits);
}

/* The sum, rounded once. These carry the words, which keeps their value. */
static inline float sumac_long_sum_round_f32(int64_t *words) {
  const uint32_t bits = (uint32_t)sumac_long_sum_round(words, 8, 23);
  float value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

static inline double sumac_long_sum_round_f64(int64_t *words) {
  const uint64_t bits = sumac_long_sum_round(words, 11, 52);
  double value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

#endif
