/* The general calls that take an operator. */
#include "src/check/flat.h"
#include <sumac/scan.h>

static sumac_status submit(struct sumac_call call, sumac_view *x) {
  sumac_status status;
  call.x = x;
  return sumac_try_flat_views(&call, x, &status) ? status : sumac_submit_call(&call);
}

sumac_status sumac_reduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                          const sumac_options *options) {
  return submit((struct sumac_call){"reduce", q, op, .out = &out, .options = options,
                                    .shape = SUMAC_SHAPE_AXES},
                &x);
}

sumac_status sumac_accumulate(sumac_queue *q, const sumac_op *op, sumac_view x,
                              sumac_view accumulators, const sumac_options *options) {
  return submit((struct sumac_call){"accumulate", q, op, .out = &accumulators, .options = options,
                                    .shape = SUMAC_SHAPE_AXES, .raw = true},
                &x);
}

sumac_status sumac_reduce_segments(sumac_queue *q, const sumac_op *op, sumac_view x,
                                   sumac_view offsets, sumac_view out,
                                   const sumac_options *options) {
  return sumac_submit_call(&(struct sumac_call){"segments", q, op, &x, &out, .offsets = &offsets,
                                                .options = options, .shape = SUMAC_SHAPE_SEGMENTS});
}

sumac_status sumac_inclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options) {
  return submit((struct sumac_call){"inclusive scan", q, op, .out = &out, .options = options,
                                    .shape = SUMAC_SHAPE_SCAN},
                &x);
}

sumac_status sumac_exclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options) {
  return submit((struct sumac_call){"exclusive scan", q, op, .out = &out, .options = options,
                                    .shape = SUMAC_SHAPE_SCAN, .exclusive = true},
                &x);
}
