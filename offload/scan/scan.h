/* Choosing and launching the kernel of a scan. */
#ifndef SUMAC_OFFLOAD_SCAN_SCAN_H
#define SUMAC_OFFLOAD_SCAN_SCAN_H

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_scan;

#endif
