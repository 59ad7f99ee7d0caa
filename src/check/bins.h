/* A reduction by index, from its arguments to a job that a queue can run. */
#pragma once

#include "src/check/place.h"
#include "src/run/bins.h"

/* A histogram is one too: its `indices` are the values to look up among its `edges`, and `x` is its
 * weights. */
struct sumac_bin_call {
  sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *indices, *out;
  const sumac_view *edges;      /* may be NULL */
  const sumac_options *options; /* which have been read */
  struct sumac_ranks *ranks;
};

sumac_status sumac_prepare_bins(const struct sumac_bin_call *call, struct sumac_bin_job *job);

/* Checks any initial values against a checked `out`, and makes the task's kept space. */
sumac_status sumac_plan_cells(const sumac_view *out, const sumac_view *initial,
                              struct sumac_job *job);
