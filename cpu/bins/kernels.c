#include "cpu/bins/kernels.h"

#include "cpu/bind.h"
#include "cpu/tuning.h"
#include <string.h>
#include <sumac/detail/bin_edges.h>

SUMAC_INLINE struct sumac_operands operands_at(const struct sumac_bin_block *block,
                                               struct sumac_recipe recipe, int64_t i) {
  struct sumac_operands operands = {{{0}}};
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    for (int part = 0; part < 2; part++)
      if (input < recipe.inputs && part < recipe.parts)
        operands.of[input][part] = block->inputs[input][i * recipe.parts + part];
  return operands;
}

SUMAC_INLINE void drop_nans(uint8_t *restrict mask, const uint64_t *values, int64_t count,
                            int parts) {
  for (int64_t i = 0; i < count; i++)
    mask[i] = (mask[i] != 0) > ((int)sumac_bits_are_nan(values[i * parts]) |
                                (int)sumac_bits_are_nan(values[i * parts + parts - 1]));
}

SUMAC_INLINE void prepare(struct sumac_bin_block *block) {
  struct sumac_recipe *recipe = &block->recipe;
  const int64_t count = block->count;
  if (recipe->skips_nan) {
    if (!block->mask)
      memset(block->own_mask, 1, (size_t)count);
    else if (block->mask != block->own_mask)
      memcpy(block->own_mask, block->mask, (size_t)count);
    block->mask = block->own_mask;
  }
  for (int input = 0; recipe->skips_nan && input < recipe->inputs; input++)
    if (recipe->parts == 1)
      drop_nans(block->own_mask, block->inputs[input], count, 1);
    else
      drop_nans(block->own_mask, block->inputs[input], count, 2);
  for (; recipe->inputs < recipe->factors; recipe->inputs++)
    block->inputs[recipe->inputs] = block->inputs[0];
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

/* The parts are those of sumac_addend_of(). Two narrow factors become one, since that is exact. */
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
  return (struct factors){
      {products, factors.of[2]}, recipe.factors - 1, SUMAC_SIGN_BIT, factors.flipped_sign};
}

/* Gives the factors' mantissas, and adds their exponents and signs to the places. A factor that is
 * not finite becomes zero, and it says whether there was one. */
SUMAC_INLINE bool unpack_factor(uint64_t *restrict mantissas, uint64_t *restrict places,
                                const uint64_t *values, int64_t count, bool is_first, uint64_t sign,
                                uint64_t start) {
  const uint64_t fraction = ((uint64_t)1 << 52) - 1;
  uint64_t specials = 0;
  for (int64_t i = 0; i < count; i++) {
    const uint64_t field = values[i] << 1 >> 53;
    const uint64_t is_normal = -(uint64_t)(field != 0), is_special = -(uint64_t)(field == 0x7ff);
    mantissas[i] = ((values[i] & fraction) | (is_normal & (fraction + 1))) & ~is_special;
    places[i] = (is_first ? start : places[i]) + (values[i] & sign) + field + is_normal;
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
    sumac_widen_span(ends, survey_addend(block, factors), factors.count,
                     factors.count < block->recipe.factors ? SUMAC_F64 : block->recipe.stored);
  }
}

/* Those outside the edges get the number of bins. */
SUMAC_INLINE void look_up(uint32_t *restrict bins, const uint64_t *values, int64_t count,
                          struct sumac_edges edges, sumac_type wide) {
  edges.wide = wide;
  if (edges.are_even) {
    int close = 0;
    for (int64_t i = 0; i < count; i++) {
      const struct sumac_guess guess = sumac_guess_bin(edges, values[i]);
      bins[i] = guess.bin;
      close |= guess.is_close;
    }
    for (int64_t i = 0; close && i < count; i++)
      bins[i] = sumac_bin_by_its_edge(edges, values[i]);
  } else {
    memset(bins, 0, (size_t)count * sizeof *bins);
    /* Side by side, the searches do not wait for their own loads. */
    for (int left = edges.bins; left > 1; left -= left / 2)
      for (int64_t i = 0; i < count; i++)
        bins[i] = (uint32_t)sumac_halve_bins(edges, (int)bins[i], left, values[i]);
  }
  for (int64_t i = 0; i < count; i++) {
    const uint32_t bin = bins[i];
    bins[i] = sumac_is_among_edges(edges, values[i]) ? bin : (uint32_t)edges.bins;
  }
}

