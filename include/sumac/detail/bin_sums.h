/* A cell's exact sum, from one window to the next. See binning.h.
 *
 * The sum is read as signed digits, the lowest first. All that lies below a digit is then about
 * half of its unit at most, and cannot cancel it. So the leading bits of that part are enough. */
#ifndef SUMAC_DETAIL_BIN_SUMS_H
#define SUMAC_DETAIL_BIN_SUMS_H

#include <sumac/detail/binning.h>

/* A sum rounded to odd, mantissa * 2^exponent, with at least 59 bits unless it is exact. */
struct sumac_rough_sum {
  int64_t mantissa;
  int exponent;
};

/* Rounds value / 2^shift to odd, for a shift that is not negative. */
SUMAC_INLINE int64_t sumac_shift_to_odd(__int128_t value, int shift) {
  const __int128_t kept = value >> (shift < 127 ? shift : 127);
  return (int64_t)kept | ((__uint128_t)kept << (shift < 127 ? shift : 127) != (__uint128_t)value);
}

/* Gives value * 2^exponent a mantissa of 62 bits. Signs and sizes are random, so it has no branch.
 */
SUMAC_INLINE struct sumac_rough_sum sumac_roughen(__int128_t value, int exponent) {
  const int64_t sign = (int64_t)(value >> 127);
  const __uint128_t magnitude = ((__uint128_t)value ^ (__uint128_t)sign) - (__uint128_t)sign;
  const uint64_t high = (uint64_t)(magnitude >> 64), low = (uint64_t)magnitude;
  const uint64_t is_long = -(uint64_t)(high != 0);
  const uint64_t first = high | (low & ~is_long), second = low & is_long;
  const int zeros = __builtin_clzll(first | 1);
  const uint64_t leading = first << zeros | second >> 1 >> (63 - zeros);
  const int64_t mantissa = (int64_t)(leading >> 2 | ((leading & 3) != 0 || second << zeros != 0));
  return (struct sumac_rough_sum){(mantissa ^ sign) - sign,
                                  exponent + (int)(is_long & 64) + 2 - zeros};
}

/* Adds digit * 2^exponent to the sum of the digits below it. */
SUMAC_INLINE struct sumac_rough_sum sumac_push_digit(struct sumac_rough_sum sum, int64_t digit,
                                                     int exponent) {
  enum { FRACTION_BITS = 60 };
  if (digit == 0)
    return sum;
  exponent -= FRACTION_BITS;
  return sumac_roughen(
      digit * ((__int128_t)1 << FRACTION_BITS) +
          (sum.mantissa ? sumac_shift_to_odd(sum.mantissa, exponent - sum.exponent) : 0),
      exponent);
}

/* `initial` may be NULL. */
SUMAC_INLINE uint64_t sumac_initial_bits(const struct sumac_binning *binning, const void *initial) {
  return initial ? sumac_read_wide(initial, binning->result.initial, SUMAC_F64) : 0;
}

/* The one factor of an initial value. */
SUMAC_INLINE struct sumac_addend sumac_lone_addend(uint64_t bits) {
  const struct sumac_recipe recipe = {.inputs = 1, .factors = 1};
  return sumac_addend_of(recipe, (struct sumac_operands){{{bits}}}, 0);
}

/* Reads a cell's window, with the slice of its initial value, after a round. A lower window is
 * cleared for the next. */
SUMAC_INLINE struct sumac_rough_sum sumac_settle_cell(const struct sumac_binning *binning,
                                                      struct sumac_window window, int64_t cell,
                                                      uint64_t initial) {
  int64_t *limbs = (int64_t *)binning->words + cell * SUMAC_LIMBS;
  __int128_t low = limbs[0] + limbs[1] * ((__int128_t)1 << 32);
  __int128_t high = limbs[2] + limbs[3] * ((__int128_t)1 << 32);
  if (initial) {
    const struct sumac_addend addend = sumac_lone_addend(initial);
    const __uint128_t slice = sumac_slice_of(addend, 1, window);
    low += addend.is_negative ? -(__int128_t)(uint64_t)slice : (__int128_t)(uint64_t)slice;
    high += addend.is_negative ? -(__int128_t)(slice >> 64) : (__int128_t)(slice >> 64);
  }
  /* Most sums have one window, and no carry out of it. */
  const __int128_t upper = high + (low >> 64);
  if (window.last_round == 0 && upper == (int64_t)upper)
    return sumac_roughen(upper * ((__int128_t)1 << 64) + (uint64_t)low, window.base);
  struct sumac_rough_sum sum = {0, 0};
  if (window.round > 0) {
    sum = (struct sumac_rough_sum){binning->below[cell].mantissa, binning->below[cell].exponent};
    low += binning->below[cell].carry;
  }
  sum = sumac_push_digit(sum, (int64_t)low, window.base);
  high += (low - (int64_t)low) >> 64;
  const bool is_last = window.round == window.last_round;
  const int64_t digit = is_last ? (int64_t)high : (int32_t)high;
  sum = sumac_push_digit(sum, digit, window.base + 64);
  if (is_last)
    return sumac_push_digit(sum, (int64_t)((high - digit) >> 64), window.base + 128);
  limbs[0] = limbs[1] = limbs[2] = limbs[3] = 0;
  binning->below[cell] =
      (struct sumac_settled){sum.mantissa, (int64_t)((high - digit) >> 32), sum.exponent};
  return sum;
}

#endif
