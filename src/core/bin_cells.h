/* The steps of a reduction by index that visit its cells, for the CPU and for device kernels. */
#pragma once

#include "src/core/task.h"
#include <sumac/bins.h>
#include <sumac/detail/bin_edges.h>
#include <sumac/detail/bin_sums.h>

/* The bad data that earlier steps have met, if any. */
SUMAC_INLINE struct sumac_refusal sumac_bin_refusal(const struct sumac_binning *binning) {
  if (binning->result.form == SUMAC_BIN_DIGITS) {
    const int64_t index = (int64_t)binning->aside[SUMAC_BINS_STRAY_INDEX_];
    const int64_t term = (int64_t)binning->aside[SUMAC_BINS_STRAY_TERM_];
    return (struct sumac_refusal){0,
                                  index  ? SUMAC_BAD_INDEX_ADDED
                                  : term ? SUMAC_BAD_TERM_ADDED
                                         : SUMAC_NO_REASON,
                                  index ? index : term, binning->bins};
  }
  const struct sumac_bin_state *state = binning->state;
  if (state->stray_edge)
    return (struct sumac_refusal){0, SUMAC_BAD_EDGE, (int64_t)~state->stray_edge, 0};
  if (state->stray_index)
    return (struct sumac_refusal){
        0, SUMAC_BAD_INDEX,
        (int64_t)~state->stray_index / binning->width - binning->result.first_index, binning->bins};
  return (struct sumac_refusal){0};
}

SUMAC_INLINE void sumac_check_edge(const struct sumac_binning *binning, int64_t number) {
  const struct sumac_edges edges = sumac_unchecked_edges(binning);
  const uint64_t edge = edges.all[number];
  if (!sumac_is_at_most(edges.all[number - (number > 0)], edge, edges.wide))
    sumac_raise(&binning->state->stray_edge, ~(uint64_t)number);
  const double miss = sumac_guess_edge(edges, edge) - (double)number;
  sumac_raise(&binning->state->slack, sumac_bits_of_double(miss) & ~SUMAC_SIGN_BIT);
}

/* Leaves 32 bits in each limb but the top one. */
SUMAC_INLINE void sumac_carry_limbs(int64_t *limbs) {
  for (int i = 0; i < SUMAC_LIMBS - 1; i++) {
    limbs[i + 1] += limbs[i] >> 32;
    limbs[i] &= UINT32_MAX;
  }
}

SUMAC_INLINE void sumac_write_sum(void *out, sumac_type type, struct sumac_rough_sum sum,
                                  unsigned specials) {
  /* Far from the ends of the range, the hardware rounds and a power of two scales exactly. */
  if (!specials && type == SUMAC_F64 && sum.exponent > -1022 && sum.exponent < 960) {
    *(double *)out =
        (double)sum.mantissa * sumac_double_of_bits((uint64_t)(1023 + sum.exponent) << 52);
    return;
  }
  if (!specials && type == SUMAC_F32 && sum.exponent > -126 && sum.exponent < 64) {
    *(float *)out = (float)sum.mantissa * sumac_float_of_bits((uint32_t)(127 + sum.exponent) << 23);
    return;
  }
  const int exponent_bits = type == SUMAC_F64 ? 11 : type == SUMAC_F16 ? 5 : 8;
  const int bytes = type == SUMAC_F64 ? 8 : type == SUMAC_F32 ? 4 : 2;
  const int fraction_bits = 8 * bytes - 1 - exponent_bits;
  uint64_t bits = 0;
  if (specials) {
    bits = (((uint64_t)1 << exponent_bits) - 1) << fraction_bits;
    bits |= specials > SUMAC_HAS_MINUS_INFINITY ? (uint64_t)1 << (fraction_bits - 1)
                                                : (uint64_t)(specials >> 1) << (8 * bytes - 1);
  } else if (sum.mantissa) {
    const uint64_t magnitude = (uint64_t)(sum.mantissa < 0 ? -sum.mantissa : sum.mantissa);
    const int zeros = __builtin_clzll(magnitude);
    bits = sumac_round_bits(sum.mantissa < 0, magnitude << zeros, sum.exponent - zeros,
                            exponent_bits, fraction_bits);
  }
  sumac_write_integer(out, bytes, bits);
}

