/* Reducing by key while running ahead. The host never learns where the runs are, so it cuts the
 * keys into windows that have room for the most runs that they could hold. */
#pragma once

#include "src/run/keys.h"

/* False if what it stages would take the host in the loop. */
bool sumac_suits_key_windows(const struct sumac_key_job *job);

sumac_job_function sumac_run_key_windows;
