#include "cpu/bins/kernels.h"

#include "cpu/bind.h"
#include "cpu/bins/addends.h"
#include "cpu/tuning.h"
#include <string.h>
#include <sumac/detail/bin_edges.h>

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
