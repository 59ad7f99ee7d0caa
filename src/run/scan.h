/* Running a scan. The pieces of a line hand on a carry. */
#ifndef SUMAC_RUN_SCAN_H
#define SUMAC_RUN_SCAN_H

#include "src/run/stage.h"

sumac_runner sumac_run_scan;

#endif
