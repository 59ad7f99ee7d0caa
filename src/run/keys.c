#include "src/run/keys.h"

#include "src/run/select.h"

enum { INPUT_PER_SPARE_BYTE = 200 };

sumac_type sumac_key_offset_type(const struct sumac_key_job *job) {
  return job->length <= INT32_MAX ? SUMAC_I32 : SUMAC_I64;
}

int64_t sumac_most_runs(const struct sumac_key_job *job, int64_t least_bytes) {
  const int64_t bytes = sumac_greater(least_bytes, job->input_bytes / INPUT_PER_SPARE_BYTE);
  return bytes / sumac_integer_bytes(sumac_key_offset_type(job)) - 1;
}

sumac_status sumac_get_key_offsets(const struct sumac_key_job *job,
                                   struct sumac_workspace *workspace, int64_t runs,
                                   struct sumac_port *offsets) {
  const int executor = job->reduction.site.executor;
  *offsets = sumac_make_port(NULL, executor, sumac_key_offset_type(job), false);
  return sumac_get_buffer(workspace, executor, SUMAC_FOR_OFFSETS,
                          (size_t)((runs + 1) * sumac_port_size(offsets)), &offsets->data);
}

void sumac_select_changes(const struct sumac_key_job *job, const struct sumac_port *offsets,
                          int64_t first, int64_t count, struct sumac_task *task) {
  const int64_t step = job->key_step;
  const struct sumac_cursor steps = {{[SUMAC_X] = step, [SUMAC_Y] = step, [SUMAC_MASK] = step}};
  const struct sumac_cursor origin = {{[SUMAC_Y] = -step,
                                       [SUMAC_INDEX] = first,
                                       [SUMAC_OUT] = job->run_keys.slot_step,
                                       [SUMAC_POSITIONS] = 1}};
  sumac_begin_task(task, SUMAC_SELECT);
  task->selection = (struct sumac_selection){.rest_limit = INT64_MAX};
  task->ports[SUMAC_MASK] = task->ports[SUMAC_Y] = job->keys;
  task->ports[SUMAC_POSITIONS] = *offsets;
  task->ports[SUMAC_POSITIONS].written = true;
  task->ports[SUMAC_OUT] = job->run_keys;
  if (job->run_keys.data)
    task->ports[SUMAC_X] = job->keys;
  task->plan = (struct sumac_plan){.origin = sumac_advance(origin, steps, first),
                                   .kept = {1, 1, {{.extent = 1}}},
                                   .reduced = {count, 1, {{.extent = count, .step = steps}}}};
}

SUMAC_OWN_FRAME sumac_status sumac_check_runs(const struct sumac_key_job *job,
                                              struct sumac_stage stage, int64_t **changes) {
  *changes = NULL;
  if (job->capacity >= job->length)
    return SUMAC_OK;
  /* One key has no change to count. */
  if (job->length == 1)
    return sumac_explain_refusal(job->excess, 0, -1);
  struct sumac_task task;
  sumac_select_changes(job, &(struct sumac_port){0}, 1, job->length - 1, &task);
  task.tally.limit = job->capacity - 1;
  return sumac_check_room(stage, &task, job->excess, changes);
}

sumac_status sumac_copy_first_key(const struct sumac_key_job *job,
                                  struct sumac_workspace *workspace) {
  return job->run_keys.data
             ? sumac_move(workspace, sumac_address_at(&job->run_keys, 0),
                          sumac_address_at(&job->keys, 0), (size_t)sumac_port_size(&job->keys))
             : SUMAC_OK;
}
