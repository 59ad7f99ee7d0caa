#include "src/run/key_rounds.h"

#include "src/run/segments.h"
#include "src/run/select.h"

enum { LEAST_SPARE_BYTES = 2 << 20, MOST_WINDOW_GROWTH = 16 };

struct progress {
  struct sumac_stage stage;
  struct sumac_port offsets; /* of this round's runs, from `start` */
  int64_t room;              /* for runs in one round */
  int64_t window;            /* how many keys to search at once */
  int64_t start, runs;       /* the elements and runs of earlier rounds */
};

union offset {
  int32_t narrow;
  int64_t wide;
};

static sumac_status write_offset(const struct progress *at, int64_t i, int64_t value) {
  const int size = sumac_port_size(&at->offsets);
  union offset offset;
  sumac_write_integer(&offset, size, (uint64_t)value);
  return sumac_move(at->stage.workspace, sumac_address_at(&at->offsets, i),
                    sumac_host_address(&offset), (size_t)size);
}

static sumac_status read_offset(const struct progress *at, int64_t i, int64_t *value) {
  union offset offset = {.wide = 0};
  const sumac_status status =
      sumac_move(at->stage.workspace, sumac_host_address(&offset),
                 sumac_address_at(&at->offsets, i), (size_t)sumac_port_size(&at->offsets));
  *value = (int64_t)sumac_read_integer(&offset, at->offsets.type);
  return status;
}

/* The length that would fill three quarters of the room, if the keys go on as they just did. */
static int64_t next_window(int64_t room, int64_t searched, int64_t found) {
  const double growth = 0.75 * (double)room / (double)sumac_greater(found, 1);
  const double window =
      (double)searched * (growth < MOST_WINDOW_GROWTH ? growth : MOST_WINDOW_GROWTH);
  return window < 0x1p62 ? sumac_greater((int64_t)window, room) : INT64_MAX;
}

/* Writes the offsets of the next runs, and the keys of the runs that follow each of them. Gives how
 * many runs there are, and how many elements they have. */
static sumac_status find_runs(const struct sumac_key_job *job, struct progress *at, int64_t *runs,
                              int64_t *elements) {
  int64_t found = 0;
  int64_t next = at->start + 1;
  while (next < job->length && found <= at->room / 2) {
    const int64_t searched = sumac_lesser(at->window, job->length - next);
    struct sumac_task task;
    sumac_select_changes(job, &at->offsets, next, searched, &task);
    task.slots = task.tally.limit =
        sumac_greater(sumac_lesser(at->room, job->capacity - at->runs - 1) - found, 0);
    task.plan.origin.at[SUMAC_INDEX] -= at->start;
    task.plan.origin.at[SUMAC_POSITIONS] += found;
    task.plan.origin.at[SUMAC_OUT] += (at->runs + found) * job->run_keys.slot_step;
    int64_t *reply;
    sumac_status status = sumac_select_some(at->stage, &task, &reply);
    if (!status)
      status = sumac_wait(at->stage.workspace);
    if (status)
      return status;
    const int64_t count = *reply;
    at->window = next_window(at->room, searched, count);
    found += count;
    next += searched;
  }
  if (next == job->length && found < at->room) {
    *runs = found + 1;
    *elements = job->length - at->start;
    return write_offset(at, *runs, *elements);
  }
  *runs = sumac_lesser(found, at->room);
  return read_offset(at, *runs, elements);
}

static sumac_status reduce_runs(struct sumac_key_job *job, const struct progress *at, int64_t runs,
                                int64_t elements) {
  struct sumac_task task = job->reduction.task;
  struct sumac_plan *plan = &task.plan;
  task.fold.offsets = at->offsets;
  plan->kept.count = plan->kept.axes[0].extent = runs;
  plan->reduced.count = plan->reduced.axes[0].extent = elements;
  plan->origin = sumac_advance(plan->origin, plan->kept.axes[0].step, at->runs);
  plan->origin = sumac_advance(plan->origin, plan->reduced.axes[0].step, at->start);
  return sumac_run_segments(at->stage, &task);
}

sumac_status sumac_run_key_rounds(void *data, struct sumac_workspace *workspace) {
  struct sumac_key_job *job = data;
  struct progress at = {.stage = {workspace, job->reduction.site, 0}};
  if (job->length == 0)
    return sumac_deliver_count(at.stage, &job->runs, NULL);
  int64_t *changes = NULL;
  sumac_any_value initial;
  sumac_status status = sumac_open_job(&job->reduction, workspace, &initial);
  if (!status)
    status = sumac_check_runs(job, at.stage, &changes);
  if (!status)
    status = sumac_wait(workspace);
  if (status)
    return status;
  const int64_t most_runs = changes ? *changes + 1 : job->length;
  const int64_t allowed = sumac_most_runs(job, LEAST_SPARE_BYTES);
  /* Twice the runs, so that all of them make one round. */
  at.room = sumac_lesser(allowed, 2 * sumac_lesser(most_runs, allowed));
  status = sumac_get_key_offsets(job, workspace, at.room, &at.offsets);
  /* Ahead of the first key that is written, so that a lack of memory leaves the outputs alone. */
  if (!status && sumac_stages(sumac_footprint_of(at.stage, &job->reduction.task)))
    status = sumac_reserve_stage(at.stage);
  if (!status)
    status = write_offset(&at, 0, 0);
  if (status)
    return status;

  at.window = next_window(at.room, job->length, most_runs);
  while (at.start < job->length && !status) {
    int64_t runs = 0;
    int64_t elements = 0;
    status = find_runs(job, &at, &runs, &elements);
    if (!status)
      status = reduce_runs(job, &at, runs, elements);
    at.runs += runs;
    at.start += elements;
  }
  if (!status)
    status = sumac_copy_first_key(job, workspace);
  if (!status)
    status = sumac_move(workspace, sumac_address_at(&job->runs, 0), sumac_host_address(&at.runs),
                        sizeof at.runs);
  return status ? SUMAC_ERROR_FAULT : SUMAC_OK;
}
