/* Top-k and bottom-k on a device. */
#pragma once

#include "offload/runtime/launch.h"

/* So that the kernels count within a line in 32 bits. */
#define SUMAC_TOPK_LONGEST_LINE (INT64_C(1) << 31)

sumac_starter sumac_offload_top_k;
