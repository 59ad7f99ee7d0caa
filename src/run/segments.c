/* Running a task that has offsets: checking them, and cutting it at segments' bounds. */
#include "cpu/executor.h"
#include "offload/executor.h"
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/core/planner.h"
#include "src/run/pieces.h"

enum { WINDOW = 1 << 16 }; /* segments in a piece at most */

static sumac_status report(int64_t bad, const struct sumac_task *task) {
  if (bad < 0)
    return SUMAC_OK;
  return sumac_fail(SUMAC_ERROR_DATA,
                    "offsets: number %" PRId64 " decreases, is negative, or passes the end of x "
                    "(%" PRId64 " elements)",
                    bad, task->plan.reduced.count);
}

static sumac_status check_and_run_on(struct sumac_workspace *workspace, int number,
                                     const struct sumac_task *task) {
  struct sumac_device *device;
  int64_t bad = -1;
  sumac_status status = sumac_open_device(workspace, number, &device);
  if (!status)
    status = sumac_offload_segments(device, task, &bad);
  return status ? status : report(bad, task);
}

sumac_status sumac_check_offsets(struct sumac_workspace *workspace, struct sumac_site site,
                                 const struct sumac_task *task) {
  const struct sumac_offsets offsets = {task->offsets.data, task->offsets.type};
  if (task->offsets.device == SUMAC_HOST)
    return report(
        sumac_cpu_find_bad_offset(offsets, task->plan.kept.count, task->plan.reduced.count), task);
  struct sumac_task check = *task;
  check.arrays[SUMAC_OUT].data = NULL;
  return check_and_run_on(workspace, site.device, &check);
}

sumac_status sumac_execute_segments(struct sumac_workspace *workspace, struct sumac_site site,
                                    const struct sumac_task *task) {
  if (site.executor == SUMAC_HOST)
    return sumac_cpu_segments(task, &workspace->cpu);
  return check_and_run_on(workspace, site.executor, task);
}

/* Copies some offsets to where both the host and the executor can read them. */
static sumac_status read_window(struct sumac_stage *stage, const struct sumac_task *task,
                                int64_t first, int64_t count, int64_t **bounds) {
  const struct sumac_array *offsets = &task->offsets;
  struct sumac_copy copy = {
      .from = (const char *)offsets->data + first * (int64_t)sumac_type_size(offsets->type),
      .conversion = sumac_make_conversion(offsets->type, SUMAC_I64),
      .space = {count, 1, {{.extent = count, .step = {{[SUMAC_X] = 1, [SUMAC_OUT] = 1}}}}}};
  sumac_status status =
      sumac_stage_room(stage, stage->site.executor == SUMAC_HOST ? offsets->device : SUMAC_HOST,
                       (size_t)count * sizeof **bounds, &copy.to);
  *bounds = copy.to;
  return status ? status : sumac_run_copy(stage->workspace, offsets->device, &copy);
}

static void narrow(struct sumac_plan *plan, struct sumac_space *space, int64_t first,
                   int64_t count) {
  plan->origin = sumac_advance(plan->origin, space->axes[0].step, first);
  space->count = space->axes[0].extent = count;
}

sumac_status sumac_run_by_segments(struct sumac_workspace *workspace, struct sumac_site site,
                                   const struct sumac_task *task, sumac_execute *execute,
                                   sumac_execute *run_alone) {
  const bool scan = execute != sumac_execute_segments;
  const struct sumac_footprint footprint = sumac_footprint_of(site, task);
  const int64_t per_element = footprint.element + (scan ? footprint.output : 0);
  const int64_t per_segment =
      (int64_t)sizeof(int64_t) + footprint.initial + (scan ? footprint.total : footprint.output);
  const int64_t most_elements = per_element ? SUMAC_STAGE_BYTES / 3 * 2 / per_element : INT64_MAX;
  const int64_t most_segments = sumac_lesser(WINDOW, SUMAC_STAGE_BYTES / 3 / per_segment - 1);
  const int64_t segments = task->plan.kept.count;
  sumac_status status = sumac_reserve_stage(workspace, site);
  for (int64_t done = 0, count = 0; !status && done < segments; done += count) {
    struct sumac_stage stage = {workspace, site, 0};
    int64_t *bounds;
    count = sumac_lesser(most_segments, segments - done);
    status = read_window(&stage, task, done, count + 1, &bounds);
    if (status)
      break;
    const int64_t begin = bounds[0];
    const int64_t reach = begin + sumac_lesser(most_elements, bounds[count] - begin);
    const int64_t fitting =
        sumac_find_segment((struct sumac_offsets){bounds, SUMAC_I64}, 0, count, reach, 0);
    count = sumac_greater(fitting, 1);

    struct sumac_task piece = *task;
    narrow(&piece.plan, &piece.plan.kept, done, count);
    narrow(&piece.plan, &piece.plan.reduced, begin, bounds[count] - begin);
    if (piece.plan.reduced.count == 0 || fitting == 0) {
      /* With no elements, or one segment, the plan says it all. */
      piece.offsets.data = NULL;
      status = run_alone(workspace, site, &piece);
      continue;
    }
    for (int64_t i = 0; i <= count; i++)
      bounds[i] -= begin;
    piece.offsets = (struct sumac_array){bounds, SUMAC_I64, site.executor};
    status = sumac_run_piece(&stage, &piece, execute);
  }
  return status;
}

sumac_status sumac_run_segments(struct sumac_workspace *workspace, struct sumac_site site,
                                const struct sumac_task *task) {
  const struct sumac_footprint footprint = sumac_footprint_of(site, task);
  const bool direct = footprint.element == 0 && footprint.output == 0 && footprint.initial == 0 &&
                      task->offsets.device == site.executor;
  /* A device checks the offsets as it deals them to its warps. */
  sumac_status status =
      direct && site.executor != SUMAC_HOST ? SUMAC_OK : sumac_check_offsets(workspace, site, task);
  if (status)
    return status;
  return direct ? sumac_execute_segments(workspace, site, task)
                : sumac_run_by_segments(workspace, site, task, sumac_execute_segments,
                                        sumac_run_reduction);
}
