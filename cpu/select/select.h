/* Selection on the CPU. */
#pragma once

#include "src/core/executor.h"

sumac_starter sumac_cpu_select;
