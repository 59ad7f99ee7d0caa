/* Running a reduction by index. Its pieces all add to the same cells, which stay on the executor.
 */
#pragma once

#include "src/run/job.h"
#include <sumac/detail/across.h>

struct sumac_bin_job {
  /* Its task has the elements and the cells at once, and each step takes what it needs of that. */
  struct sumac_job whole;
  struct sumac_port edges;
  int64_t edge_step;
  /* The two parts of a complex result, or the two ends of a range, take a pass each. A real
   * initial value has only the first. */
  int parts, initial_parts;
  bool has_expression;
  struct sumac_ranks *ranks; /* may be NULL */
};

sumac_job_function sumac_run_bin_job;

/* Whether the job must wait in its middle. */
bool sumac_bin_job_waits(const struct sumac_bin_job *job);

/* For a job on a sumac_bins, whose task is its one step. */
sumac_job_function sumac_run_bins_step;
