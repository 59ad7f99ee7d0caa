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

/* The same with constants, for which a loop is vectorised or at least has no branches. */
SUMAC_INLINE struct sumac_recipe shaped(struct sumac_recipe recipe, int parts, int factors) {
  recipe.parts = parts;
  recipe.inputs = recipe.factors = factors;
  return recipe;
}

SUMAC_INLINE bool has_shape(struct sumac_recipe recipe, int parts, int factors) {
  return recipe.parts == parts && recipe.factors == factors;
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
  if (recipe->factors < 2 || recipe->parts > 1 || recipe->stored >= SUMAC_F64)
    return;
  const uint64_t *first = block->inputs[0], *second = block->inputs[1];
  const uint64_t kept_bits = recipe->absolute ? ~SUMAC_SIGN_BIT : UINT64_MAX;
  uint64_t *restrict products = block->unconverted[0];
  for (int64_t i = 0; i < count; i++)
    products[i] = sumac_bits_of_double(sumac_double_of_bits(first[i] & kept_bits) *
                                       sumac_double_of_bits(second[i]));
  block->inputs[0] = products;
  block->inputs[1] = block->inputs[2];
  *recipe = shaped(*recipe, 1, recipe->factors - 1);
  recipe->absolute = false;
  recipe->stored = SUMAC_F64;
}

SUMAC_INLINE struct sumac_exponents survey_as(const struct sumac_bin_block *block,
                                              struct sumac_recipe recipe) {
  const uint8_t *mask = block->mask;
  struct sumac_exponents span = sumac_no_exponents();
  for (int number = 0; number < sumac_addends_in(recipe); number++)
    for (int64_t i = 0; i < block->count; i++) {
      const struct sumac_addend addend =
          sumac_addend_of(recipe, operands_at(block, recipe, i), number);
      span = sumac_with_exponent(span, addend.exponent, addend.is_zero | (mask && !mask[i]));
    }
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

SUMAC_INLINE struct sumac_exponents survey(const struct sumac_bin_block *block) {
  const struct sumac_recipe recipe = block->recipe;
  if (has_shape(recipe, 1, 1))
    return block->mask ? survey_reals(block->inputs[0], block->mask, block->count)
                       : survey_reals(block->inputs[0], NULL, block->count);
  return has_shape(recipe, 1, 2)   ? survey_as(block, shaped(recipe, 1, 2))
         : has_shape(recipe, 2, 1) ? survey_as(block, shaped(recipe, 2, 1))
         : has_shape(recipe, 2, 2) ? survey_as(block, shaped(recipe, 2, 2))
                                   : survey_as(block, recipe);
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
  if (binning->compared_as == SUMAC_F64) {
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

SUMAC_INLINE void make_words_as(struct sumac_bin_block *block, struct sumac_recipe recipe) {
  uint64_t *restrict words = block->words[0];
  const int64_t count = block->count;
  for (int64_t i = 0; i < count; i++)
    words[i] = sumac_word_of(recipe, operands_at(block, recipe, i));
}

SUMAC_INLINE void make_real_words(struct sumac_bin_block *block, enum sumac_bin_gift gives,
                                  sumac_type wide) {
  struct sumac_recipe recipe = shaped(block->recipe, 1, gives != SUMAC_GIVES_ONE);
  recipe.gives = gives;
  recipe.wide = wide;
  make_words_as(block, recipe);
}

SUMAC_INLINE void make_words(struct sumac_bin_block *block, const struct sumac_binning *binning) {
  const struct sumac_recipe recipe = block->recipe;
  if (recipe.gives == SUMAC_GIVES_ONE)
    make_real_words(block, SUMAC_GIVES_ONE, SUMAC_U64);
  else if (!has_shape(recipe, 1, 1))
    make_words_as(block, recipe);
  else if (recipe.gives == SUMAC_GIVES_PRODUCT)
    make_real_words(block, SUMAC_GIVES_PRODUCT, recipe.wide);
  else if (recipe.gives == SUMAC_GIVES_TRUTH)
    make_real_words(block, SUMAC_GIVES_TRUTH, recipe.wide);
  else if (recipe.wide == SUMAC_F64)
    make_real_words(block, SUMAC_GIVES_KEY, SUMAC_F64);
  else
    make_real_words(block, SUMAC_GIVES_KEY, recipe.wide == SUMAC_I64 ? SUMAC_I64 : SUMAC_U64);
  if (recipe.gives != SUMAC_GIVES_PLACE)
    return;
  const uint32_t spare = (uint32_t)(binning->bins * binning->width);
  for (int64_t i = 0; i < block->count; i++) {
    block->cells[i] =
        binning->aside[block->cells[i]] == block->words[0][i] ? block->cells[i] : spare;
    block->words[0][i] =
        sumac_place_word(block->index + i * block->index_step, block->inputs[0][i]);
  }
}

/* Gives the bits of all those that are not finite. */
SUMAC_INLINE unsigned make_addends_as(struct sumac_bin_block *restrict block,
                                      struct sumac_recipe recipe, int base, int number) {
  const int64_t count = block->count;
  unsigned specials = 0;
  for (int64_t i = 0; i < count; i++) {
    const struct sumac_addend addend =
        sumac_addend_of(recipe, operands_at(block, recipe, i), number);
    for (int piece = 0; piece < SUMAC_MAX_INPUTS; piece++)
      if (piece < recipe.factors)
        block->words[piece][i] = addend.is_zero ? 0 : addend.pieces[piece];
    block->places[i] =
        (uint64_t)addend.is_negative << 63 | (uint32_t)(addend.exponent - base + SUMAC_PLACE_BIAS);
    specials |= addend.special;
  }
  return specials;
}

/* The same for one factor, in 64-bit lanes throughout. */
SUMAC_INLINE bool make_real_addends(struct sumac_bin_block *restrict block, int base) {
  const uint64_t *values = block->inputs[0], fraction = ((uint64_t)1 << 52) - 1;
  const uint64_t sign = block->recipe.absolute ? 0 : SUMAC_SIGN_BIT;
  const uint64_t origin =
      (uint64_t)((int64_t)sumac_factor_of_bits(0).exponent - base + SUMAC_PLACE_BIAS);
  const int64_t count = block->count;
  uint64_t specials = 0;
  for (int64_t i = 0; i < count; i++) {
    const uint64_t field = values[i] << 1 >> 53;
    const uint64_t is_normal = -(uint64_t)(field != 0), is_special = -(uint64_t)(field == 0x7ff);
    block->words[0][i] = ((values[i] & fraction) | (is_normal & (fraction + 1))) & ~is_special;
    block->places[i] = (values[i] & sign) | (origin + field + is_normal);
    specials |= is_special;
  }
  return specials;
}

SUMAC_INLINE void make_addends(struct sumac_bin_block *block, const struct sumac_binning *binning,
                               struct sumac_window window, int number) {
  const struct sumac_recipe recipe = block->recipe;
  const unsigned specials =
      has_shape(recipe, 1, 1)   ? make_real_addends(block, window.base)
      : has_shape(recipe, 1, 2) ? make_addends_as(block, shaped(recipe, 1, 2), window.base, 0)
      : has_shape(recipe, 2, 1) ? make_addends_as(block, shaped(recipe, 2, 1), window.base, 0)
      : has_shape(recipe, 2, 2) ? make_addends_as(block, shaped(recipe, 2, 2), window.base, number)
                                : make_addends_as(block, recipe, window.base, number);
  for (int64_t i = 0; specials && i < block->count; i++)
    sumac_note_special(binning->specials, block->cells[i],
                       sumac_addend_of(recipe, operands_at(block, recipe, i), number).special);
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
