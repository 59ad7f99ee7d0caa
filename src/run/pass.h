/* Running a shared pass, which is never cut. The host writes its results. */
#ifndef SUMAC_RUN_PASS_H
#define SUMAC_RUN_PASS_H

#include "src/run/stage.h"

sumac_runner sumac_run_pass;

#endif
