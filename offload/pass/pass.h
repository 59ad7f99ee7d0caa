/* A shared pass on a device. */
#pragma once

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_pass;
