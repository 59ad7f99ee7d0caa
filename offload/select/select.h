/* Selection on a device. */
#pragma once

#include "offload/runtime/launch.h"

/* The look-back has nodes for so many elements in the smallest tiles. */
enum { SUMAC_LONGEST_SELECTION = 15 << 25 };

sumac_starter sumac_offload_select;
