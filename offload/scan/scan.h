/* Choosing and launching the kernel of a scan. */
#pragma once

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_scan;
