/* The device executor. absent.c stands in for it in a CPU-only build. */
#pragma once

#include "src/core/executor.h"

extern const struct sumac_executor_table sumac_offload_executor;
