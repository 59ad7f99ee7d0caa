/* Running a call for quantiles. An executor takes lines whole if it can. Otherwise they are
 * searched in rounds, and all their pieces and all the ranks add to the same counts. */
#pragma once

#include "src/core/key_search.h"
#include "src/run/job.h"
#include <sumac/detail/across.h>

struct sumac_quantile_job {
  struct sumac_site site;
  struct sumac_ranks *ranks; /* may be NULL */
  struct sumac_question question;
  struct sumac_task task;
};

sumac_job_function sumac_run_quantile_job;
