/* Reducing by key in one task, where a device has all the arrays and a kernel that finds the runs.
 */
#pragma once

#include "src/run/keys.h"

bool sumac_suits_key_pass(const struct sumac_key_job *job);

sumac_job_function sumac_run_key_pass;
