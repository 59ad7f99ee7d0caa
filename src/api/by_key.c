/* sumac_reduce_by_key(). */
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/run/key_pass.h"
#include "src/run/key_rounds.h"
#include "src/run/key_windows.h"

static sumac_status check_keys(const sumac_view *x, const sumac_view *keys,
                               const sumac_view *run_keys) {
  sumac_status status = sumac_check_view("keys", keys);
  if (!status)
    status = sumac_check_flags("keys", keys, x);
  if (status || sumac_is_absent(run_keys))
    return status;
  status = sumac_check_vector("run_keys", run_keys);
  if (!status && run_keys->type != keys->type)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "run_keys: its type is %s, and that of keys %s",
                      sumac_type_name(run_keys->type), sumac_type_name(keys->type));
  return status;
}

sumac_status sumac_reduce_by_key(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view keys,
                                 sumac_view out, sumac_view run_keys, int64_t *runs,
                                 const sumac_options *options) {
  sumac_status status = sumac_check_vector("x", &x);
  if (!status)
    status = sumac_check_vector("out", &out);
  if (!status)
    status = check_keys(&x, &keys, &run_keys);
  if (status)
    return status;
  if (!runs)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "runs: null pointer");

  const bool keys_limit = !sumac_is_absent(&run_keys) && run_keys.extents[0] < out.extents[0];
  struct sumac_key_job job = {.key_step = sumac_step_of(&keys),
                              .length = x.extents[0],
                              .capacity = keys_limit ? run_keys.extents[0] : out.extents[0],
                              .excess = keys_limit ? SUMAC_TOO_MANY_RUNS_FOR_KEYS
                                                   : SUMAC_TOO_MANY_RUNS_FOR_OUT};
  const sumac_view counted = sumac_result_at(runs, SUMAC_I64);
  if (__builtin_mul_overflow(job.length, sumac_type_size(x.type) + sumac_type_size(keys.type),
                             &job.input_bytes))
    job.input_bytes = INT64_MAX;
  const struct sumac_operand extra[] = {{"keys", &keys, SUMAC_READ, &job.keys},
                                        {"run_keys", &run_keys, SUMAC_WRITTEN, &job.run_keys},
                                        {"runs", &counted, SUMAC_WRITTEN, &job.runs}};
  const struct sumac_call call = {.name = "reduce by key",
                                  .q = q,
                                  .op = op,
                                  .x = &x,
                                  .out = &out,
                                  .options = options,
                                  .shape = SUMAC_SHAPE_SEGMENTS,
                                  .extra = extra,
                                  .extra_count = sizeof extra / sizeof *extra};
  status = sumac_prepare(&call, &job.reduction);
  job.run_keys.slot_step = sumac_step_of(&run_keys);
  if (status || sumac_only_checks(options))
    return status;
  const struct sumac_site site = job.reduction.site;
  if (sumac_suits_key_pass(&job))
    return sumac_submit(
        q, &(struct sumac_work){sumac_run_key_pass, &job, sizeof job, site, .waits = false});
  /* Rounds are faster, so windows serve only where there is no thread to wait in. */
  const bool ahead = sumac_stream_of(q) && site.executor != SUMAC_HOST &&
                     sumac_devices->streams->run_ahead(site.executor) &&
                     sumac_suits_key_windows(&job);
  return sumac_submit(q, &(struct sumac_work){ahead ? sumac_run_key_windows : sumac_run_key_rounds,
                                              &job, sizeof job, site, .waits = !ahead});
}
