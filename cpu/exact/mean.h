/* The CPU's kernels of an exact mean, and of its estimate. Their arguments are a
 * sumac_exact_recipe.
 */
#pragma once

#include <sumac/detail/descriptor.h>

sumac_fold_kernel sumac_fold_exact_mean;

/* As fold_columns or, without `rows` and `mask`, as fold, into sumac_mean_estimates. */
void sumac_estimate_means(const struct sumac_run *run, const struct sumac_rows *rows,
                          const uint8_t *mask, void *means);
