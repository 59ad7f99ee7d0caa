/* A call as a queue sees it. */
#pragma once

#include "src/run/workspace.h"

/* It may leave work running in the workspace. */
typedef sumac_status sumac_job_function(void *job, struct sumac_workspace *workspace);

/* A job may run later, from a copy of its `size` bytes (aligned to 16). So it holds no pointer into
 * itself, nor to the caller's views or options. */
struct sumac_work {
  sumac_job_function *run;
  void *job;
  size_t size;
  struct sumac_site site;
  bool waits;      /* in its middle, so that it cannot run ahead */
  bool is_callers; /* it runs the caller's own function, which keeps the thread's mode */
};

bool sumac_work_can_run_ahead(const struct sumac_work *work,
                              const struct sumac_workspace *workspace);

/* Runs it in the default floating-point mode. Unless `ahead`, it has ended on return. */
sumac_status sumac_perform(const struct sumac_work *work, struct sumac_workspace *workspace,
                           bool ahead);

sumac_job_function sumac_run_flat;
