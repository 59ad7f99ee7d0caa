/* The device executor. absent.c stands in for it in a CPU-only build. */
#ifndef SUMAC_OFFLOAD_EXECUTOR_H
#define SUMAC_OFFLOAD_EXECUTOR_H

#include "src/core/executor.h"

extern const struct sumac_executor_table sumac_offload_executor;

#endif
