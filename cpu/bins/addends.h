/* From a block's elements to the addends of exact sums. kernels.c compiles it for each ISA. */
#pragma once

#include "cpu/bins/kernels.h"
#include <string.h>

SUMAC_INLINE struct sumac_operands operands_at(const struct sumac_bin_block *block,
                                               struct sumac_recipe recipe, int64_t i) {
  struct sumac_operands operands = {{{0}}};
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    for (int part = 0; part < 2; part++)
      if (input < recipe.inputs && part < recipe.parts)
        operands.of[input][part] = block->inputs[input][i * recipe.parts + part];
  return operands;
}

/* One real addend of each element: a product of `count` factors, with a sign. */
struct factors {
  const uint64_t *of[SUMAC_MAX_INPUTS];
  int count;
  uint64_t kept_sign, flipped_sign; /* of the first */
};

SUMAC_INLINE void copy_part(uint64_t *restrict to, const uint64_t *from, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    to[i] = from[2 * i];
}

/* The parts are those of sumac_addend_of(). Narrow factors are multiplied where that is exact. */
SUMAC_INLINE struct factors choose_factors(struct sumac_bin_block *block, int number) {
  const struct sumac_recipe recipe = block->recipe;
  const int64_t count = block->count;
  struct factors factors = {.count = recipe.factors,
                            .kept_sign = recipe.absolute ? 0 : SUMAC_SIGN_BIT};
  int imaginary = 0;
  for (int k = 0; k < recipe.factors; k++) {
    factors.of[k] = block->inputs[k];
    if (recipe.parts == 1)
      continue;
    const int part = (k + 1 < recipe.factors ? number >> k : imaginary + recipe.part) & 1;
    copy_part(block->parts[k], block->inputs[k] + part, count);
    factors.of[k] = block->parts[k];
    factors.flipped_sign ^= k == 0 && part && recipe.conjugates ? SUMAC_SIGN_BIT : 0;
    imaginary += part;
  }
  factors.flipped_sign ^= imaginary >= 2 ? SUMAC_SIGN_BIT : 0;
  if (sumac_pieces_of_addend(recipe) == recipe.factors)
    return factors;
  const uint64_t *first = factors.of[0], *second = factors.of[1];
  const uint64_t kept_bits = factors.kept_sign | ~SUMAC_SIGN_BIT;
  uint64_t *restrict products = block->products;
  for (int64_t i = 0; i < count; i++)
    products[i] = sumac_bits_of_double(sumac_double_of_bits(first[i] & kept_bits) *
                                       sumac_double_of_bits(second[i]));
  const int pieces = sumac_pieces_of_addend(recipe);
  const uint64_t *third = factors.of[2];
  for (int64_t i = 0; pieces + 2 == recipe.factors && i < count; i++)
    products[i] =
        sumac_bits_of_double(sumac_double_of_bits(products[i]) * sumac_double_of_bits(third[i]));
  return (struct factors){{products, third}, pieces, SUMAC_SIGN_BIT, factors.flipped_sign};
}

#define SPECIAL_MARK ((uint64_t)1 << 32)

/* Gives the factors' mantissas, and adds their exponents and signs to the places. A factor that is
 * not finite becomes zero and marks its place, and it says whether there was one. */
SUMAC_INLINE bool unpack_factor(uint64_t *restrict mantissas, uint64_t *restrict places,
                                const uint64_t *values, int64_t count, bool is_first, uint64_t sign,
                                uint64_t start) {
  const uint64_t fraction = ((uint64_t)1 << 52) - 1;
  uint64_t specials = 0;
  for (int64_t i = 0; i < count; i++) {
    const uint64_t field = values[i] << 1 >> 53;
    const uint64_t is_normal = -(uint64_t)(field != 0), is_special = -(uint64_t)(field == 0x7ff);
    mantissas[i] = ((values[i] & fraction) | (is_normal & (fraction + 1))) & ~is_special;
    places[i] = (is_first ? start : places[i]) + (values[i] & sign) + field + is_normal +
                (is_special & SPECIAL_MARK);
    specials |= is_special;
  }
  return specials;
}

SUMAC_INLINE bool unpack_factors(struct sumac_bin_block *block, struct factors factors, int base) {
  const uint64_t origin = (uint64_t)((int64_t)factors.count * sumac_factor_of_bits(0).exponent -
                                     base + SUMAC_PLACE_BIAS);
  bool specials = unpack_factor(block->words[0], block->places, factors.of[0], block->count, true,
                                factors.kept_sign, origin + factors.flipped_sign);
  for (int k = 1; k < factors.count; k++)
    specials |= unpack_factor(block->words[k], block->places, factors.of[k], block->count, false,
                              SUMAC_SIGN_BIT, 0);
  return specials;
}

