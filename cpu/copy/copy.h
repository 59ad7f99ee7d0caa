/* Strided, converting copies on the CPU. */
#ifndef SUMAC_CPU_COPY_COPY_H
#define SUMAC_CPU_COPY_COPY_H

#include "src/core/executor.h"

sumac_starter sumac_cpu_copy;

#endif
