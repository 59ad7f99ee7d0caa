/* The loops of a reduction by index, for each ISA. They work on a block in the first-level cache.
 * An element that is left out goes to a spare cell behind the others, and so needs no branch. */
#pragma once

#include "src/core/task.h"

enum { SUMAC_BIN_BLOCK = 1024 };

/* What is to be added to cells. A word of an exact sum is a piece of a magnitude, and its place is
 * then that piece's shift within the window plus SUMAC_PLACE_BIAS, under the term's sign. */
struct sumac_deposits {
  int64_t count;
  const uint32_t *cells;
  const uint64_t *words, *places;
};

enum { SUMAC_PLACE_BIAS = 1 << 14 };

struct sumac_bin_block {
  struct sumac_recipe recipe;
  int64_t count;
  int64_t index, index_step, column, column_step;
  const uint64_t *inputs[SUMAC_MAX_INPUTS]; /* wide, with a complex number's parts side by side */
  const void *indices;                      /* wide, unless they are narrow indices */
  const uint32_t *bins_of_values;           /* if set, the indices are 16 bits to look up in it */
  const uint8_t *mask;                      /* NULL if every element counts */

  _Alignas(64) uint64_t wide[SUMAC_MAX_INPUTS][2 * SUMAC_BIN_BLOCK];
  /* An expression's values before they are wide, and then one part of each complex input. */
  uint64_t parts[SUMAC_MAX_INPUTS][SUMAC_BIN_BLOCK], products[SUMAC_BIN_BLOCK];
  uint64_t own_indices[SUMAC_BIN_BLOCK];
  uint64_t words[SUMAC_MAX_INPUTS][SUMAC_BIN_BLOCK], places[SUMAC_BIN_BLOCK];
  uint32_t cells[SUMAC_BIN_BLOCK];
  uint8_t own_mask[SUMAC_BIN_BLOCK];
};

/* A double holds the product of two floats, or of three of 16 bits. */
static inline int sumac_pieces_of_addend(struct sumac_recipe recipe) {
  return recipe.stored < SUMAC_F32
             ? 1
             : recipe.factors - (recipe.factors > 1 && recipe.stored == SUMAC_F32);
}

struct sumac_bin_loops {
  /* Drops any NaNs to skip, and gives each factor an input. */
  void (*prepare)(struct sumac_bin_block *block);
  void (*survey)(struct sumac_bin_block *block, uint64_t *ends);
  void (*find_cells)(struct sumac_bin_block *block, const struct sumac_binning *binning);
  /* It may leave out elements that change nothing. */
  void (*make_words)(struct sumac_bin_block *block, const struct sumac_binning *binning);
  /* Gives each addend's pieces, and the place of the lowest. */
  void (*make_addends)(struct sumac_bin_block *block, const struct sumac_binning *binning,
                       struct sumac_window window, int number);
  void (*deposit)(uint64_t *table, struct sumac_deposits deposits, enum sumac_bin_method method,
                  struct sumac_window window);
};

const struct sumac_bin_loops *sumac_choose_bin_loops(void);
