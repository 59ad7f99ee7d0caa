/* The later steps of a reduction in parts: merging accumulators and finishing them. */
#include "src/bind.h"
#include "src/call.h"
#include "src/error.h"
#include "src/float_mode.h"
#include "src/pieces.h"
#include "src/planner.h"
#include "src/settings.h"

/* The same options may go to every step, so those of the first step are let through. */
static sumac_status choose(const sumac_op *op, sumac_type input, const sumac_options **options,
                           struct sumac_choice *choice) {
  sumac_status status = sumac_read_options(options, ~(unsigned)SUMAC_TAKES_SCAN);
  return status ? status : sumac_choose(op, input, *options, choice);
}

sumac_status sumac_accumulator_type(const sumac_op *op, sumac_type input,
                                    const sumac_options *options, sumac_type *type) {
  struct sumac_choice choice;
  sumac_status status = choose(op, input, &options, &choice);
  if (status)
    return status;
  if (!type)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "type: null pointer");
  *type = SUMAC_STRUCT_BASE + choice.kernels->accumulator_size;
  return SUMAC_OK;
}

sumac_status sumac_merge(const sumac_op *op, sumac_type input, void *left, const void *right,
                         int64_t count, const sumac_options *options) {
  struct sumac_choice choice;
  sumac_status status = choose(op, input, &options, &choice);
  if (status)
    return status;
  status = sumac_read_settings();
  if (status)
    return status;
  if (count < 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "count: %" PRId64 " is negative", count);
  if (count > 0 && (!left || !right))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", left ? "right" : "left");
  if (options->flags & SUMAC_CHECK_ONLY)
    return SUMAC_OK;
  struct sumac_operator bound;
  sumac_bind(&choice, options, SUMAC_NO_TYPE, &bound);
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  bound.op.merge(left, right, count);
  sumac_restore_float_mode(mode);
  return SUMAC_OK;
}

/* The accumulators are the task's X, dense in the order of its kept space. */
static sumac_status run_finish(void *job, struct sumac_workspace *workspace) {
  const struct sumac_task *task = sumac_task_of(job);
  const char *accumulators = task->arrays[SUMAC_X].data;
  const struct sumac_op *op = &task->bound->op;
  const int64_t limit = SUMAC_STAGE_BYTES / 2 / op->result_size;
  sumac_status status = SUMAC_OK;
  struct sumac_plan piece;
  for (int64_t done = 0; !status && done < task->plan.kept.count; done += piece.kept.count) {
    struct sumac_stage stage = {workspace, ((struct sumac_job *)job)->site, 0};
    sumac_cut_plan(&task->plan, done, limit, 0, 1, &piece);
    status = sumac_finish_piece(&stage, task, &piece, accumulators + done * op->accumulator_size);
  }
  return status;
}

sumac_status sumac_finish(sumac_queue *q, const sumac_op *op, sumac_type input,
                          const void *accumulators, sumac_view out, const sumac_options *options) {
  struct sumac_choice choice;
  sumac_status status = choose(op, input, &options, &choice);
  if (!status)
    status = sumac_check_view("out", &out);
  if (status)
    return status;
  /* Only for its check: the accumulators have settled which kernels finish them. */
  struct sumac_choice other = choice;
  status = sumac_choose_for_output(&other, out.type, false);
  if (status)
    return status;
  if (other.kernels->accumulator_size == choice.kernels->accumulator_size)
    choice = other;

  struct sumac_job job;
  struct sumac_task *task = &job.task;
  sumac_view in = sumac_on_host(sumac_row_major(
      accumulators, SUMAC_STRUCT_BASE + choice.kernels->accumulator_size, out.rank, out.extents));
  const struct sumac_operand operands[] = {
      {"accumulators", &in, SUMAC_READ, &task->arrays[SUMAC_X]},
      {"out", &out, SUMAC_WRITTEN, &task->arrays[SUMAC_OUT]}};
  status = sumac_check_view("accumulators", &in);
  if (!status)
    status = sumac_place(q, operands, 2, &job.site);
  if (status)
    return status;
  sumac_bind(&choice, options, out.type, &job.bound);
  job.has_initial = options->initial != NULL;
  if (job.has_initial)
    status = sumac_bind_initial(&choice, options, &job.bound, &job.initial);
  if (status || options->flags & SUMAC_CHECK_ONLY)
    return status;
  task->raw = false;
  task->store = sumac_choose_store(&choice, &job.bound, out.type);
  sumac_widen_norm(&choice, out.type, &job.bound, &task->store);
  sumac_make_plan(
      &(struct sumac_shape){.rank = out.rank,
                            .extents = out.extents,
                            .strides = {[SUMAC_X] = in.strides, [SUMAC_OUT] = out.strides}},
      &task->plan);
  return sumac_submit(q, run_finish, &job, sizeof job);
}
