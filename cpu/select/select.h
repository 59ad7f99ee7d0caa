/* Selection on the CPU. */
#ifndef SUMAC_CPU_SELECT_SELECT_H
#define SUMAC_CPU_SELECT_SELECT_H

#include "src/core/executor.h"

sumac_starter sumac_cpu_select;

#endif
