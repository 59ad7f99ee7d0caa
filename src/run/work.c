#include "src/run/work.h"

#include "src/core/float_mode.h"
#include "src/run/move.h"

bool sumac_work_can_run_ahead(const struct sumac_work *work,
                              const struct sumac_workspace *workspace) {
  return !work->waits && sumac_can_run_ahead(workspace, work->site.executor, work->site.owner);
}

static sumac_status run(const struct sumac_work *work, struct sumac_workspace *workspace,
                        bool ahead) {
  sumac_status status = sumac_begin_work(workspace, work->site.device, work->site.owner, ahead);
  if (!status)
    status = work->run(work->job, workspace);
  if (!status)
    return sumac_end_work(workspace);
  /* The first failure is the one to report, and ending may leave another message. */
  char message[SUMAC_MESSAGE_BYTES];
  (void)snprintf(message, sizeof message, "%s", sumac_last_error());
  return sumac_end_work(workspace) ? sumac_fail(status, "%s", message) : status;
}

sumac_status sumac_perform(const struct sumac_work *work, struct sumac_workspace *workspace,
                           bool ahead) {
  if (work->is_callers)
    return run(work, workspace, ahead);
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  const sumac_status status = run(work, workspace, ahead);
  sumac_restore_float_mode(mode);
  return status;
}

sumac_status sumac_run_flat(void *job, struct sumac_workspace *workspace) {
  const struct sumac_flat *flat = job;
  if (flat->out_is_there || !sumac_runs_ahead(workspace))
    return sumac_start_flat(workspace, flat);
  struct sumac_flat own = *flat;
  own.out_is_there = true;
  own.value = NULL;
  sumac_status status =
      sumac_get_reply(workspace, flat->device, sumac_flat_result_size(flat), &own.out);
  if (!status)
    status = sumac_start_flat(workspace, &own);
  if (!status)
    status = sumac_deliver(workspace, sumac_host_address(flat->out), own.out, flat->out_size);
  if (!status && flat->value)
    status = sumac_deliver(workspace, sumac_host_address(flat->value),
                           (char *)own.out + sizeof(int64_t), (size_t)flat->kernels->input_size);
  return status;
}