SUMAC_INLINE void sumac_finish_sum(const struct sumac_binning *binning, struct sumac_window window,
                                   int64_t cell, const void *initial, void *out) {
  const uint64_t start = sumac_initial_bits(binning, initial);
  struct sumac_rough_sum sum = sumac_settle_cell(binning, window, cell, start);
  unsigned specials = (unsigned)(binning->specials[cell >> 4] >> 4 * (cell & 15)) & 15;
  specials |= sumac_lone_addend(start).special;
  if (binning->result.form == SUMAC_BIN_MEAN) {
    const uint64_t count = binning->aside[cell];
    /* The exponent stays apart, so that no mean overflows on the way. */
    const struct sumac_factor mean =
        sumac_factor_of((double)sum.mantissa / (double)(count ? count : 1));
    sum = (struct sumac_rough_sum){mean.negative ? -(int64_t)mean.mantissa : (int64_t)mean.mantissa,
                                   sum.exponent + mean.exponent};
    specials |= count ? 0 : SUMAC_HAS_NAN;
  }
  sumac_write_sum(out, binning->result.out, sum, specials);
}

/* The digit number `at` of an addend, on a scale whose digit 0 has this exponent. */
SUMAC_INLINE __int128_t sumac_digit_of(struct sumac_addend addend, int exponent, int at) {
  const uint64_t digit =
      addend.is_zero ? 0 : sumac_shifted(addend.pieces[0], addend.exponent - exponent - 64 * at);
  return addend.is_negative ? -(__int128_t)digit : (__int128_t)digit;
}

/* An initial value may have digits on either side of the cell's. */
SUMAC_INLINE void sumac_finish_digits(const struct sumac_binning *binning, int64_t cell,
                                      const void *initial, void *out) {
  const int depth = binning->result.depth, lowest = binning->result.lowest_exponent;
  const int64_t *digits = (const int64_t *)binning->words + cell * depth;
  const struct sumac_addend start = sumac_lone_addend(sumac_initial_bits(binning, initial));
  const int first = start.is_zero ? 0 : (start.exponent - lowest) >> 6;
  const int end = (int)sumac_greater(depth, start.is_zero ? 0 : first + 2);
  struct sumac_rough_sum sum = {0, 0};
  __int128_t carry = 0;
  SUMAC_ROLLED
  for (int at = first < 0 ? first : 0; (at < end) | (carry != 0); at++) {
    carry += sumac_digit_of(start, lowest, at) + (at >= 0 && at < depth ? digits[at] : 0);
    sum = sumac_push_digit(sum, (int64_t)carry, lowest + 64 * at);
    carry = (carry - (int64_t)carry) >> 64;
  }
  sumac_write_sum(out, binning->result.out, sum, start.special);
}

SUMAC_INLINE void sumac_finish_word(const struct sumac_binning *binning, int64_t cell,
                                    const void *initial, void *out) {
  const struct sumac_recipe *recipe = &binning->recipe;
  uint64_t word = binning->words[cell];
  if (initial) {
    const uint64_t start = sumac_read_integer(initial, binning->result.initial);
    const bool is_flag = recipe->gives == SUMAC_GIVES_TRUTH && recipe->method == SUMAC_BIN_OR;
    word = sumac_merge_words(recipe->method, word, (is_flag ? start != 0 : start) ^ recipe->flip);
  }
  /* It wraps to the operator's own type first. */
  const int spare = 64 - 8 * sumac_integer_bytes(binning->result.own);
  word = (word ^ recipe->flip) << spare;
  word = sumac_is_signed(binning->result.own) ? (uint64_t)((int64_t)word >> spare) : word >> spare;
  sumac_write_integer(out, sumac_integer_bytes(binning->result.out), word);
}

/* The recipe by which results, rather than elements, have keys. */
SUMAC_INLINE struct sumac_recipe sumac_recipe_of_results(const struct sumac_binning *binning) {
  struct sumac_recipe recipe = binning->recipe;
  const sumac_type own = binning->result.own;
  recipe.wide = sumac_is_float(own) ? SUMAC_F64 : sumac_is_signed(own) ? SUMAC_I64 : SUMAC_U64;
  recipe.skips_nan &= !recipe.absolute;
  recipe.absolute = false;
  return recipe;
}

/* The wide value that has a key; for a key of zero, the operator's result of no elements. */
SUMAC_INLINE uint64_t sumac_value_of_key(const struct sumac_binning *binning, uint64_t key) {
  const struct sumac_recipe recipe = sumac_recipe_of_results(binning);
  const uint64_t bits = key ^ recipe.flip;
  if (recipe.wide != SUMAC_F64)
    return sumac_saturate(recipe.wide == SUMAC_I64 ? bits ^ SUMAC_SIGN_BIT : bits,
                          recipe.wide == SUMAC_I64, binning->result.own);
  if (key == UINT64_MAX || (key == 0 && recipe.skips_nan))
    return sumac_bits_of_double(__builtin_nan(""));
  if (key == 0)
    return SUMAC_INFINITY_BITS | (~recipe.flip & SUMAC_SIGN_BIT);
  return bits & SUMAC_SIGN_BIT ? bits ^ SUMAC_SIGN_BIT : ~bits;
}

