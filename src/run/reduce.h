/* Running a reduction. The pieces of an output meet as accumulators on the host. */
#ifndef SUMAC_RUN_REDUCE_H
#define SUMAC_RUN_REDUCE_H

#include "src/run/stage.h"

sumac_runner sumac_run_reduction, sumac_run_finish;

#endif