/* Likewise those out of range. It says whether there are any. */
SUMAC_INLINE bool check_indices(uint32_t *restrict bins, const void *indices, int size,
                                int64_t count, uint64_t first, uint32_t limit) {
  uint32_t greatest = 0;
  for (int64_t i = 0; i < count; i++) {
    const uint64_t wide = sumac_read_bits(indices, i, size) - first;
    const uint64_t index = size == 4 ? (uint32_t)wide : wide;
    bins[i] = index < limit ? (uint32_t)index : limit;
    greatest = bins[i] > greatest ? bins[i] : greatest;
  }
  return greatest == limit;
}

SUMAC_INLINE void find_cells(struct sumac_bin_block *block, const struct sumac_binning *binning) {
  uint32_t *restrict cells = block->cells;
  const uint8_t *mask = block->mask;
  const int64_t count = block->count;
  const uint32_t bins = (uint32_t)binning->bins, width = (uint32_t)binning->width;
  bool has_strays = false;
  if (block->bins_of_values) {
    const uint32_t *table = block->bins_of_values;
    const uint16_t *values = block->indices;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++)
      cells[i] = table[values[i]];
  } else if (binning->compared_as == SUMAC_F64) {
    look_up(cells, block->indices, count, sumac_edges_of(binning), SUMAC_F64);
  } else if (binning->compared_as) {
    look_up(cells, block->indices, count, sumac_edges_of(binning), binning->compared_as);
  } else {
    has_strays =
        binning->has_narrow_indices
            ? check_indices(cells, block->indices, 4, count, (uint64_t)binning->first_bin, bins)
            : check_indices(cells, block->indices, 8, count, (uint64_t)binning->first_bin, bins);
  }
  for (int64_t i = 0; has_strays && i < count; i++)
    if (cells[i] == bins && (!mask || mask[i]))
      sumac_raise(&binning->state->stray_index, ~(uint64_t)(block->index + i * block->index_step));
  for (int64_t i = 0; mask && i < count; i++)
    cells[i] = mask[i] ? cells[i] : bins;
  const uint32_t column = (uint32_t)block->column, step = (uint32_t)block->column_step;
  for (uint32_t i = 0; width > 1 && i < count; i++)
    cells[i] = cells[i] * width + (cells[i] < bins ? column + i * step : 0);
}

SUMAC_INLINE void make_words_as(struct sumac_bin_block *block, enum sumac_bin_gift gives,
                                sumac_type wide, int parts, int factors) {
  struct sumac_recipe recipe = block->recipe;
  recipe.gives = gives;
  recipe.wide = wide;
  recipe.parts = parts;
  recipe.inputs = recipe.factors = factors;
  uint64_t *restrict words = block->words[0];
  const int64_t count = block->count;
  for (int64_t i = 0; i < count; i++)
    words[i] = sumac_word_of(recipe, operands_at(block, recipe, i));
}

