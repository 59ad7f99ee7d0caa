#include "src/run/key_windows.h"

#include "src/run/segments.h"
#include "src/run/select.h"

enum { LEAST_SPARE_BYTES = 4 << 20 };

/* The most runs that end in one window. */
static int64_t room_of(const struct sumac_key_job *job) {
  const int64_t longest = sumac_devices->longest[SUMAC_SELECT];
  return sumac_lesser(sumac_lesser(job->capacity, job->length),
                      sumac_lesser(sumac_most_runs(job, LEAST_SPARE_BYTES), longest));
}

static bool is_one_window(const struct sumac_key_job *job) {
  return room_of(job) == sumac_lesser(job->capacity, job->length);
}

static void describe_runs(const struct sumac_key_job *job, const struct sumac_port *offsets,
                          struct sumac_task *task) {
  *task = job->reduction.task;
  task->fold.offsets = *offsets;
  task->plan.kept.count = task->plan.kept.axes[0].extent = room_of(job);
}

bool sumac_suits_key_windows(const struct sumac_key_job *job) {
  const struct sumac_site site = job->reduction.site;
  struct sumac_task task;
  describe_runs(job, &(struct sumac_port){.device = site.executor}, &task);
  if (job->reduction.has_one_initial)
    task.ports[SUMAC_INITIAL].data = NULL;
  if (is_one_window(job))
    return sumac_is_one_piece(site, &task);
  return !sumac_stages(sumac_footprint_of((struct sumac_stage){.site = site}, &task)) &&
         job->keys.device == site.executor && job->run_keys.device == site.executor;
}

/* Selects the changes among `count` keys, and sets tally->after unless it is given. */
SUMAC_OWN_FRAME static sumac_status find_runs(const struct sumac_key_job *job,
                                              struct sumac_stage stage,
                                              const struct sumac_port *offsets, int64_t first,
                                              int64_t count, struct sumac_tally *tally) {
  struct sumac_task task;
  sumac_select_changes(job, offsets, first, count, &task);
  task.ports[SUMAC_POSITIONS].starts_anew = !is_one_window(job);
  task.slots = sumac_lesser(count, tally->limit);
  task.tally = *tally;
  if (!sumac_writes_in_place(stage, &task))
    task.tally.after = NULL;
  return sumac_select_some(stage, &task, &tally->after);
}

SUMAC_OWN_FRAME static sumac_status reduce_runs(const struct sumac_key_job *job,
                                                struct sumac_stage stage,
                                                const struct sumac_port *offsets,
                                                struct sumac_tally tally, bool is_last) {
  struct sumac_task task;
  describe_runs(job, offsets, &task);
  task.tally = tally;
  const bool counts_in_place =
      job->runs.device == stage.site.executor && sumac_writes_in_place(stage, &task);
  sumac_status status = SUMAC_OK;
  if (is_last && counts_in_place)
    task.fold.runs = job->runs.data;
  else if (is_last)
    status = sumac_get_reply(stage.workspace, stage.site.executor, sizeof *task.fold.runs,
                             (void **)&task.fold.runs);
  if (!status)
    status = sumac_run_as_one_piece(stage, &task, sumac_run_directly);
  return status || !is_last || counts_in_place
             ? status
             : sumac_deliver_count(stage, &job->runs, task.fold.runs);
}

sumac_status sumac_run_key_windows(void *data, struct sumac_workspace *workspace) {
  struct sumac_key_job *job = data;
  const struct sumac_stage stage = {workspace, job->reduction.site, 0};
  if (job->length == 0)
    return sumac_deliver_count(stage, &job->runs, NULL);
  struct sumac_job_handover *handover = NULL;
  struct sumac_port offsets;
  int64_t *counted;
  sumac_status status = sumac_open_job(&job->reduction, workspace, NULL);
  if (!status)
    status = sumac_get_key_offsets(job, workspace, room_of(job), &offsets);
  if (!status)
    status = sumac_get_handover(workspace, stage.site.executor, &handover);
  if (!status)
    status = sumac_check_runs(job, stage, &counted);
  if (status || job->capacity == 0)
    return status;

  /* The last window has one more run than it has changes. */
  const int64_t window = is_one_window(job) ? job->length : room_of(job) - 1;
  struct sumac_tally tally = {.limit = job->capacity - 1};
  for (int64_t first = 1, turn = 0; !status && (first == 1 || first < job->length);
       first += window, turn = !turn) {
    const int64_t count = sumac_lesser(window, job->length - first);
    tally.before = tally.after;
    tally.after = &handover->changes[turn];
    status = count > 0 ? find_runs(job, stage, &offsets, first, count, &tally)
                       : sumac_deliver_count(stage,
                                             &(struct sumac_port){.data = tally.after,
                                                                  .device = stage.site.executor},
                                             NULL);
    if (!status)
      status = reduce_runs(job, stage, &offsets, tally, first + count == job->length);
  }
  return status ? status : sumac_copy_first_key(job, workspace);
}
