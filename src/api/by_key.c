/* sumac_reduce_by_key(): a selection finds where the keys change, and the runs between those places
 * are reduced as segments. It goes in rounds, because scratch cannot hold an offset for each. */
#include "cpu/executor.h"
#include "offload/executor.h"
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/run/pieces.h"
#include "src/run/select.h"

#include <inttypes.h>
#include <string.h>

enum { LEAST_SPARE_BYTES = 2 << 20, INPUT_PER_SPARE_BYTE = 200, MOST_WINDOW_GROWTH = 16 };

struct key_job {
  struct sumac_job reduction;
  struct sumac_array keys;
  struct sumac_sink run_keys;
  int64_t key_step;
  int64_t length, input_bytes;
  int64_t capacity;
  const char *shortest; /* the output that sets the capacity */
  int64_t *runs;
};

struct progress {
  struct sumac_workspace *workspace;
  struct sumac_array offsets; /* of this round's runs, from `start` */
  int64_t room;               /* for runs in one round */
  int64_t window;             /* how many keys to search at once */
  int64_t start, runs;        /* the elements and runs of earlier rounds */
};

static sumac_status move_element(struct sumac_array to, struct sumac_array from) {
  if (to.device != SUMAC_HOST || from.device != SUMAC_HOST)
    return sumac_offload_memcpy(to, from, sumac_type_size(from.type));
  memcpy(to.data, from.data, sumac_type_size(from.type));
  return SUMAC_OK;
}

static struct sumac_array from_element(struct sumac_array array, int64_t offset) {
  array.data = (char *)array.data + offset * sumac_integer_bytes(array.type);
  return array;
}

static sumac_status write_offset(struct sumac_array offsets, int64_t i, int64_t value) {
  union {
    int32_t narrow;
    int64_t wide;
  } bytes;
  sumac_write_integer(&bytes, sumac_integer_bytes(offsets.type), (uint64_t)value);
  return move_element(from_element(offsets, i),
                      (struct sumac_array){&bytes, offsets.type, SUMAC_HOST});
}

