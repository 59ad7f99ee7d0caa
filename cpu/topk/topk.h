/* Top-k and bottom-k on the CPU. */
#ifndef SUMAC_CPU_TOPK_TOPK_H
#define SUMAC_CPU_TOPK_TOPK_H

#include "src/core/executor.h"

sumac_starter sumac_cpu_top_k;

#endif
