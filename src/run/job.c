#include "src/run/job.h"

#include "src/run/pass.h"
#include "src/run/reduce.h"
#include "src/run/scan.h"
#include "src/run/segments.h"
#include "src/run/select.h"
#include "src/run/topk.h"

/* Turns one initial value in host memory into an accumulator. */
struct loading {
  void *to;
  const void *from;
  struct sumac_conversion conversion;
  void (*resume)(const void *results, void *accumulators, int64_t count); /* may be NULL */
  size_t size;
};

static sumac_status load(void *data, struct sumac_context *host) {
  (void)host;
  const struct loading *loading = data;
  _Alignas(16) char result[64];
  /* Equal values then have equal bytes, which a device need not be sent twice. */
  __builtin_memset(loading->to, 0, loading->size);
  sumac_convert_run(loading->resume ? (void *)result : loading->to, 1, loading->from, 1, 1,
                    &loading->conversion);
  if (loading->resume)
    loading->resume(result, loading->to, 1);
  return SUMAC_OK;
}

/* `value` is room for a copy of it in host memory. */
static sumac_status load_initial(struct sumac_job *job, struct sumac_workspace *workspace,
                                 void *value, void *accumulator) {
  struct sumac_fold *fold = &job->task.fold;
  struct sumac_port *initial = &job->task.ports[SUMAC_INITIAL];
  const int size = job->bound.op.accumulator_size;
  struct loading loading = {accumulator, value, initial->conversion,
                            fold->resumes ? job->bound.op.resume : NULL, (size_t)size};
  sumac_status status = SUMAC_OK;
  if (initial->device == SUMAC_HOST)
    loading.from = initial->data;
  else
    status = sumac_move(workspace, sumac_host_address(value), sumac_address_at(initial, 0),
                        (size_t)sumac_port_size(initial));
  if (!status)
    status = sumac_then(workspace, SUMAC_BEFORE_THE_NEXT_TASK, load, &loading, sizeof loading);
  *initial = sumac_make_port(accumulator, SUMAC_HOST, SUMAC_STRUCT_BASE + size, false);
  fold->resumes = false;
  return status;
}

SUMAC_OWN_FRAME static sumac_status
read_initial(struct sumac_job *job, struct sumac_workspace *workspace, sumac_any_value *room) {
  sumac_any_value value;
  const sumac_status status = load_initial(job, workspace, &value, room);
  job->task.ports[SUMAC_INITIAL].is_constant = true;
  return status;
}

/* Running ahead, the host cannot have the value yet, so it goes to the device's own memory. An
 * accumulator that is asked for resumes in double, as only the host does. */
static sumac_status forward_initial(struct sumac_job *job, struct sumac_workspace *workspace) {
  struct sumac_port *initial = &job->task.ports[SUMAC_INITIAL];
  const int device = job->site.executor;
  struct sumac_job_handover *handover;
  sumac_status status = sumac_get_handover(workspace, device, &handover);
  if (!status && (initial->device != device || job->task.fold.raw)) {
    sumac_any_value *rooms;
    status = sumac_get_reply(workspace, device, 2 * sizeof *rooms, (void **)&rooms);
    if (!status)
      status = load_initial(job, workspace, &rooms[0], &rooms[1]);
  }
  if (status)
    return status;
  status = sumac_copy_line(workspace, device, &handover->initial, 1, initial->data, 1,
                           initial->conversion);
  *initial = sumac_make_port(&handover->initial, device,
                             SUMAC_STRUCT_BASE + initial->conversion.to_size, false);
  return status;
}

sumac_status sumac_open_job(struct sumac_job *job, struct sumac_workspace *workspace,
                            sumac_any_value *room) {
  if (sumac_has_operator(&job->task))
    job->task.fold.bound = &job->bound;
  else if (job->task.kind == SUMAC_PASS)
    job->task.pass.terms = &job->pass;
  if (!job->has_one_initial)
    return SUMAC_OK;
  return sumac_runs_ahead(workspace) ? forward_initial(job, workspace)
                                     : read_initial(job, workspace, room);
}

sumac_status sumac_run_job(void *data, struct sumac_workspace *workspace) {
  static sumac_runner *const runners[SUMAC_KINDS] = {
      [SUMAC_REDUCE] = sumac_run_reduction, [SUMAC_SEGMENTS] = sumac_run_segments,
      [SUMAC_SCAN] = sumac_run_scan,        [SUMAC_FINISH] = sumac_run_finish,
      [SUMAC_SELECT] = sumac_run_selection, [SUMAC_TOP_K] = sumac_run_top_k,
      [SUMAC_PASS] = sumac_run_pass};
  struct sumac_job *job = data;
  sumac_any_value initial;
  const sumac_status status = sumac_open_job(job, workspace, &initial);
  return status
             ? status
             : runners[job->task.kind]((struct sumac_stage){workspace, job->site, 0}, &job->task);
}

sumac_status sumac_submit_job(sumac_queue *q, struct sumac_job *job) {
  const struct sumac_task *task = &job->task;
  const bool waits = sumac_options_of(q)->non_blocking && sumac_has_operator(task) &&
                     task->fold.offsets.data && !sumac_is_one_piece(job->site, task);
  return sumac_submit(
      q, &(struct sumac_work){sumac_run_job, job, sizeof *job, job->site, .waits = waits});
}