/* Selects the `count` keys from `first` on that differ from the one before. */
static struct sumac_selection changes(const struct key_job *job, int64_t first, int64_t count) {
  const int64_t step = job->key_step;
  const struct sumac_cursor steps = {{[SUMAC_X] = step, [SUMAC_Y] = step, [SUMAC_MASK] = step}};
  return (struct sumac_selection){
      .mask = from_element(job->keys, first * step),
      .other = from_element(job->keys, (first - 1) * step),
      .plan = {.kept = {1, 1, {{.extent = 1}}},
               .reduced = {count, 1, {{.extent = count, .step = steps}}}}};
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
static sumac_status find_runs(const struct key_job *job, struct progress *at, int64_t *runs,
                              int64_t *elements) {
  int64_t found = 0;
  int64_t next = at->start + 1;
  while (next < job->length && found <= at->room / 2) {
    const int64_t searched = sumac_lesser(at->window, job->length - next);
    struct sumac_selection selection = changes(job, next, searched);
    selection.first_index = next - at->start;
    selection.capacity = sumac_lesser(at->room, job->capacity - at->runs - 1) - found;
    selection.sinks[SUMAC_POSITIONS] = (struct sumac_sink){from_element(at->offsets, 1 + found), 1};
    if (job->run_keys.array.data) {
      selection.x = selection.mask;
      selection.sinks[SUMAC_VALUES] = (struct sumac_sink){
          from_element(job->run_keys.array, (at->runs + 1 + found) * job->run_keys.step),
          job->run_keys.step};
    }
    int64_t count = 0;
    sumac_status status =
        sumac_run_selection(at->workspace, job->reduction.site, &selection, &count);
    if (status)
      return status;
    at->window = next_window(at->room, searched, count);
    found += count;
    next += searched;
  }
  if (next == job->length && found < at->room) {
    *runs = found + 1;
    *elements = job->length - at->start;
    return write_offset(at->offsets, *runs, *elements);
  }
  *runs = sumac_lesser(found, at->room);
  return sumac_fetch_offset(at->offsets, *runs, elements);
}

static sumac_status reduce_runs(struct key_job *job, const struct progress *at, int64_t runs,
                                int64_t elements) {
  struct sumac_task task = *sumac_task_of(&job->reduction);
  struct sumac_plan *plan = &task.plan;
  task.offsets = at->offsets;
  plan->kept.count = plan->kept.axes[0].extent = runs;
  plan->reduced.count = plan->reduced.axes[0].extent = elements;
  plan->origin = sumac_advance(plan->origin, plan->kept.axes[0].step, at->runs);
  plan->origin = sumac_advance(plan->origin, plan->reduced.axes[0].step, at->start);
  return sumac_run_segments(at->workspace, job->reduction.site, &task);
}

static sumac_status reserve_offsets(const struct key_job *job, int64_t runs, struct progress *at) {
  const int executor = job->reduction.site.executor;
  at->offsets =
      (struct sumac_array){NULL, job->length <= INT32_MAX ? SUMAC_I32 : SUMAC_I64, executor};
  const int64_t size = sumac_integer_bytes(at->offsets.type);
  const int64_t allowed = sumac_greater(LEAST_SPARE_BYTES, job->input_bytes / INPUT_PER_SPARE_BYTE);
  /* Twice the runs, so that all of them make one round. */
  at->room = sumac_lesser(allowed / size - 1, 2 * sumac_lesser(runs, allowed));
  const size_t bytes = (size_t)((at->room + 1) * size);
  if (executor == SUMAC_HOST) {
    struct sumac_buffer *spare = &at->workspace->host[SUMAC_HOST_SPARE];
    sumac_status status = sumac_host_reserve(spare, bytes);
    at->offsets.data = spare->data;
    return status;
  }
  struct sumac_device *device = NULL;
  sumac_status status = sumac_open_device(at->workspace, executor, &device);
  return status ? status
                : sumac_offload_reserve(device, SUMAC_DEVICE_SPARE, bytes, &at->offsets.data);
}

/* The number of runs if the outputs might be too short for them, and else a bound on it. */
static sumac_status check_capacity(const struct key_job *job, struct sumac_workspace *workspace,
                                   int64_t *runs) {
  *runs = job->length;
  if (job->capacity >= job->length)
    return SUMAC_OK;
  const struct sumac_selection selection = changes(job, 1, job->length - 1);
  sumac_status status = sumac_count_selection(workspace, job->reduction.site, &selection, runs);
  if (status)
    return status;
  if (++*runs > job->capacity)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "%s: it holds %" PRId64 " elements, but the keys have %" PRId64 " runs",
                      job->shortest, job->capacity, *runs);
  return SUMAC_OK;
}

static sumac_status run_job(void *data, struct sumac_workspace *workspace) {
  struct key_job *job = data;
  if (job->length == 0) {
    *job->runs = 0;
    return SUMAC_OK;
  }
  struct progress at = {.workspace = workspace};
  int64_t most_runs = 0;
  sumac_any_value initial;
  sumac_status status = sumac_read_initial(&job->reduction, &initial);
  if (!status)
    status = check_capacity(job, workspace, &most_runs);
  if (!status)
    status = reserve_offsets(job, most_runs, &at);
  /* Ahead of the first key that is written, so that a lack of memory leaves the outputs alone. */
  const struct sumac_footprint footprint =
      sumac_footprint_of(job->reduction.site, sumac_task_of(&job->reduction));
  if (!status && (footprint.element || footprint.output || footprint.initial))
    status = sumac_reserve_stage(workspace, job->reduction.site);
  if (!status)
    status = write_offset(at.offsets, 0, 0);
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
  if (!status && job->run_keys.array.data)
    status = move_element(job->run_keys.array, job->keys);
  if (status)
    return SUMAC_ERROR_FAULT;
  *job->runs = at.runs;
  return SUMAC_OK;
}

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
  struct key_job job = {.run_keys.step = sumac_step_of(&run_keys),
                        .key_step = sumac_step_of(&keys),
                        .length = x.extents[0],
                        .capacity = keys_limit ? run_keys.extents[0] : out.extents[0],
                        .shortest = keys_limit ? "run_keys" : "out",
                        .runs = runs};
  if (__builtin_mul_overflow(job.length, sumac_type_size(x.type) + sumac_type_size(keys.type),
                             &job.input_bytes))
    job.input_bytes = INT64_MAX;
  const struct sumac_operand extra[] = {
      {"keys", &keys, SUMAC_READ, &job.keys},
      {"run_keys", &run_keys, SUMAC_WRITTEN, &job.run_keys.array}};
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
  return status || job.reduction.check_only ? status : sumac_submit(q, run_job, &job, sizeof job);
}
