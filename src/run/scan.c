#include "src/run/scan.h"

#include "src/run/pieces.h"
#include "src/run/reduce.h"
#include "src/run/segments.h"

/* The total of a line or segment with no elements is a reduction of none. */
SUMAC_OWN_FRAME static sumac_status fill_totals(struct sumac_stage stage,
                                                const struct sumac_task *task, bool is_staged) {
  if (!sumac_has_totals(task))
    return SUMAC_OK;
  struct sumac_task fill = *task;
  struct sumac_plan *plan = &fill.plan;
  fill.kind = SUMAC_REDUCE;
  for (int port = 0; port < SUMAC_INITIAL; port++)
    fill.ports[port].data = NULL;
  fill.fold.offsets.data = NULL;
  fill.ports[SUMAC_OUT] = task->ports[SUMAC_TOTAL];
  plan->origin.at[SUMAC_OUT] = plan->origin.at[SUMAC_TOTAL];
  for (int i = 0; i < plan->kept.rank; i++)
    plan->kept.axes[i].step.at[SUMAC_OUT] = plan->kept.axes[i].step.at[SUMAC_TOTAL];
  plan->reduced = (struct sumac_space){.rank = 1};
  if (!is_staged)
    return sumac_run_reduction(stage, &fill);
  /* A lone result for the host would be delivered at the wait, on top of the scan's. */
  fill.ports[SUMAC_OUT].device = stage.site.executor;
  return sumac_run_directly(stage, &fill);
}

/* The scan reaches a total through its segment's last element, so it misses the empty ones. They
 * are filled piece by piece, because staged totals are copied back whole. */
static sumac_status run_segments(struct sumac_stage stage, const struct sumac_task *task) {
  const sumac_status status = fill_totals(stage, task, true);
  return status || task->plan.reduced.count == 0 ? status : sumac_run_directly(stage, task);
}

SUMAC_OWN_FRAME static sumac_status run_pieces(struct sumac_stage stage,
                                               const struct sumac_task *task,
                                               struct sumac_footprint footprint) {
  struct sumac_job_handover *handover = NULL;
  struct sumac_pieces pieces;
  sumac_status status = sumac_begin_pieces(&pieces, stage, task, footprint, 1);
  if (!status && sumac_cuts_lines(&pieces))
    status = sumac_get_handover(stage.workspace, stage.site.executor, &handover);
  for (int turn = 0; !status && sumac_next_piece(&pieces); turn = !turn) {
    pieces.piece.fold.accumulators =
        handover && pieces.element > 0 ? &handover->results[!turn] : NULL;
    pieces.piece.fold.carry = handover ? &handover->results[turn] : NULL;
    status = sumac_run_piece(stage, &pieces.piece, sumac_run_directly);
  }
  return status;
}

static sumac_status run_lines(struct sumac_stage stage, const struct sumac_task *task) {
  if (task->plan.reduced.count == 0 || task->plan.kept.count == 0)
    return fill_totals(stage, task, false);
  const struct sumac_footprint footprint = sumac_footprint_of(stage, task);
  return sumac_stages(footprint) ? run_pieces(stage, task, footprint)
                                 : sumac_run_directly(stage, task);
}

static sumac_status check_and_run_segments(struct sumac_stage stage,
                                           const struct sumac_task *task) {
  const sumac_status status = sumac_check_offsets(stage, task);
  return status || task->plan.kept.count == 0 ? status : run_segments(stage, task);
}

sumac_status sumac_run_scan(struct sumac_stage stage, const struct sumac_task *task) {
  if (!task->fold.offsets.data)
    return run_lines(stage, task);
  return sumac_is_one_piece(stage.site, task)
             ? sumac_run_as_one_piece(stage, task, check_and_run_segments)
             : sumac_run_by_segments(stage, task, run_segments, run_lines);
}