SUMAC_INLINE void sumac_finish_extreme(const struct sumac_binning *binning, int64_t cell,
                                       const char *initial, char *out) {
  const struct sumac_bin_result *result = &binning->result;
  const struct sumac_recipe recipe = sumac_recipe_of_results(binning);
  const bool locates = result->form == SUMAC_BIN_LOCATION;
  const uint64_t word = binning->words[cell];
  uint64_t key = locates ? binning->aside[cell] : word;
  /* The size of no elements is zero. */
  key = key == 0 && binning->recipe.absolute ? sumac_key_of(recipe, 0) : key;
  uint64_t value = sumac_value_of_key(binning, key);
  int64_t index = locates && word ? (int64_t)(~word >> 1) / binning->width : -1;
  if (index >= 0 && recipe.wide == SUMAC_F64 && value == 0 && !binning->recipe.absolute)
    value = ~word << 63;
  if (initial) {
    uint64_t start = sumac_read_wide(initial + (locates ? 8 : 0), result->initial, recipe.wide);
    if (recipe.wide != SUMAC_F64)
      start = sumac_saturate(start, sumac_is_signed(result->initial), result->own);
    const int64_t its_index = locates ? *(const int64_t *)initial : -1;
    const uint64_t its_key = sumac_key_of(recipe, start);
    const bool is_none = recipe.skips_nan && sumac_bits_are_nan(start);
    if (!is_none && (its_key > key || (its_key == key && (uint64_t)its_index < (uint64_t)index))) {
      value = start;
      index = its_index;
    }
  }
  if (locates)
    *(int64_t *)out = index;
  out += locates ? 8 : 0;
  if (sumac_is_float(result->out))
    sumac_write_real(out, result->out, sumac_double_of_bits(value));
  else if (result->out)
    sumac_write_integer(out, sumac_integer_bytes(result->out), value);
}

/* What the steps need of the state. A sumac_bins has none. */
SUMAC_INLINE struct sumac_window sumac_window_now(const struct sumac_binning *binning) {
  return binning->state ? sumac_window_of(binning->state, binning->top_window_bits, binning->round)
                        : (struct sumac_window){0, 0, 0};
}

/* A survey's span goes from cell to cell. `initial` and `out` are NULL where the task has none. */
SUMAC_INLINE struct sumac_exponents sumac_visit_cell(const struct sumac_binning *binning,
                                                     enum sumac_bin_step step,
                                                     struct sumac_window window,
                                                     struct sumac_exponents span, int64_t cell,
                                                     const void *initial, void *out) {
  if (step == SUMAC_READ_EDGES) {
    binning->aside[cell] = sumac_read_wide(initial, binning->result.initial, binning->compared_as);
  } else if (step == SUMAC_CHECK_EDGES) {
    sumac_check_edge(binning, cell);
  } else if (step == SUMAC_SURVEY_INITIAL) {
    const struct sumac_addend addend = sumac_lone_addend(sumac_initial_bits(binning, initial));
    return sumac_with_exponent(span, addend.exponent, addend.is_zero);
  } else if (step == SUMAC_CARRY_LIMBS) {
    sumac_carry_limbs((int64_t *)binning->words + cell * SUMAC_LIMBS);
  } else if (step == SUMAC_SETTLE_WINDOW) {
    sumac_settle_cell(binning, window, cell, sumac_initial_bits(binning, initial));
  } else if (!out) {
    __builtin_unreachable(); /* the step that finishes has an output */
  } else if (binning->result.form == SUMAC_BIN_WORD) {
    sumac_finish_word(binning, cell, initial, out);
  } else if (binning->result.form <= SUMAC_BIN_LOCATION) {
    sumac_finish_extreme(binning, cell, initial, out);
  } else if (binning->result.form == SUMAC_BIN_DIGITS) {
    sumac_finish_digits(binning, cell, initial, out);
  } else {
    sumac_finish_sum(binning, window, cell, initial, out);
  }
  return span;
}

SUMAC_INLINE void sumac_end_visits(const struct sumac_binning *binning,
                                   struct sumac_exponents span) {
  if (binning->state)
    sumac_widen_span(binning->state->ends, span, 1, binning->result.initial);
}
