#include "src/run/key_pass.h"

#include "src/run/select.h"

static void describe_runs(const struct sumac_key_job *job, struct sumac_task *task) {
  *task = job->reduction.task;
  task->kind = SUMAC_RUNS;
  task->ports[SUMAC_HEADS] = job->keys;
  task->ports[SUMAC_RUN_KEYS] = job->run_keys;
  task->plan.reduced.axes[0].step.at[SUMAC_HEADS] = job->key_step;
}

SUMAC_OWN_FRAME bool sumac_suits_key_pass(const struct sumac_key_job *job) {
  const struct sumac_site site = job->reduction.site;
  struct sumac_task task;
  describe_runs(job, &task);
  if (job->reduction.has_one_initial)
    task.ports[SUMAC_INITIAL].data = NULL;
  return site.executor != SUMAC_HOST && job->length > 0 &&
         sumac_devices->finds_runs(sumac_op_of(&task)) &&
         !sumac_stages(sumac_footprint_of((struct sumac_stage){.site = site}, &task));
}

SUMAC_OWN_FRAME static sumac_status reduce_runs(const struct sumac_key_job *job,
                                                struct sumac_stage stage) {
  struct sumac_task task;
  describe_runs(job, &task);
  if (job->runs.device == stage.site.executor) {
    task.fold.runs = job->runs.data;
    return sumac_run_directly(stage, &task);
  }
  sumac_status status = sumac_get_reply(stage.workspace, stage.site.executor,
                                        sizeof *task.fold.runs, (void **)&task.fold.runs);
  if (!status)
    status = sumac_run_directly(stage, &task);
  return status ? status : sumac_deliver_count(stage, &job->runs, task.fold.runs);
}

sumac_status sumac_run_key_pass(void *data, struct sumac_workspace *workspace) {
  struct sumac_key_job *job = data;
  const struct sumac_stage stage = {workspace, job->reduction.site, 0};
  int64_t *counted;
  sumac_any_value initial;
  sumac_status status = sumac_open_job(&job->reduction, workspace, &initial);
  if (!status)
    status = sumac_check_runs(job, stage, &counted);
  return status || job->capacity == 0 ? status : reduce_runs(job, stage);
}
