/* Running a reduction. The pieces of an output meet as accumulators on the host. */
#pragma once

#include "src/run/stage.h"

sumac_runner sumac_run_reduction, sumac_run_finish;
