/* Checking the offsets of segments, before any result is written. */
#pragma once

#include "src/core/executor.h"

sumac_starter sumac_cpu_check_offsets;
