#include "src/run/job.h"

#include "src/run/pass.h"
#include "src/run/reduce.h"
#include "src/run/scan.h"
#include "src/run/segments.h"
#include "src/run/select.h"
#include "src/run/topk.h"

SUMAC_OWN_FRAME static sumac_status
read_initial(struct sumac_job *job, struct sumac_workspace *workspace, sumac_any_value *room) {
  struct sumac_fold *fold = &job->task.fold;
  struct sumac_port *initial = &job->task.ports[SUMAC_INITIAL];
  const int size = job->bound.op.accumulator_size;
  sumac_any_value value;
  const sumac_status status =
      sumac_move(workspace, sumac_host_address(&value), sumac_address_at(initial, 0),
                 (size_t)sumac_port_size(initial));
  if (status)
    return status;
  _Alignas(16) char result[64];
  /* Equal values then have equal bytes, which a device need not be sent twice. */
  __builtin_memset(room, 0, (size_t)size);
  sumac_convert_run(fold->resumes ? (void *)result : room, 1, &value, 1, 1, &initial->conversion);
  if (fold->resumes)
    job->bound.op.resume(result, room, 1);
  *initial = sumac_make_port(room, SUMAC_HOST, SUMAC_STRUCT_BASE + size, false);
  initial->is_constant = true;
  fold->resumes = false;
  return SUMAC_OK;
}

sumac_status sumac_open_job(struct sumac_job *job, struct sumac_workspace *workspace,
                            sumac_any_value *room) {
  if (sumac_has_operator(&job->task))
    job->task.fold.bound = &job->bound;
  else if (job->task.kind == SUMAC_PASS)
    job->task.pass.terms = &job->pass;
  return job->has_one_initial ? read_initial(job, workspace, room) : SUMAC_OK;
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
