#include "src/run/pieces.h"

#include "src/core/planner.h"

sumac_status sumac_begin_pieces(struct sumac_pieces *pieces, struct sumac_stage stage,
                                const struct sumac_task *task, struct sumac_footprint footprint,
                                int64_t side_by_side) {
  const int64_t lines = task->plan.kept.count;
  const int64_t length = sumac_greater(task->plan.reduced.count, 1);
  const int64_t longest = sumac_executor_of(stage.site.executor)->longest[task->kind];
  const int64_t together = sumac_greater(sumac_lesser(lines, side_by_side), 1);
  /* A third of the stage for outputs, and the rest for elements. */
  const int64_t points =
      footprint.element ? SUMAC_STAGE_BYTES / 3 * 2 / footprint.element : INT64_MAX;
  const int64_t outputs =
      sumac_stages(footprint) ? SUMAC_STAGE_BYTES / 3 / sumac_greater(footprint.output, 1) : lines;
  pieces->whole = task;
  pieces->elements =
      sumac_lesser(sumac_lesser(length, points / together), longest ? longest : length);
  pieces->outputs = sumac_lesser(outputs, sumac_cuts_lines(pieces) ? together : points / length);
  pieces->next_output = pieces->next_element = 0;
  return sumac_stages(footprint) && (pieces->outputs < lines || sumac_cuts_lines(pieces))
             ? sumac_reserve_stage(stage)
             : SUMAC_OK;
}

bool sumac_next_piece(struct sumac_pieces *pieces) {
  const struct sumac_plan *whole = &pieces->whole->plan;
  struct sumac_plan *plan = &pieces->piece.plan;
  if (pieces->next_output == whole->kept.count)
    return false;
  pieces->output = pieces->next_output;
  pieces->element = pieces->next_element;
  pieces->piece = *pieces->whole;
  sumac_cut(&whole->kept, pieces->output, pieces->outputs, &plan->kept, &plan->origin);
  sumac_cut(&whole->reduced, pieces->element, pieces->elements, &plan->reduced, &plan->origin);
  pieces->next_element += plan->reduced.count;
  if (pieces->next_element == whole->reduced.count) {
    pieces->next_element = 0;
    pieces->next_output += plan->kept.count;
  }
  return true;
}
