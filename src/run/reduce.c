#include "src/run/reduce.h"

#include "src/core/planner.h"
#include "src/run/pieces.h"

/* Outputs that share a piece when they lie side by side, so that whole cache lines are used. */
enum { SIDE_BY_SIDE = 256 };

struct finishing {
  struct sumac_task task;
  struct sumac_operator bound;
};

static sumac_status finish(void *data, struct sumac_context *host) {
  struct finishing *finishing = data;
  finishing->task.fold.bound = &finishing->bound;
  return sumac_host->start[SUMAC_FINISH](host, &finishing->task);
}

SUMAC_OWN_FRAME static sumac_status finish_in_order(struct sumac_stage stage,
                                                    const struct sumac_task *task) {
  struct finishing finishing = {*task, *task->fold.bound};
  return sumac_then(stage.workspace, SUMAC_BEFORE_THE_NEXT_TASK, finish, &finishing,
                    sizeof finishing);
}

static sumac_status finish_piece(struct sumac_stage stage, struct sumac_task *piece,
                                 const void *accumulators) {
  piece->kind = SUMAC_FINISH;
  piece->fold.accumulators = accumulators;
  for (int port = 0; port < SUMAC_OUT; port++)
    piece->ports[port].data = NULL;
  stage.site.executor = SUMAC_HOST;
  return sumac_run_piece(stage, piece,
                         sumac_runs_ahead(stage.workspace) ? finish_in_order : sumac_run_directly);
}

sumac_status sumac_run_finish(struct sumac_stage stage, const struct sumac_task *task) {
  stage.site.executor = SUMAC_HOST;
  struct sumac_pieces pieces;
  sumac_status status =
      sumac_begin_pieces(&pieces, stage, task, sumac_footprint_of(stage, task), 1);
  while (!status && sumac_next_piece(&pieces))
    status = finish_piece(stage, &pieces.piece,
                          (const char *)task->fold.accumulators +
                              pieces.output * sumac_op_of(task)->accumulator_size);
  return status;
}

/* Gives one accumulator for each of the piece's outputs, in the plan's order. */
static sumac_status accumulate(struct sumac_stage stage, struct sumac_task piece, void *to) {
  struct sumac_space *kept = &piece.plan.kept;
  piece.fold.raw = true;
  piece.fold.resumes = false;
  piece.ports[SUMAC_INITIAL] = (struct sumac_port){0};
  piece.ports[SUMAC_OUT] = sumac_make_port(
      to, SUMAC_HOST, SUMAC_STRUCT_BASE + sumac_op_of(&piece)->accumulator_size, true);
  piece.plan.origin.at[SUMAC_OUT] = 0;
  for (int64_t i = 0, step = 1; i < kept->rank; step *= kept->axes[i++].extent)
    kept->axes[i].step.at[SUMAC_OUT] = step;
  return sumac_run_piece(stage, &piece, sumac_run_directly);
}

struct joining {
  void (*identity)(void *accumulators, int64_t count); /* NULL after the first piece */
  void (*merge)(void *left, const void *right, int64_t count);
  void *all, *latest;
  int64_t count;
};

static sumac_status join(void *data, struct sumac_context *host) {
  (void)host;
  const struct joining *joining = data;
  if (joining->identity)
    joining->identity(joining->all, joining->count);
  joining->merge(joining->all, joining->latest, joining->count);
  return SUMAC_OK;
}

SUMAC_OWN_FRAME static sumac_status join_on_host(struct sumac_stage stage,
                                                 struct sumac_pieces *pieces) {
  const struct sumac_op *op = sumac_op_of(pieces->whole);
  const int64_t count = pieces->piece.plan.kept.count;
  const size_t bytes = (size_t)(count * op->accumulator_size);
  void *all;
  sumac_status status =
      sumac_get_buffer(stage.workspace, SUMAC_HOST, SUMAC_FOR_JOINING, 2 * bytes, &all);
  if (!status)
    status = accumulate(stage, pieces->piece, (char *)all + bytes);
  if (status)
    return status;
  struct joining joining = {pieces->element == 0 ? op->identity : NULL, op->merge, all,
                            (char *)all + bytes, count};
  status = sumac_then(stage.workspace, SUMAC_BY_THE_WAIT, join, &joining, sizeof joining);
  return status || !sumac_ends_lines(pieces) ? status : finish_piece(stage, &pieces->piece, all);
}

/* The CPU's kernels write a result even for an expression that has none. */
SUMAC_OWN_FRAME static sumac_status run_for_each(struct sumac_stage stage,
                                                 const struct sumac_task *task) {
  struct sumac_task own = *task;
  uint8_t unwanted;
  own.ports[SUMAC_OUT].data = stage.site.executor == SUMAC_HOST ? &unwanted : NULL;
  return task->plan.reduced.count > 0 ? sumac_run_directly(stage, &own) : SUMAC_OK;
}

sumac_status sumac_run_reduction(struct sumac_stage stage, const struct sumac_task *task) {
  if (task->plan.kept.count == 0)
    return SUMAC_OK;
  if (!task->ports[SUMAC_OUT].data)
    return run_for_each(stage, task);
  struct sumac_footprint footprint = sumac_footprint_of(stage, task);
  const bool host_finishes =
      task->fold.bound->finishes_on_host && stage.site.executor != SUMAC_HOST;
  if (host_finishes)
    footprint.output = 2 * (int64_t)sumac_op_of(task)->accumulator_size;
  if (!sumac_stages(footprint))
    return sumac_run_directly(stage, task);

  struct sumac_pieces pieces;
  sumac_status status = sumac_begin_pieces(&pieces, stage, task, footprint,
                                           sumac_runs_across(&task->plan) ? SIDE_BY_SIDE : 1);
  while (!status && sumac_next_piece(&pieces))
    status = host_finishes || sumac_cuts_lines(&pieces)
                 ? join_on_host(stage, &pieces)
                 : sumac_run_piece(stage, &pieces.piece, sumac_run_directly);
  return status;
}
