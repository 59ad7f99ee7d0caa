/* The kernels of exact sums do the work, once for the terms and once for any weights. */
#include "cpu/exact/mean.h"

#include "cpu/convert/drop.h"
#include "cpu/exact/exact.h"
#include "cpu/exact/terms.h"
#include "src/core/convert.h"
#include <sumac/detail/estimate.h>
#include <sumac/detail/long_mean.h>

/* The weights are read again while they are in the cache. */
enum { RUN_AT_ONCE = 4096, COLUMNS_AT_ONCE = 64, ROWS_AT_ONCE = 16 };

/* Adds the finite part of sum * 2^shift, and returns the strain. Its bits are within the limbs,
 * though the first of its own limbs may begin below them. */
static uint64_t add_shifted(int64_t *words, sumac_exact *sum, int shift) {
  uint64_t strain = 0;
  for (int i = sumac_long_sum_carry(sum->words); i >= 0; i--) {
    const int64_t value = sum->words[i] * ((int64_t)1 << (shift & 31));
    if ((uint32_t)value != 0)
      strain |= sumac_long_sum_strain(words[i + (shift >> 5)] += (uint32_t)value);
    if (value >> 32 != 0)
      strain |= sumac_long_sum_strain(words[i + (shift >> 5) + 1] += value >> 32);
  }
  return strain;
}

void sumac_fold_exact_mean(const struct sumac_run *run, void *accumulator) {
  const struct sumac_exact_recipe *recipe = run->arguments;
  const int64_t size = (int64_t)sumac_size_of(recipe->type);
  int64_t *words = ((sumac_exact *)accumulator)->words;
  sumac_exact sum = {{0}}, weight = {{0}};
  for (int64_t first = 0; first < run->count; first += RUN_AT_ONCE) {
    const int64_t count = sumac_lesser(RUN_AT_ONCE, run->count - first);
    const void *x = (const char *)run->input[0] + first * size;
    const void *w = (const char *)run->input[recipe->inputs - 1] + first * size;
    sumac_cpu_exact_add(recipe->isa, &sum, recipe->type, recipe->inputs, 0,
                        (const void *[]){x, w, w}, count);
    if (recipe->inputs == 2)
      sumac_cpu_exact_add(recipe->isa, &weight, recipe->type, 1, 0, (const void *[]){w, w, w},
                          count);
  }
  if (recipe->inputs == 1)
    sumac_long_sum_add(weight.words, sumac_digits_of_scaled(run->count, 0));
  const uint64_t strain = add_shifted(words, &sum, SUMAC_MEAN_SUM_SHIFT) |
                          add_shifted(words, &weight, SUMAC_MEAN_WEIGHT_SHIFT);
  for (int i = SUMAC_LONG_SUM_NAN; i <= SUMAC_LONG_SUM_MINUS_INFINITY; i++) {
    words[i] |= sum.words[i];
    words[SUMAC_LONG_SUM_NAN] |= weight.words[i];
  }
  sumac_long_sum_relieve(words, strain);
}

/* A mask is left only to a mean with no weights. Zeros take the place of what it drops. */
static void estimate_masked(const struct sumac_run *run, const struct sumac_rows *rows,
                            const uint8_t *mask, sumac_estimate *sums, sumac_estimate *counts) {
  const struct sumac_exact_recipe *recipe = run->arguments;
  const int64_t size = (int64_t)sumac_size_of(recipe->type);
  double kept[ROWS_AT_ONCE * COLUMNS_AT_ONCE];
  int32_t tallies[COLUMNS_AT_ONCE] = {0}; /* a block has few rows */
  const struct sumac_run band = {{kept}, run->count, .arguments = recipe};
  for (int64_t top = 0; top < rows->count; top += ROWS_AT_ONCE) {
    const struct sumac_rows some = {sumac_lesser(ROWS_AT_ONCE, rows->count - top), {{run->count}}};
    for (int64_t row = top; row < top + some.count; row++) {
      const uint8_t *keep = mask + row * rows->step.at[SUMAC_MASK];
      sumac_fill_dropped((char *)kept + (row - top) * run->count * size,
                         (const char *)run->input[0] + row * rows->step.at[SUMAC_X] * size,
                         recipe->type, keep, 0, run->count);
      for (int64_t column = 0; column < run->count; column++)
        tallies[column] += keep[column] != 0;
    }
    sumac_exact_kernels_of(recipe->isa)->estimate(&band, &some, sums);
  }
  for (int64_t column = 0; column < run->count; column++)
    counts[column].high += tallies[column];
}

static void estimate_unmasked(const struct sumac_run *run, const struct sumac_rows *rows,
                              sumac_estimate *sums, sumac_estimate *weights) {
  struct sumac_exact_recipe recipe = *(const struct sumac_exact_recipe *)run->arguments;
  const struct sumac_exact_kernels *kernels = sumac_exact_kernels_of(recipe.isa);
  kernels->estimate(run, rows, sums);
  if (recipe.inputs == 1) {
    for (int64_t column = 0; column < (rows ? run->count : 1); column++)
      weights[column].high += (double)(rows ? rows->count : run->count);
    return;
  }
  recipe.inputs = recipe.factors = 1;
  kernels->estimate(
      &(struct sumac_run){{run->input[SUMAC_Y]}, run->count, .arguments = &recipe, run->fetch},
      rows ? &(struct sumac_rows){rows->count, {{rows->step.at[SUMAC_Y]}}} : NULL, weights);
}

void sumac_estimate_means(const struct sumac_run *run, const struct sumac_rows *rows,
                          const uint8_t *mask, void *means) {
  const struct sumac_exact_recipe *recipe = run->arguments;
  const int64_t size = (int64_t)sumac_size_of(recipe->type), outputs = rows ? run->count : 1;
  for (int64_t first = 0; first < outputs; first += COLUMNS_AT_ONCE) {
    const int64_t count = sumac_lesser(COLUMNS_AT_ONCE, outputs - first);
    sumac_mean_estimate *all = (sumac_mean_estimate *)means + first;
    sumac_estimate sums[COLUMNS_AT_ONCE], weights[COLUMNS_AT_ONCE];
    for (int64_t i = 0; i < count; i++) {
      sums[i] = all[i].sum;
      weights[i] = all[i].weight;
    }
    struct sumac_run part = *run;
    part.count = rows ? count : run->count;
    for (int input = 0; input < recipe->inputs; input++)
      part.input[input] = (const char *)run->input[input] + first * size;
    if (rows && mask)
      estimate_masked(&part, rows, mask + first, sums, weights);
    else
      estimate_unmasked(&part, rows, sums, weights);
    /* A whole struct would pass through the stack, and wait for its two halves there. */
    for (int64_t i = 0; i < count; i++) {
      all[i].sum = sums[i];
      all[i].weight = weights[i];
    }
  }
}
