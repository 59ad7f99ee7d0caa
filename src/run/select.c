#include "src/run/select.h"

#include "src/run/pieces.h"

/* It has room for the tally of a partition's rest too. */
static sumac_status get_reply(struct sumac_stage stage, int64_t **tally) {
  return sumac_get_reply(stage.workspace, stage.site.executor, 2 * sizeof **tally, (void **)tally);
}

/* Where a piece that is not the last leaves its tally. */
static sumac_status get_tally(struct sumac_stage stage, const struct sumac_task *task, int turn,
                              int64_t **tally) {
  if (!sumac_writes_in_place(stage, task))
    return get_reply(stage, tally);
  struct sumac_job_handover *handover;
  const sumac_status status = sumac_get_handover(stage.workspace, stage.site.executor, &handover);
  *tally = status ? NULL : &handover->selected[turn];
  return status;
}

sumac_status sumac_select_some(struct sumac_stage stage, const struct sumac_task *task,
                               int64_t **count) {
  struct sumac_pieces pieces;
  struct sumac_task *piece = &pieces.piece;
  const int64_t *before = task->tally.before;
  sumac_status status =
      sumac_begin_pieces(&pieces, stage, task, sumac_footprint_of(stage, task), 1);
  for (int turn = 0; !status && sumac_next_piece(&pieces); turn = !turn) {
    piece->tally.before = before;
    piece->selection.tallies_rest = sumac_must_stage(stage, task, SUMAC_REST);
    piece->slots = sumac_lesser(task->slots, piece->plan.reduced.count);
    piece->plan.origin.at[SUMAC_INDEX] += pieces.element;
    if (!sumac_ends_lines(&pieces)) {
      piece->selection.excess = SUMAC_NO_REASON;
      status = get_tally(stage, task, turn, &piece->tally.after);
    } else if (!piece->tally.after) {
      status = get_reply(stage, &piece->tally.after);
    }
    before = *count = piece->tally.after;
    if (!status)
      status = sumac_run_piece(stage, piece, sumac_run_directly);
    /* Once some outputs are written, a failure is no longer a refusal. */
    if (status && status != SUMAC_ERROR_DATA && pieces.element > 0 && task->slots > 0)
      return SUMAC_ERROR_FAULT;
  }
  return status;
}

SUMAC_OWN_FRAME sumac_status sumac_check_room(struct sumac_stage stage,
                                              const struct sumac_task *task,
                                              enum sumac_reason excess, int64_t **count) {
  struct sumac_task counting = *task;
  counting.ports[SUMAC_X].data = counting.ports[SUMAC_OUT].data =
      counting.ports[SUMAC_POSITIONS].data = counting.ports[SUMAC_REST].data = NULL;
  counting.tally = (struct sumac_tally){.limit = task->tally.limit};
  counting.slots = 0;
  counting.selection.excess = excess;
  return sumac_select_some(stage, &counting, count);
}

sumac_status sumac_deliver_count(struct sumac_stage stage, const struct sumac_port *to,
                                 const int64_t *reply) {
  static const int64_t zero;
  const struct sumac_address count = sumac_address_at(to, 0);
  if (reply && stage.site.executor != SUMAC_HOST)
    return sumac_deliver(stage.workspace, count, reply, sizeof *reply);
  return sumac_move(stage.workspace, count, sumac_host_address((void *)(reply ? reply : &zero)),
                    sizeof *reply);
}

sumac_status sumac_run_selection(struct sumac_stage stage, const struct sumac_task *task) {
  int64_t *count = NULL;
  sumac_status status = SUMAC_OK;
  if (sumac_lesser(task->tally.limit, task->selection.rest_limit) < task->plan.reduced.count)
    status = sumac_check_room(stage, task, SUMAC_TOO_MANY_SELECTED, &count);
  if (!status && task->plan.reduced.count > 0)
    status = sumac_select_some(stage, task, &count);
  return status || (count && count == task->tally.after)
             ? status
             : sumac_deliver_count(stage, &task->selection.count, count);
}

sumac_status sumac_run_predicate_job(void *data, struct sumac_workspace *workspace) {
  struct sumac_job *job = data;
  job->task.selection.predicate = &job->bound;
  return sumac_run_selection((struct sumac_stage){workspace, job->site, 0}, &job->task);
}
