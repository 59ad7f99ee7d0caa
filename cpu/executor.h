/* The CPU executor. Its tasks are done when they have started. */
#pragma once

#include "src/core/executor.h"

extern const struct sumac_executor_table sumac_cpu_executor;
