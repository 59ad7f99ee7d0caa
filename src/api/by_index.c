/* sumac_reduce_by_index() and sumac_histogram(). */
#include "src/check/bins.h"

SUMAC_OWN_FRAME static sumac_status submit(const struct sumac_bin_call *call) {
  struct sumac_bin_job job;
  const sumac_status status = sumac_prepare_bins(call, &job);
  if (status || sumac_only_checks(call->options))
    return status;
  /* MPI must be called from the caller's thread. */
  return sumac_submit(call->ranks ? NULL : call->q,
                      &(struct sumac_work){sumac_run_bin_job, &job, sizeof job, job.whole.site,
                                           .waits = sumac_bin_job_waits(&job)});
}

sumac_status sumac_bin_across(sumac_queue *q, const sumac_op *op, const sumac_view *x,
                              const sumac_view *indices, const sumac_view *edges,
                              const sumac_view *out, const sumac_options *options,
                              struct sumac_ranks *ranks) {
  const sumac_status status = sumac_read_options(
      &options, SUMAC_TAKES_SKIP_NAN | SUMAC_TAKES_MASK | SUMAC_TAKES_OPERATOR |
                    (edges ? 0 : SUMAC_TAKES_FIRST_INDEX | SUMAC_TAKES_FIRST_BIN));
  if (status || !edges)
    return status ? status
                  : submit(&(struct sumac_bin_call){q, op, x, indices, out, NULL, options, ranks});
  sumac_options unweighted = *options;
  unweighted.weights = (sumac_view){0};
  op = sumac_is_absent(&options->weights) ? SUMAC_COUNT : SUMAC_SUM;
  return submit(
      &(struct sumac_bin_call){q, op, &options->weights, x, out, edges, &unweighted, ranks});
}

sumac_status sumac_reduce_by_index(sumac_queue *q, const sumac_op *op, sumac_view x,
                                   sumac_view indices, sumac_view out,
                                   const sumac_options *options) {
  return sumac_bin_across(q, op, &x, &indices, NULL, &out, options, NULL);
}

sumac_status sumac_histogram(sumac_queue *q, sumac_view x, sumac_view edges, sumac_view out,
                             const sumac_options *options) {
  return sumac_bin_across(q, NULL, &x, NULL, &edges, &out, options, NULL);
}
