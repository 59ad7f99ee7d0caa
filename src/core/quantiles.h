/* What a call for quantiles asks, and how its results follow from the keys that an executor finds.
 *
 * A *key* is an unsigned number in the order of the elements, with the element's bits at the top of
 * the word. So one of 64 bits serves any type, and its upper half those of up to 32. Each fraction
 * has two *targets*: the ranks of the elements on either side of it. */
#pragma once

#include <sumac/detail/binning.h>
#include <sumac/detail/conversion.h>

/* Of one task. A call with more takes several. */
enum { SUMAC_MOST_FRACTIONS = 128, SUMAC_MOST_TARGETS = 2 * SUMAC_MOST_FRACTIONS };

struct sumac_question {
  /* A key is an element with `negate` inverted if its sign is set, plus `bias`. That puts -inf at
   * 0, and so wraps the NaNs of both signs round to above `last`. */
  uint64_t negate, bias, last;
  sumac_type type, out_type;
  int32_t size, out_size;
  enum { SUMAC_INTERPOLATES, SUMAC_TAKES_LOWER, SUMAC_TAKES_HIGHER } between;
  int32_t skips_nan;
  int64_t count;
  /* They never fall, so a target is either above all those before it or the same as one of them. */
  double fractions[SUMAC_MOST_FRACTIONS];
  uint8_t slots[SUMAC_MOST_FRACTIONS]; /* where the result of each goes */
};

SUMAC_INLINE int sumac_count_targets(const struct sumac_question *question) {
  return 2 * (int)question->count;
}

/* How many of a line's elements have a rank. With none, its results are NaN. */
SUMAC_INLINE int64_t sumac_count_ranked(const struct sumac_question *question, int64_t unmasked,
                                        int64_t nans) {
  return nans && !question->skips_nan ? 0 : unmasked - nans;
}

/* `weight` of the way from the element of that rank to the next. */
struct sumac_position {
  int64_t rank;
  double weight;
};

/* Among `ranked` elements. The rank is -1 if there are none. */
SUMAC_INLINE struct sumac_position sumac_position_of(const struct sumac_question *question,
                                                     int number, int64_t ranked) {
  const double fraction = question->fractions[number], last = (double)(ranked - 1);
  const double position = last * fraction;
  const int64_t rank = (int64_t)position;
  if (rank >= ranked - 1)
    return (struct sumac_position){ranked - 1, 0};
  const double weight = position - (double)rank;
  if (question->between == SUMAC_INTERPOLATES || weight == 0)
    return (struct sumac_position){rank, weight};
  /* The double nearest to k / last means k, though its product may round to just beside that. */
  const int64_t nearest = rank + (weight > 0.5);
  const bool is_whole = (double)nearest / last == fraction;
  return (struct sumac_position){
      is_whole ? nearest : rank + (question->between == SUMAC_TAKES_HIGHER), 0};
}

SUMAC_INLINE int64_t sumac_rank_above(struct sumac_position position) {
  return position.rank + (position.weight > 0);
}

SUMAC_INLINE int64_t sumac_rank_of_target(const struct sumac_question *question, int target,
                                          int64_t ranked) {
  const struct sumac_position position = sumac_position_of(question, target / 2, ranked);
  return target % 2 ? sumac_rank_above(position) : position.rank;
}

/* The element's bits, still at the top of the word. */
SUMAC_INLINE uint64_t sumac_bits_of_key(const struct sumac_question *question, uint64_t key) {
  const uint64_t bits = key - question->bias;
  return (int64_t)bits < 0 ? bits ^ question->negate : bits;
}

SUMAC_INLINE double sumac_value_of_key(const struct sumac_question *question, uint64_t key) {
  const uint64_t bits = sumac_bits_of_key(question, key);
  const int spare_bits = 64 - 8 * question->size;
  if (question->type == SUMAC_F64)
    return sumac_double_of_bits(bits);
  if (question->type == SUMAC_F32 || question->type == SUMAC_BF16)
    return sumac_float_of_bits((uint32_t)(bits >> 32));
  if (question->type == SUMAC_F16)
    return sumac_float_of_f16((sumac_f16){(uint16_t)(bits >> 48)});
  return sumac_is_signed(question->type) ? (double)((int64_t)bits >> spare_bits)
                                         : (double)(bits >> spare_bits);
}

/* It starts from the nearer end, and so never passes either. */
SUMAC_INLINE double sumac_interpolate(double low, double high, double weight) {
  const double gap = high - low;
  if (!sumac_isfinite(gap))
    return low * (1 - weight) + high * weight;
  return weight < 0.5 ? low + gap * weight : high - gap * (1 - weight);
}

/* `low` and `high` are the keys of the position's targets. */
SUMAC_INLINE void sumac_write_quantile(const struct sumac_question *question, void *to,
                                       struct sumac_position position, uint64_t low,
                                       uint64_t high) {
  if (sumac_is_integer(question->out_type)) {
    const uint64_t bits = sumac_bits_of_key(question, low) >> (64 - 8 * question->size);
    sumac_write_integer(to, question->size, position.rank < 0 ? 0 : bits);
    return;
  }
  double value = position.rank < 0 ? __builtin_nan("") : sumac_value_of_key(question, low);
  if (position.rank >= 0 && low != high)
    value = sumac_interpolate(value, sumac_value_of_key(question, high), position.weight);
  /* Between -inf and +inf, processors differ in the NaN that they make. */
  sumac_write_real(to, question->out_type, sumac_isnan(value) ? __builtin_nan("") : value);
}
