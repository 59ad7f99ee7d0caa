/* Running a scan, in pieces if anything must be staged. */
#include "src/check/call.h"
#include "src/run/pieces.h"

/* The total of a line or segment with no elements is a reduction of none. */
static sumac_status fill_totals(struct sumac_workspace *workspace, struct sumac_site site,
                                const struct sumac_task *task, sumac_execute *reduce) {
  if (!task->arrays[SUMAC_TOTAL].data)
    return SUMAC_OK;
  struct sumac_task fill = *task;
  struct sumac_plan *plan = &fill.plan;
  for (int port = 0; port < SUMAC_INITIAL; port++)
    fill.arrays[port].data = NULL;
  fill.offsets.data = NULL;
  fill.arrays[SUMAC_OUT] = task->arrays[SUMAC_TOTAL];
  plan->origin.at[SUMAC_OUT] = plan->origin.at[SUMAC_TOTAL];
  for (int i = 0; i < plan->kept.rank; i++)
    plan->kept.axes[i].step.at[SUMAC_OUT] = plan->kept.axes[i].step.at[SUMAC_TOTAL];
  plan->reduced = (struct sumac_space){.rank = 1};
  return reduce(workspace, site, &fill);
}

/* The scan reaches a total through its segment's last element, so it misses the empty ones. They
 * are filled piece by piece, because staged totals are copied back whole. */
static sumac_status execute_segments(struct sumac_workspace *workspace, struct sumac_site site,
                                     const struct sumac_task *task) {
  sumac_status status = fill_totals(workspace, site, task, sumac_execute_reduction);
  return status || task->plan.reduced.count == 0 ? status
                                                 : sumac_execute_scan(workspace, site, task);
}

/* Whole lines while they fit a piece, and else each line in pieces that hand on a carry. */
static sumac_status run_lines(struct sumac_workspace *workspace, struct sumac_site site,
                              const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t length = plan->reduced.count;
  if (length == 0 || plan->kept.count == 0)
    return fill_totals(workspace, site, task, sumac_run_reduction);
  const struct sumac_footprint footprint = sumac_footprint_of(site, task);
  const int64_t per_element = footprint.element + footprint.output;
  const int64_t per_line = footprint.total + footprint.initial;
  if (per_element == 0 && per_line == 0)
    return sumac_execute_scan(workspace, site, task);

  const int64_t points = per_element ? SUMAC_STAGE_BYTES / 3 * 2 / per_element : INT64_MAX;
  const int64_t lines = sumac_lesser(sumac_greater(points / length, 1),
                                     SUMAC_STAGE_BYTES / 3 / sumac_greater(per_line, 1));
  sumac_status status =
      lines < plan->kept.count || points < length ? sumac_reserve_stage(workspace, site) : SUMAC_OK;
  sumac_any_value carry;
  sumac_any_value next_carry;
  for (int64_t line = 0, element = 0; !status && line < plan->kept.count;) {
    struct sumac_stage stage = {workspace, site, 0};
    struct sumac_task piece = *task;
    sumac_cut_plan(plan, line, lines, element, points, &piece.plan);
    piece.carry = element > 0 ? &carry : NULL;
    piece.carry_out = points < length ? &next_carry : NULL;
    element = (element + piece.plan.reduced.count) % length;
    line += element == 0 ? piece.plan.kept.count : 0;
    status = sumac_run_piece(&stage, &piece, sumac_execute_scan);
    if (!status && element > 0)
      carry = next_carry;
  }
  return status;
}

sumac_status sumac_run_scan(struct sumac_workspace *workspace, struct sumac_site site,
                            const struct sumac_task *task) {
  if (!task->offsets.data)
    return run_lines(workspace, site, task);
  sumac_status status = sumac_check_offsets(workspace, site, task);
  if (status || task->plan.kept.count == 0)
    return status;
  const struct sumac_footprint footprint = sumac_footprint_of(site, task);
  const bool staged = footprint.element || footprint.output || footprint.total ||
                      footprint.initial || task->offsets.device != site.executor;
  return staged ? sumac_run_by_segments(workspace, site, task, execute_segments, run_lines)
                : execute_segments(workspace, site, task);
}