/* With constants for the recipe, a loop is vectorised. */
SUMAC_INLINE void make_words(struct sumac_bin_block *block, const struct sumac_binning *binning) {
  const struct sumac_recipe recipe = block->recipe;
  if (recipe.gives == SUMAC_GIVES_ONE)
    make_words_as(block, SUMAC_GIVES_ONE, SUMAC_U64, 1, 0);
  else if (recipe.gives == SUMAC_GIVES_PRODUCT && recipe.factors == 1)
    make_words_as(block, SUMAC_GIVES_PRODUCT, recipe.wide, 1, 1);
  else if (recipe.gives == SUMAC_GIVES_PRODUCT && recipe.factors == 2)
    make_words_as(block, SUMAC_GIVES_PRODUCT, recipe.wide, 1, 2);
  else if (recipe.gives == SUMAC_GIVES_PRODUCT)
    make_words_as(block, SUMAC_GIVES_PRODUCT, recipe.wide, 1, 3);
  else if (recipe.parts > 1)
    make_words_as(block, SUMAC_GIVES_TRUTH, SUMAC_F64, 2, 1);
  else if (recipe.gives == SUMAC_GIVES_TRUTH)
    make_words_as(block, SUMAC_GIVES_TRUTH, recipe.wide, 1, 1);
  else if (recipe.wide == SUMAC_F64)
    make_words_as(block, SUMAC_GIVES_KEY, SUMAC_F64, 1, 1);
  else
    make_words_as(block, SUMAC_GIVES_KEY, recipe.wide == SUMAC_I64 ? SUMAC_I64 : SUMAC_U64, 1, 1);
  if (recipe.gives != SUMAC_GIVES_PLACE)
    return;
  const uint32_t spare = (uint32_t)(binning->bins * binning->width);
  const uint64_t *keys = binning->aside;
  int64_t winners = 0;
  /* Few have their cell's key, so only those are kept. */
  SUMAC_ROLLED
  for (int64_t i = 0, count = block->count; i < count; i++) {
    const uint32_t cell = block->cells[i];
    const bool wins = (keys[cell] == block->words[0][i]) & (cell != spare);
    block->places[winners] = (uint64_t)i;
    winners += wins;
  }
  for (int64_t k = 0; k < winners; k++) {
    const int64_t i = (int64_t)block->places[k];
    block->cells[k] = block->cells[i];
    block->words[0][k] =
        sumac_place_word(block->index + i * block->index_step, block->inputs[0][i]);
  }
  block->count = winners;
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
  const uint32_t spare = (uint32_t)(binning->bins * binning->width);
  SUMAC_ROLLED
  for (int64_t i = 0; has_specials && i < block->count; i++)
    if ((block->words[0][i] == 0) & (block->cells[i] != spare))
      sumac_note_special(
          binning->specials, block->cells[i],
          sumac_addend_of(block->recipe, operands_at(block, block->recipe, i), number).special);
}

typedef uint64_t limbs __attribute__((vector_size(SUMAC_LIMBS * 8), aligned(8), may_alias));
typedef int64_t signed_limbs __attribute__((vector_size(SUMAC_LIMBS * 8)));

/* Multiplies by 2^left, for a count of either sign and any size. */
SUMAC_INLINE void shift_portable(limbs *pieces, const limbs *left) {
  *pieces = (*pieces << (*left & 63) & (limbs)(*left < 64)) |
            (*pieces >> (-*left & 63) & (limbs)(-*left < 64));
}

#define BINS_ISA portable
#define BINS_TARGET
#include "cpu/bins/loops.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define BINS_ISA avx2
#define BINS_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))

BINS_TARGET SUMAC_INLINE void shift_avx2(limbs *pieces, const limbs *left) {
  *pieces = (limbs)_mm256_sllv_epi64((__m256i)*pieces, (__m256i)*left) |
            (limbs)_mm256_srlv_epi64((__m256i)*pieces, (__m256i) - *left);
}

#include "cpu/bins/loops.h"
#endif

/* A cell is as wide as a vector of AVX2, so AVX-512 takes those loops. */
const struct sumac_bin_loops *sumac_choose_bin_loops(void) {
#if defined(__x86_64__)
  if (sumac_cpu_isa != SUMAC_ISA_PORTABLE)
    return &loops_avx2;
#endif
  return &loops_portable;
}
