/* Reducing by index on the CPU. <sumac/detail/binning.h> has the method. */
#pragma once

#include "src/core/executor.h"

sumac_starter sumac_cpu_bin;
