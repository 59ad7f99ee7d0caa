/* The general calls that take an operator. */
#include "src/check/call.h"
#include "src/check/flat.h"
#include <sumac/scan.h>

static sumac_status submit(sumac_queue *q, struct sumac_call call, sumac_job_function *run) {
  struct sumac_job job;
  call.q = q;
  sumac_status status = sumac_prepare(&call, &job);
  if (status || job.check_only)
    return status;
  return sumac_submit(q, run, &job, sizeof job);
}

static sumac_status reduce(const struct sumac_candidate *call) {
  sumac_status status;
  if (sumac_try_shortcut(call, &status))
    return status;
  return submit(call->q,
                (struct sumac_call){.name = call->raw ? "accumulate" : "reduce",
                                    .op = call->op,
                                    .x = call->x,
                                    .out = call->out,
                                    .options = call->options,
                                    .shape = SUMAC_SHAPE_AXES,
                                    .raw = call->raw},
                sumac_reduction_job);
}

sumac_status sumac_reduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                          const sumac_options *options) {
  return reduce(&(struct sumac_candidate){q, op, &x, &out, options, .raw = false});
}

sumac_status sumac_accumulate(sumac_queue *q, const sumac_op *op, sumac_view x,
                              sumac_view accumulators, const sumac_options *options) {
  return reduce(&(struct sumac_candidate){q, op, &x, &accumulators, options, .raw = true});
}

sumac_status sumac_reduce_segments(sumac_queue *q, const sumac_op *op, sumac_view x,
                                   sumac_view offsets, sumac_view out,
                                   const sumac_options *options) {
  return submit(q,
                (struct sumac_call){.name = "segments",
                                    .op = op,
                                    .x = &x,
                                    .out = &out,
                                    .offsets = &offsets,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_SEGMENTS},
                sumac_segments_job);
}

static sumac_status scan(sumac_queue *q, const sumac_op *op, const sumac_view *x,
                         const sumac_view *out, const sumac_options *options, bool exclusive) {
  if (!q && !options && sumac_try_short_scan(op, x, out, exclusive))
    return SUMAC_OK;
  return submit(q,
                (struct sumac_call){.name = exclusive ? "exclusive scan" : "inclusive scan",
                                    .op = op,
                                    .x = x,
                                    .out = out,
                                    .options = options,
                                    .shape = SUMAC_SHAPE_SCAN,
                                    .exclusive = exclusive},
                sumac_scan_job);
}

sumac_status sumac_inclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options) {
  return scan(q, op, &x, &out, options, false);
}

sumac_status sumac_exclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options) {
  return scan(q, op, &x, &out, options, true);
}
