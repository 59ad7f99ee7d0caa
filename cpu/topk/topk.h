/* Top-k and bottom-k on the CPU. */
#pragma once

#include "src/core/executor.h"

sumac_starter sumac_cpu_top_k;
