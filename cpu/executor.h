/* The CPU executor. Its tasks are done when they have started. */
#ifndef SUMAC_CPU_EXECUTOR_H
#define SUMAC_CPU_EXECUTOR_H

#include "src/core/executor.h"

extern const struct sumac_executor_table sumac_cpu_executor;

#endif
