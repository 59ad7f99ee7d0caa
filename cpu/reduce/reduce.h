/* Reductions on the CPU. */
#pragma once

#include "src/core/executor.h"

sumac_starter sumac_cpu_reduce, sumac_cpu_finish;
