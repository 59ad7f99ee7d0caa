/* Running a reduction, in pieces if anything must be staged. */
#include "cpu/executor.h"
#include "src/check/call.h"
#include "src/core/planner.h"
#include "src/run/pieces.h"

/* Outputs that share a piece when they lie side by side, so that whole cache lines are used. */
enum { SIDE_BY_SIDE = 256 };

/* The pieces' accumulators meet on the host, which finishes them. */
static sumac_status run_through_host(struct sumac_stage *stage, const struct sumac_task *task,
                                     struct sumac_plan *outputs, int64_t elements) {
  const struct sumac_op *op = &task->bound->op;
  const int64_t count = outputs->kept.count;
  const size_t bytes = (size_t)(count * op->accumulator_size);
  struct sumac_buffer *buffer = &stage->workspace->host[SUMAC_HOST_MERGING];
  sumac_status status = sumac_host_reserve(buffer, 2 * bytes);
  if (status)
    return status;
  char *all = buffer->data;
  op->identity(all, count);

  struct sumac_task whole = *task;
  whole.plan = *outputs;
  whole.raw = true;
  whole.arrays[SUMAC_INITIAL].data = NULL;
  whole.resumes = false;
  whole.arrays[SUMAC_OUT] =
      (struct sumac_array){all + bytes, SUMAC_STRUCT_BASE + op->accumulator_size, SUMAC_HOST};
  whole.store = sumac_make_conversion(whole.arrays[SUMAC_OUT].type, whole.arrays[SUMAC_OUT].type);
  whole.plan.origin.at[SUMAC_OUT] = 0;
  for (int64_t i = 0, step = 1; i < outputs->kept.rank; step *= outputs->kept.axes[i++].extent)
    whole.plan.kept.axes[i].step.at[SUMAC_OUT] = step;

  for (int64_t done = 0; done < outputs->reduced.count;) {
    struct sumac_task piece = whole;
    sumac_cut_plan(&whole.plan, 0, count, done, elements, &piece.plan);
    done += piece.plan.reduced.count;
    stage->used = 0;
    status = sumac_run_piece(stage, &piece, sumac_execute_reduction);
    if (status)
      return status;
    op->merge(all, all + bytes, count);
  }
  stage->used = 0;
  return sumac_finish_piece(stage, task, outputs, all);
}

sumac_status sumac_run_reduction(struct sumac_workspace *workspace, struct sumac_site site,
                                 const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  if (plan->kept.count == 0)
    return SUMAC_OK;
  const struct sumac_footprint footprint = sumac_footprint_of(site, task);
  const bool host_finishes = task->bound->finishes_on_host && site.executor != SUMAC_HOST;
  const int64_t per_output = host_finishes ? 2 * (int64_t)task->bound->op.accumulator_size
                                           : footprint.output + footprint.initial;
  if (footprint.element == 0 && per_output == 0)
    return sumac_execute_reduction(workspace, site, task);

  /* A third of the stage for outputs, and the rest for elements. */
  const int64_t length = sumac_greater(plan->reduced.count, 1);
  int64_t outputs = SUMAC_STAGE_BYTES / 3 / sumac_greater(per_output, 1);
  int64_t elements = length;
  if (footprint.element > 0) {
    int64_t points = SUMAC_STAGE_BYTES / 3 * 2 / footprint.element;
    int64_t together = sumac_runs_across(plan) ? sumac_lesser(plan->kept.count, SIDE_BY_SIDE) : 1;
    elements = sumac_lesser(length, points / together);
    outputs = sumac_lesser(outputs, elements < length ? together : points / length);
  }
  sumac_status status =
      outputs < plan->kept.count ? sumac_reserve_stage(workspace, site) : SUMAC_OK;
  for (int64_t done = 0; !status && done < plan->kept.count;) {
    struct sumac_stage stage = {workspace, site, 0};
    struct sumac_task piece = *task;
    sumac_cut_plan(plan, done, outputs, 0, length, &piece.plan);
    done += piece.plan.kept.count;
    status = elements < length || host_finishes
                 ? run_through_host(&stage, task, &piece.plan, elements)
                 : sumac_run_piece(&stage, &piece, sumac_execute_reduction);
  }
  return status;
}
