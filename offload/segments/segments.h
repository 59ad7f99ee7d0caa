/* Segmented reductions on a device. */
#pragma once

#include "offload/runtime/launch.h"

/* For SUMAC_CHECK_OFFSETS too. */
sumac_starter sumac_offload_segments;
