/* Running a shared pass, which is never cut. The host writes its results. */
#pragma once

#include "src/run/stage.h"

sumac_runner sumac_run_pass;
