#include "offload/bins/arrays.h"

#include <sumac/detail/offload/grid.h>

#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/bin_batch.h>

#define SUMAC_INSTANCE_NAME arrays

SUMAC_INLINE uint32_t arrays_bin_operands(const struct sumac_launch *launch,
                                          struct sumac_recipe recipe, struct sumac_bin_form form,
                                          const uint32_t *positions, uint32_t kept,
                                          struct sumac_operands *operands) {
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  const int size = sumac_real_bytes(recipe.stored);
  uint64_t bits[SUMAC_MAX_INPUTS * 2][SUMAC_LARGEST_BIN_BATCH] = {{0}};
  SUMAC_UNROLL
  for (int input = 0; input < form.factors; input++) {
    if (input >= recipe.inputs)
      continue;
    int64_t offsets[SUMAC_LARGEST_BIN_BATCH];
    sumac_follow_path(offsets, layout->paths + input, positions, form.batch, form.is_plain);
    SUMAC_UNROLL
    for (int k = 0; k < form.batch; k++)
      offsets[k] <<= recipe.parts - 1;
    SUMAC_UNROLL
    for (int part = 0; part < form.parts; part++)
      if (part < recipe.parts)
        sumac_read_batch(bits[2 * input + part], (const char *)launch->input[input] + part * size,
                         offsets, form.batch, size);
  }
  kept &= sumac_read_batch_mask(launch, form, positions);
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_MAX_INPUTS * 2; i++) {
    if (i / 2 < form.factors && i % 2 < form.parts && i / 2 < recipe.inputs && i % 2 < recipe.parts)
      sumac_widen_batch(bits[i], form.batch, recipe.stored, recipe.wide);
    SUMAC_UNROLL
    for (int k = 0; k < form.batch; k++)
      operands[k].of[i / 2][i % 2] = bits[i][k];
  }
  return kept;
}

#include <sumac/detail/offload/bin_kernels.h>

/* Each has the batch that its registers hold. */
SUMAC_INLINE void plain_survey(const struct sumac_launch *launch) {
  arrays_bin_survey(launch, (struct sumac_bin_form){8, SUMAC_LIMBS, 1, 1, true, false});
}
SUMAC_INLINE void real_survey(const struct sumac_launch *launch) {
  arrays_bin_survey(launch, (struct sumac_bin_form){8, SUMAC_LIMBS, 1, 1, false, false});
}
SUMAC_INLINE void any_survey(const struct sumac_launch *launch) {
  arrays_bin_survey(launch, (struct sumac_bin_form){2, SUMAC_LIMBS, 3, 2, false, false});
}
SUMAC_INLINE void plain_sums(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){4, SUMAC_LIMBS, 1, 1, true, false});
}
SUMAC_INLINE void real_sums(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){4, SUMAC_LIMBS, 1, 1, false, true});
}
SUMAC_INLINE void any_sums(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){2, SUMAC_LIMBS, 3, 2, false, true});
}
SUMAC_INLINE void plain_counts(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){8, 1, 0, 1, true, true});
}
SUMAC_INLINE void any_counts(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){4, 1, 0, 1, false, true});
}
SUMAC_INLINE void real_words(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){4, 2, 1, 1, false, false});
}
SUMAC_INLINE void any_words(const struct sumac_launch *launch) {
  arrays_bin_deposit(launch, (struct sumac_bin_form){2, 2, 3, 2, false, true});
}
#endif

#define SUMAC_KERNEL plain_survey
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL real_survey
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL any_survey
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL plain_sums
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL real_sums
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL any_sums
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL plain_counts
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL any_counts
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL real_words
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL any_words
#define SUMAC_KERNEL_THREADS SUMAC_BIN_THREADS
#include <sumac/detail/offload/launcher.h>

struct sumac_bin_kernels sumac_bin_kernels_for(const struct sumac_bin_layout *layout) {
  const struct sumac_recipe *recipe = &layout->binning.recipe;
  const bool has_edges = layout->binning.compared_as;
  if (recipe->inputs == 0)
    return (struct sumac_bin_kernels){.words = layout->is_plain ? plain_counts_launch
                                                                : any_counts_launch};
  if (recipe->factors > 1 || recipe->parts > 1)
    return (struct sumac_bin_kernels){any_survey_launch, any_sums_launch, any_words_launch};
  return (struct sumac_bin_kernels){layout->is_plain ? plain_survey_launch : real_survey_launch,
                                    layout->is_plain && !has_edges ? plain_sums_launch
                                                                   : real_sums_launch,
                                    has_edges ? any_words_launch : real_words_launch};
}
