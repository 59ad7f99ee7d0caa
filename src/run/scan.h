/* Running a scan. The pieces of a line hand on a carry. */
#pragma once

#include "src/run/stage.h"

sumac_runner sumac_run_scan;
