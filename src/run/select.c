#include "src/run/select.h"

#include "src/core/error.h"
#include "src/run/pieces.h"

static void drop_outputs(struct sumac_task *task) {
  task->slots = 0;
  task->ports[SUMAC_X].data = task->ports[SUMAC_OUT].data = task->ports[SUMAC_POSITIONS].data =
      NULL;
}

sumac_status sumac_select_some(struct sumac_stage stage, const struct sumac_task *task) {
  int64_t total = 0;
  struct sumac_pieces pieces;
  struct sumac_task *piece = &pieces.piece;
  sumac_status status =
      sumac_begin_pieces(&pieces, stage, task, sumac_footprint_of(stage, task), 1);
  while (!status && task->plan.reduced.count > 0 && sumac_next_piece(&pieces)) {
    int64_t found = 0;
    piece->selected = &found;
    piece->slots = sumac_lesser(task->slots - total, piece->plan.reduced.count);
    piece->plan.origin.at[SUMAC_INDEX] += pieces.element;
    for (int port = SUMAC_OUT; port <= SUMAC_POSITIONS; port++)
      piece->plan.origin.at[port] += sumac_lesser(total, task->slots) * task->ports[port].slot_step;
    if (piece->slots <= 0)
      drop_outputs(piece);
    status = sumac_run_piece(stage, piece, sumac_run_directly);
    total += status ? 0 : found;
  }
  if (status)
    return total > 0 && task->slots > 0 ? SUMAC_ERROR_FAULT : status;
  *task->selected = total;
  return SUMAC_OK;
}

SUMAC_OWN_FRAME sumac_status sumac_count_selection(struct sumac_stage stage,
                                                   const struct sumac_task *task, int64_t *count) {
  struct sumac_task counting = *task;
  drop_outputs(&counting);
  counting.selected = count;
  return sumac_select_some(stage, &counting);
}

sumac_status sumac_run_selection(struct sumac_stage stage, const struct sumac_task *task) {
  int64_t needed = 0;
  const sumac_status status = task->slots < task->plan.reduced.count
                                  ? sumac_count_selection(stage, task, &needed)
                                  : SUMAC_OK;
  if (needed > task->slots)
    return sumac_fail(SUMAC_ERROR_DATA,
                      "out: it holds %" PRId64 " elements, but the mask selects %" PRId64,
                      task->slots, needed);
  return status ? status : sumac_select_some(stage, task);
}
