/* Reducing by key with the host in the loop. It sizes each round by the runs of the last. */
#pragma once

#include "src/run/keys.h"

sumac_job_function sumac_run_key_rounds;
