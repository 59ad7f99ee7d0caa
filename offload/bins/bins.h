/* Reducing by index on a device. <sumac/detail/binning.h> has the method. */
#pragma once

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_bin;
