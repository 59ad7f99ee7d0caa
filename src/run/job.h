/* A checked call, as its queue runs it. */
#pragma once

#include "src/run/queue.h"
#include "src/run/stage.h"

/* Everything that the work needs, with no pointer to the caller's views or options. */
struct sumac_job {
  struct sumac_site site;
  bool has_one_initial; /* which the job reads before it writes anything */
  struct sumac_task task;
  union {
    struct sumac_operator bound;
    struct sumac_pass pass;
  };
};

static inline void sumac_begin_job(struct sumac_job *job, enum sumac_kind kind) {
  job->has_one_initial = false;
  sumac_begin_task(&job->task, kind);
}

/* The first step of running a job, which may have been copied: points its task at its own operator
 * or terms, and at any one initial value, which it reads into `room`. */
sumac_status sumac_open_job(struct sumac_job *job, struct sumac_workspace *workspace,
                            sumac_any_value *room);

sumac_job_function sumac_run_job;

sumac_status sumac_submit_job(sumac_queue *q, struct sumac_job *job);
