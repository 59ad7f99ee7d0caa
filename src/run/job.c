/* The first step of a job with an operator, which its queue takes in order. */
#include "cpu/copy/copy.h"
#include "offload/executor.h"
#include "src/check/call.h"

struct sumac_task *sumac_task_of(struct sumac_job *job) {
  job->task.bound = &job->bound;
  return &job->task;
}

/* Out of line, so that its buffers leave the stack before the work begins. */
__attribute__((noinline)) static sumac_status read_one(struct sumac_job *job,
                                                       sumac_any_value *room) {
  struct sumac_task *task = &job->task;
  struct sumac_array *initial = &task->arrays[SUMAC_INITIAL];
  sumac_any_value fetched;
  const void *value = initial->data;
  if (initial->device != SUMAC_HOST) {
    const sumac_status status =
        sumac_offload_memcpy((struct sumac_array){&fetched, initial->type, SUMAC_HOST}, *initial,
                             (size_t)task->load.from_size);
    if (status)
      return status;
    value = &fetched;
  }
  _Alignas(16) char result[64];
  /* Equal values then have equal bytes, which a device need not be sent twice. */
  __builtin_memset(room, 0, (size_t)job->bound.op.accumulator_size);
  sumac_convert_run(task->resumes ? (void *)result : room, 1, value, 1, 1, &task->load);
  if (task->resumes)
    job->bound.op.resume(result, room, 1);
  *initial = (struct sumac_array){room, SUMAC_NO_TYPE, SUMAC_HOST};
  task->load = sumac_copy_of(job->bound.op.accumulator_size);
  task->resumes = false;
  task->initial_is_constant = true;
  return SUMAC_OK;
}

sumac_status sumac_read_initial(struct sumac_job *job, sumac_any_value *room) {
  return job->has_one_initial ? read_one(job, room) : SUMAC_OK;
}

static sumac_status run(struct sumac_job *job, struct sumac_workspace *workspace,
                        sumac_status (*run_task)(struct sumac_workspace *, struct sumac_site,
                                                 const struct sumac_task *)) {
  sumac_any_value initial;
  const sumac_status status = sumac_read_initial(job, &initial);
  return status ? status : run_task(workspace, job->site, sumac_task_of(job));
}

sumac_status sumac_reduction_job(void *job, struct sumac_workspace *workspace) {
  return run(job, workspace, sumac_run_reduction);
}

sumac_status sumac_segments_job(void *job, struct sumac_workspace *workspace) {
  return run(job, workspace, sumac_run_segments);
}

sumac_status sumac_scan_job(void *job, struct sumac_workspace *workspace) {
  return run(job, workspace, sumac_run_scan);
}
