/* A call with an operator, from its arguments to a job that a queue can run. */
#pragma once

#include "src/check/place.h"
#include "src/run/job.h"

/* A call as the caller made it. Views that it lacks are NULL. */
struct sumac_call {
  const char *name; /* for SUMAC_VERBOSE; NULL for no line */
  sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *out;
  /* If `out` is one element of a view, that view, which is placed in its stead. The caller then
   * moves the plan's origin. */
  const sumac_view *whole_out;
  const sumac_view *offsets; /* of sumac_reduce_segments() */
  const sumac_options *options;
  int shape; /* SUMAC_SHAPE_AXES (whole arrays too), _SEGMENTS or _SCAN */
  bool raw, exclusive;
  /* Further operands to place with the rest, and to keep apart from the outputs. A call of
   * SUMAC_SHAPE_SEGMENTS that finds its own offsets gives none above, and sets the task's offsets
   * and the kept axis of its plan before each run. */
  const struct sumac_operand *extra;
  int extra_count;
};

/* Checks everything that can be checked without the data, and makes the job. */
sumac_status sumac_prepare(const struct sumac_call *call, struct sumac_job *job);

/* Prepares the job and, unless the options ask for no more than the checks, submits it. */
sumac_status sumac_submit_call(const struct sumac_call *call);
