/* Segmented reductions on a device. */
#pragma once

#include "offload/runtime/launch.h"

/* For SUMAC_CHECK_OFFSETS too. */
sumac_starter sumac_offload_segments;

bool sumac_offload_finds_runs(const sumac_op *op);
sumac_starter sumac_offload_runs;