SUMAC_INLINE struct sumac_exponents survey_products(struct sumac_bin_block *block,
                                                    struct factors factors) {
  unpack_factors(block, factors, 0);
  const uint64_t *last = block->words[factors.count - 1];
  const uint8_t *mask =
      block->mask ? block->mask : memset(block->own_mask, 1, (size_t)block->count);
  struct sumac_exponents span = sumac_no_exponents();
  for (int64_t i = 0; i < block->count; i++)
    span = sumac_with_exponent(span, (int)(uint32_t)block->places[i] - SUMAC_PLACE_BIAS,
                               (block->words[0][i] == 0) | (block->words[1][i] == 0) |
                                   (last[i] == 0) | !mask[i]);
  return span;
}

/* Doubling drops the sign. One less makes a zero the greatest, and one more in the exponent makes
 * an infinity or a NaN the least. The top halves then tell the ends, the lower one perhaps a bit
 * low. */
SUMAC_INLINE struct sumac_exponents survey_reals(const uint64_t *values, const uint8_t *mask,
                                                 int64_t count) {
  uint32_t least = UINT32_MAX, greatest = 0;
  for (int64_t i = 0; i < count; i++) {
    const uint64_t doubled = values[i] << 1 & -(uint64_t)(!mask || mask[i]);
    const uint32_t low = (uint32_t)((doubled - 1) >> 32),
                   high = (uint32_t)(doubled >> 32) + (1 << 21);
    least = low < least ? low : least;
    greatest = high > greatest ? high : greatest;
  }
  if (least >> 21 == 0x7ff || greatest >> 21 == 0)
    return sumac_no_exponents();
  return (struct sumac_exponents){
      sumac_factor_of_bits((uint64_t)least << 31).exponent,
      sumac_factor_of_bits((uint64_t)(greatest - (1 << 21)) << 31).exponent};
}

/* The sum of the factors' own spans is far quicker to find, and will do unless it is wide. */
SUMAC_INLINE struct sumac_exponents survey_addend(struct sumac_bin_block *block,
                                                  struct factors factors) {
  enum { NARROW_SPAN = 64 };
  struct sumac_exponents span = {0, 0};
  for (int k = 0; k < factors.count; k++) {
    const struct sumac_exponents own = block->mask
                                           ? survey_reals(factors.of[k], block->mask, block->count)
                                           : survey_reals(factors.of[k], NULL, block->count);
    if (own.least > own.greatest)
      return own;
    span = (struct sumac_exponents){span.least + own.least, span.greatest + own.greatest};
  }
  return factors.count > 1 && span.greatest - span.least > NARROW_SPAN
             ? survey_products(block, factors)
             : span;
}

SUMAC_INLINE void survey(struct sumac_bin_block *block, uint64_t *ends) {
  for (int number = 0; number < sumac_addends_in(block->recipe); number++) {
    const struct factors factors = choose_factors(block, number);
    const struct sumac_exponents span = survey_addend(block, factors);
    /* The wide mantissas of narrow floats end in zeros. */
    const sumac_type stored = block->recipe.stored;
    const int digits = stored < SUMAC_F32 ? 11 : stored == SUMAC_F32 ? 24 : 53;
    if (span.least <= span.greatest) {
      const int top = span.greatest + 53 * factors.count;
      const int bottom = span.least + 53 * factors.count - digits * block->recipe.factors;
      sumac_widen_span(ends, (struct sumac_exponents){bottom, top}, 0, SUMAC_F64);
    }
  }
}

/* The mantissas become the pieces of their product. */
SUMAC_INLINE void multiply_mantissas(struct sumac_bin_block *block, int factors) {
  SUMAC_ROLLED
  for (int64_t i = 0, count = block->count; i < count; i++) {
    const __uint128_t pair = (__uint128_t)block->words[0][i] * block->words[1][i];
    const uint64_t third = factors == 3 ? block->words[2][i] : 1;
    const __uint128_t low = (__uint128_t)(uint64_t)pair * third,
                      high = (pair >> 64) * third + (low >> 64);
    block->words[0][i] = (uint64_t)low;
    block->words[1][i] = (uint64_t)high;
    if (factors == 3)
      block->words[2][i] = (uint64_t)(high >> 64);
  }
}

SUMAC_INLINE void make_addends(struct sumac_bin_block *block, const struct sumac_binning *binning,
                               struct sumac_window window, int number) {
  const struct factors factors = choose_factors(block, number);
  const bool has_specials = unpack_factors(block, factors, window.base);
  if (factors.count == 2)
    multiply_mantissas(block, 2);
  else if (factors.count == 3)
    multiply_mantissas(block, 3);
  if (!has_specials)
    return;
  const uint32_t spare = (uint32_t)(binning->bins * binning->width);
  SUMAC_ROLLED
  for (int64_t i = 0; i < block->count; i++)
    if (block->places[i] & 3 * SPECIAL_MARK && block->cells[i] != spare)
      sumac_note_special(
          binning->specials, block->cells[i],
          sumac_addend_of(block->recipe, operands_at(block, block->recipe, i), number).special);
}
