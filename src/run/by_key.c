#include "src/run/by_key.h"

#include "src/core/error.h"
#include "src/run/segments.h"
#include "src/run/select.h"

enum { LEAST_SPARE_BYTES = 2 << 20, INPUT_PER_SPARE_BYTE = 200, MOST_WINDOW_GROWTH = 16 };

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

/* Selects the `count` keys from `first` on that differ from the one before. */
static void select_changes(const struct sumac_key_job *job, int64_t first, int64_t count,
                           struct sumac_task *task) {
  const int64_t step = job->key_step;
  const struct sumac_cursor steps = {{[SUMAC_X] = step, [SUMAC_Y] = step, [SUMAC_MASK] = step}};
  sumac_begin_task(task, SUMAC_SELECT);
  task->ports[SUMAC_MASK] = task->ports[SUMAC_Y] = job->keys;
  task->plan = (struct sumac_plan){
      .origin = sumac_advance((struct sumac_cursor){{[SUMAC_Y] = -step}}, steps, first),
      .kept = {1, 1, {{.extent = 1}}},
      .reduced = {count, 1, {{.extent = count, .step = steps}}}};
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
    int64_t count = 0;
    struct sumac_task task;
    select_changes(job, next, searched, &task);
    task.slots = sumac_greater(sumac_lesser(at->room, job->capacity - at->runs - 1) - found, 0);
    task.selected = &count;
    task.ports[SUMAC_POSITIONS] = at->offsets;
    task.ports[SUMAC_POSITIONS].written = true;
    task.ports[SUMAC_OUT] = job->run_keys;
    if (job->run_keys.data)
      task.ports[SUMAC_X] = job->keys;
    task.plan.origin.at[SUMAC_INDEX] = next - at->start;
    task.plan.origin.at[SUMAC_POSITIONS] = 1 + found;
    task.plan.origin.at[SUMAC_OUT] = (at->runs + 1 + found) * job->run_keys.slot_step;
    const sumac_status status = sumac_select_some(at->stage, &task);
    if (status)
      return status;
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

static sumac_status reserve_offsets(const struct sumac_key_job *job, int64_t runs,
                                    struct progress *at) {
  const int executor = job->reduction.site.executor;
  at->offsets =
      sumac_make_port(NULL, executor, job->length <= INT32_MAX ? SUMAC_I32 : SUMAC_I64, false);
  const int64_t size = sumac_integer_bytes(at->offsets.type);
  const int64_t allowed = sumac_greater(LEAST_SPARE_BYTES, job->input_bytes / INPUT_PER_SPARE_BYTE);
  /* Twice the runs, so that all of them make one round. */
  at->room = sumac_lesser(allowed / size - 1, 2 * sumac_lesser(runs, allowed));
  return sumac_get_buffer(at->stage.workspace, executor, SUMAC_FOR_OFFSETS,
                          (size_t)((at->room + 1) * size), &at->offsets.data);
}

/* The number of runs if the outputs might be too short for them, and else a bound on it. */
static sumac_status check_capacity(const struct sumac_key_job *job, struct sumac_stage stage,
                                   int64_t *runs) {
  *runs = job->length;
  if (job->capacity >= job->length)
    return SUMAC_OK;
  struct sumac_task task;
  select_changes(job, 1, job->length - 1, &task);
  sumac_status status = sumac_count_selection(stage, &task, runs);
  if (status)
    return status;
  if (++*runs > job->capacity)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "%s: it holds %" PRId64 " elements, but the keys have %" PRId64 " runs",
                      job->shortest, job->capacity, *runs);
  return SUMAC_OK;
}

sumac_status sumac_run_by_key(void *data, struct sumac_workspace *workspace) {
  struct sumac_key_job *job = data;
  if (job->length == 0) {
    *job->runs = 0;
    return SUMAC_OK;
  }
  struct progress at = {.stage = {workspace, job->reduction.site, 0}};
  int64_t most_runs = 0;
  sumac_any_value initial;
  sumac_status status = sumac_open_job(&job->reduction, workspace, &initial);
  if (!status)
    status = check_capacity(job, at.stage, &most_runs);
  if (!status)
    status = reserve_offsets(job, most_runs, &at);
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
  if (!status && job->run_keys.data)
    status = sumac_move(workspace, sumac_address_at(&job->run_keys, 0),
                        sumac_address_at(&job->keys, 0), (size_t)sumac_port_size(&job->keys));
  if (status)
    return SUMAC_ERROR_FAULT;
  *job->runs = at.runs;
  return SUMAC_OK;
}
