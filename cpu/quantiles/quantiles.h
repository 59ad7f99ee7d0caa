/* Quantiles on the CPU. */
#pragma once

#include "src/core/executor.h"

bool sumac_cpu_takes_whole_lines(int device, const struct sumac_plan *plan);

sumac_starter sumac_cpu_quantiles;
