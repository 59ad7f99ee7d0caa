#include "src/run/segments.h"

#include "src/run/reduce.h"

enum { WINDOW = 1 << 16 }; /* segments in a piece at most */

SUMAC_OWN_FRAME sumac_status sumac_check_offsets(struct sumac_stage stage,
                                                 const struct sumac_task *task) {
  struct sumac_task check = *task;
  check.kind = SUMAC_CHECK_OFFSETS;
  return sumac_start(stage.workspace, task->fold.offsets.device, &check);
}

/* Starts copying some offsets to where both the host and the executor can read them. */
static sumac_status copy_offsets(struct sumac_stage *stage, const struct sumac_port *offsets,
                                 int64_t first, int64_t count, int64_t **bounds) {
  void *room = NULL;
  const sumac_status status =
      sumac_stage_room(stage, stage->site.executor == SUMAC_HOST ? offsets->device : SUMAC_HOST,
                       (size_t)count * sizeof **bounds, &room);
  *bounds = room;
  return status ? status
                : sumac_copy_line(stage->workspace, offsets->device, room, 1,
                                  sumac_element_at(offsets, first), count,
                                  sumac_make_conversion(offsets->type, SUMAC_I64));
}

bool sumac_is_one_piece(struct sumac_site site, const struct sumac_task *task) {
  const struct sumac_stage stage = {.site = site};
  struct sumac_footprint footprint = sumac_footprint_of(stage, task);
  if (task->fold.offsets.device != site.executor)
    footprint.output += sizeof(int64_t);
  /* A staged output is copied back whole, and a scan leaves what is outside its segments alone. */
  if (task->kind == SUMAC_SCAN && sumac_must_stage(stage, task, SUMAC_OUT))
    return false;
  return (!footprint.element ||
          task->plan.reduced.count <= SUMAC_STAGE_BYTES / 3 * 2 / footprint.element) &&
         (!footprint.output || task->plan.kept.count < SUMAC_STAGE_BYTES / 3 / footprint.output);
}

SUMAC_OWN_FRAME static sumac_status stage_whole(struct sumac_stage stage,
                                                const struct sumac_task *task, sumac_runner *run) {
  struct sumac_task piece = *task;
  if (task->fold.offsets.device != stage.site.executor) {
    int64_t *bounds;
    const sumac_status status =
        copy_offsets(&stage, &task->fold.offsets, 0, task->plan.kept.count + 1, &bounds);
    if (status)
      return status;
    piece.fold.offsets = sumac_make_port(bounds, stage.site.executor, SUMAC_I64, false);
  }
  return sumac_run_piece(stage, &piece, run);
}

sumac_status sumac_run_as_one_piece(struct sumac_stage stage, const struct sumac_task *task,
                                    sumac_runner *run) {
  return task->fold.offsets.device == stage.site.executor &&
                 !sumac_stages(sumac_footprint_of(stage, task))
             ? run(stage, task)
             : stage_whole(stage, task, run);
}

static void narrow(struct sumac_plan *plan, struct sumac_space *space, int64_t first,
                   int64_t count) {
  plan->origin = sumac_advance(plan->origin, space->axes[0].step, first);
  space->count = space->axes[0].extent = count;
}

sumac_status sumac_run_by_segments(struct sumac_stage stage, const struct sumac_task *task,
                                   sumac_runner *run, sumac_runner *run_alone) {
  const struct sumac_footprint footprint = sumac_footprint_of(stage, task);
  const int64_t per_segment = (int64_t)sizeof(int64_t) + footprint.output;
  const int64_t most_elements =
      footprint.element ? SUMAC_STAGE_BYTES / 3 * 2 / footprint.element : INT64_MAX;
  const int64_t most_segments = sumac_lesser(WINDOW, SUMAC_STAGE_BYTES / 3 / per_segment - 1);
  const int64_t segments = task->plan.kept.count;
  sumac_status status = sumac_check_offsets(stage, task);
  if (!status)
    status = sumac_wait(stage.workspace);
  if (!status)
    status = sumac_reserve_stage(stage);
  for (int64_t done = 0, count = 0; !status && done < segments; done += count) {
    struct sumac_stage with_window = stage;
    int64_t *bounds;
    count = sumac_lesser(most_segments, segments - done);
    status = copy_offsets(&with_window, &task->fold.offsets, done, count + 1, &bounds);
    if (!status)
      status = sumac_wait(stage.workspace);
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
      piece.kind = task->kind == SUMAC_SEGMENTS ? SUMAC_REDUCE : task->kind;
      piece.fold.offsets.data = NULL;
      status = run_alone(stage, &piece);
      continue;
    }
    for (int64_t i = 0; i <= count; i++)
      bounds[i] -= begin;
    piece.fold.offsets = sumac_make_port(bounds, stage.site.executor, SUMAC_I64, false);
    status = sumac_run_piece(with_window, &piece, run);
  }
  return status;
}

sumac_status sumac_run_segments(struct sumac_stage stage, const struct sumac_task *task) {
  return sumac_is_one_piece(stage.site, task)
             ? sumac_run_as_one_piece(stage, task, sumac_run_directly)
             : sumac_run_by_segments(stage, task, sumac_run_directly, sumac_run_reduction);
}
