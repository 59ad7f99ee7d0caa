/* The converting copy between two layouts, on a device. */
#pragma once

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_copy;
