/* A shared pass on the CPU. */
#ifndef SUMAC_CPU_PASS_PASS_H
#define SUMAC_CPU_PASS_PASS_H

#include "src/core/executor.h"

sumac_starter sumac_cpu_pass;

#endif
