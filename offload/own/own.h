/* A kernel of the user's own on a device. */
#pragma once

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_own_kernel;
