/* From a batch's operands to what it adds to its cells. */
#ifndef SUMAC_DETAIL_OFFLOAD_BIN_DEPOSITS_H
#define SUMAC_DETAIL_OFFLOAD_BIN_DEPOSITS_H

#include <sumac/detail/offload/bin_batch.h>
#include <sumac/detail/offload/bin_table.h>

/* If each lane's elements share a cell, lanes probably do too and would queue for it. This gives
 * that cell, for one deposit in place of several. */
SUMAC_INLINE bool sumac_share_a_cell(const int *cells, int count, int *common) {
  SUMAC_IN_REGISTERS(cells, common)
  int greatest = cells[0];
  uint32_t least = (uint32_t)cells[0];
  SUMAC_UNROLL
  for (int k = 1; k < count; k++) {
    greatest = __builtin_elementwise_max(greatest, cells[k]);
    least = __builtin_elementwise_min(least, (uint32_t)cells[k]);
  }
  *common = greatest;
  return !sumac_ballot(sumac_all_lanes(), least != (uint32_t)greatest);
}

SUMAC_INLINE void sumac_deposit_words(const int *cells, const struct sumac_operands *operands,
                                      const uint32_t *positions,
                                      const struct sumac_bin_layout *layout,
                                      struct sumac_recipe recipe, struct sumac_bin_sink sink,
                                      int count) {
  SUMAC_IN_REGISTERS(cells, operands, positions)
  uint64_t words[SUMAC_LARGEST_BIN_BATCH];
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    words[k] = cells[k] < 0 ? 0 : sumac_word_of(recipe, SUMAC_VALUE(operands[k]));
  if (recipe.gives == SUMAC_GIVES_PLACE) {
    uint64_t best[SUMAC_LARGEST_BIN_BATCH];
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      best[k] = layout->binning.aside[cells[k] < 0 ? 0 : cells[k]];
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      words[k] =
          cells[k] >= 0 && words[k] == best[k]
              ? sumac_place_word(sumac_logical_index(layout, positions[k]), operands[k].of[0][0])
              : 0;
  }
  int common;
  if (sumac_share_a_cell(cells, count, &common)) {
    SUMAC_UNROLL
    for (int k = 1; k < count; k++)
      words[0] =
          sumac_merge_words(sink.planes == 1 ? SUMAC_BIN_ADD : sink.method, words[0], words[k]);
    sumac_deposit_word(sink, common, words[0]);
    return;
  }
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    sumac_deposit_word(sink, words[k] ? cells[k] : -1, words[k]);
}

/* An element with a term that is not finite settles its cell, and has nothing more to add. */
SUMAC_INLINE void sumac_drop_specials(int *cells, const struct sumac_operands *operands,
                                      const struct sumac_bin_layout *layout,
                                      struct sumac_recipe recipe, struct sumac_bin_form form) {
  SUMAC_IN_REGISTERS(cells, operands)
  uint32_t greatest = 0;
  SUMAC_UNROLL
  for (int i = 0; i < form.batch * form.factors * form.parts; i++) {
    const uint64_t bits =
        operands[i % form.batch].of[i / form.batch / form.parts][i / form.batch % form.parts];
    greatest = __builtin_elementwise_max(greatest, (uint32_t)(bits >> 32) << 1);
  }
  if (__builtin_expect(greatest < (uint32_t)(SUMAC_INFINITY_BITS >> 31), 1))
    return;
  SUMAC_UNROLL
  for (int k = 0; k < form.batch; k++) {
    unsigned specials = 0;
    SUMAC_ROLLED
    for (int number = 0; number < sumac_addends_in(recipe); number++)
      specials |= sumac_addend_of(recipe, SUMAC_VALUE(operands[k]), number).special;
    if (specials && cells[k] >= 0)
      sumac_note_special(layout->binning.specials, cells[k], specials);
    cells[k] = specials ? -1 : cells[k];
  }
}

SUMAC_INLINE struct sumac_window_sum sumac_add_element(struct sumac_window_sum sum, bool counts,
                                                       struct sumac_operands operands,
                                                       struct sumac_recipe recipe,
                                                       struct sumac_window window) {
  SUMAC_ROLLED
  for (int number = 0; number < sumac_addends_in(recipe); number++) {
    struct sumac_addend addend = sumac_addend_of(recipe, operands, number);
    addend.is_zero = !counts;
    sum = sumac_add_slice(sum, sumac_slice_of(addend, recipe.factors, window), addend.is_negative);
  }
  return sum;
}

SUMAC_INLINE void sumac_deposit_sums(const int *cells, const struct sumac_operands *operands,
                                     struct sumac_recipe recipe, struct sumac_window window,
                                     struct sumac_bin_sink sink, int count) {
  SUMAC_IN_REGISTERS(cells, operands)
  int common;
  if (sumac_share_a_cell(cells, count, &common)) {
    struct sumac_window_sum sum = {0, 0};
    SUMAC_UNROLL
    for (int k = 0; k < count; k++)
      sum = sumac_add_element(sum, cells[k] >= 0, SUMAC_VALUE(operands[k]), recipe, window);
    sumac_deposit_sum(sink, common, sum);
    return;
  }
  SUMAC_UNROLL
  for (int k = 0; k < count; k++)
    sumac_deposit_sum(sink, cells[k],
                      sumac_add_element((struct sumac_window_sum){0, 0}, true,
                                        SUMAC_VALUE(operands[k]), recipe, window));
}

#endif
