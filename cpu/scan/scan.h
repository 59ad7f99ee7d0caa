/* Scans on the CPU. */
#ifndef SUMAC_CPU_SCAN_SCAN_H
#define SUMAC_CPU_SCAN_SCAN_H

#include "src/core/executor.h"

sumac_starter sumac_cpu_scan;

#endif
