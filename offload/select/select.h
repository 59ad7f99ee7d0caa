/* Selection on a device. */
#pragma once

#include "offload/runtime/launch.h"

enum { SUMAC_LONGEST_SELECTION = 1 << 30 };

sumac_starter sumac_offload_select;
