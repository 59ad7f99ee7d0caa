/* A call with an operator, from its arguments to a job that a queue can run. */
#ifndef SUMAC_CHECK_CALL_H
#define SUMAC_CHECK_CALL_H

#include "src/check/validate.h"
#include "src/run/queue.h"

/* Everything that the work needs, with no pointer to the caller's views or options. */
struct sumac_job {
  struct sumac_site site;
  struct sumac_task task;
  struct sumac_operator bound;
  bool check_only;      /* the caller wants no more than the checks */
  bool has_one_initial; /* which the job reads before it writes anything */
};

/* A call as the caller made it. Views that it lacks are NULL. */
struct sumac_call {
  const char *name; /* for SUMAC_VERBOSE; NULL for no line */
  const sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *out;
  const sumac_view *offsets; /* of sumac_reduce_segments() */
  const sumac_options *options;
  int shape; /* SUMAC_SHAPE_AXES (whole arrays too), _SEGMENTS or _SCAN */
  bool raw, exclusive;
  /* Further operands to place with the rest, and to keep apart from the outputs. A call of
   * SUMAC_SHAPE_SEGMENTS that finds its own offsets gives none above, and sets task.offsets and
   * the kept axis of task.plan before each run. */
  const struct sumac_operand *extra;
  int extra_count;
};

/* Checks everything that can be checked without the data, and makes the job. */
sumac_status sumac_prepare(const struct sumac_call *call, struct sumac_job *job);

/* The job's task, pointed at the job's own operator. */
struct sumac_task *sumac_task_of(struct sumac_job *job);

/* Reads the job's one initial value, if it has that, into `room`, which its task then points to. */
sumac_status sumac_read_initial(struct sumac_job *job, sumac_any_value *room);

/* These run a job that sumac_prepare() has made. */
sumac_job_function sumac_reduction_job, sumac_segments_job, sumac_scan_job;

/* These run a task at a site, staging whatever the executor cannot use as it is. */
sumac_status sumac_run_reduction(struct sumac_workspace *workspace, struct sumac_site site,
                                 const struct sumac_task *task);
sumac_status sumac_run_segments(struct sumac_workspace *workspace, struct sumac_site site,
                                const struct sumac_task *task);
sumac_status sumac_run_scan(struct sumac_workspace *workspace, struct sumac_site site,
                            const struct sumac_task *task);

#endif
