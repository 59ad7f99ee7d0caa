/* Reductions on the CPU. */
#ifndef SUMAC_CPU_REDUCE_REDUCE_H
#define SUMAC_CPU_REDUCE_REDUCE_H

#include "src/core/executor.h"

sumac_starter sumac_cpu_reduce, sumac_cpu_finish;

#endif
