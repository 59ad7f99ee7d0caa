/* Quantiles on a device. */
#pragma once

#include "src/core/executor.h"

/* Kernels number the elements of a line in 32 bits. */
enum { SUMAC_LONGEST_QUANTILE_PIECE = 1 << 30 };

bool sumac_offload_takes_whole_lines(int device, const struct sumac_plan *plan);

sumac_starter sumac_offload_quantiles;
