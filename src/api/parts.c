/* The later steps of a reduction in parts: merging accumulators and finishing them. */
#include "src/check/call.h"
#include "src/check/results.h"
#include "src/core/error.h"
#include "src/core/float_mode.h"
#include "src/core/planner.h"

/* The same options may go to every step, so those of the first step are let through. */
static sumac_status choose(const sumac_op *op, sumac_type input, const sumac_options **options,
                           struct sumac_choice *choice) {
  sumac_status status = sumac_read_options(options, ~(unsigned)SUMAC_TAKES_SCAN);
  if (!status)
    status = sumac_choose(op, input, *options, choice);
  if (!status)
    sumac_choose_bounds(choice);
  return status;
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

sumac_status sumac_finish(sumac_queue *q, const sumac_op *op, sumac_type input,
                          const void *accumulators, sumac_view out, const sumac_options *options) {
  struct sumac_choice choice;
  sumac_status status = choose(op, input, &options, &choice);
  if (!status)
    status = sumac_check_view("out", &out);
  if (!status)
    status = sumac_choose_for_finish(&choice, out.type);
  bool has_many_initials = false;
  if (!status)
    status = sumac_check_initial(&options->initial, &has_many_initials);
  int64_t initial_strides[SUMAC_MAX_RANK] = {0};
  if (!status && has_many_initials)
    status = sumac_match_output("initial", &options->initial, &out, 0, initial_strides);
  if (status)
    return status;

  struct sumac_job job;
  struct sumac_task *task = &job.task;
  sumac_begin_job(&job, SUMAC_FINISH);
  task->fold = (struct sumac_fold){.accumulators = accumulators};
  sumac_view in = sumac_on_host(sumac_row_major(
      accumulators, SUMAC_STRUCT_BASE + choice.kernels->accumulator_size, out.rank, out.extents));
  const struct sumac_operand operands[] = {
      {"accumulators", &in, SUMAC_READ, &task->ports[SUMAC_X]},
      {"out", &out, SUMAC_WRITTEN | SUMAC_UPDATED, &task->ports[SUMAC_OUT]},
      {"initial", &options->initial, has_many_initials ? SUMAC_UPDATED : SUMAC_ADDRESS,
       &task->ports[SUMAC_INITIAL]}};
  status = sumac_check_view("accumulators", &in);
  if (!status)
    status = sumac_place(q, operands, 3, &job.site);
  if (status)
    return status;
  sumac_bind(&choice, options, out.type, &job.bound);
  job.has_one_initial = sumac_has_initial(task) && !has_many_initials;
  /* X orders the plan as the accumulators lie, and has done its work with that. */
  task->ports[SUMAC_X].data = NULL;
  task->fold.skip_nan = options->flags & SUMAC_SKIP_NAN && sumac_has_nan(choice.input);
  if (!sumac_is_absent(&options->initial))
    status = sumac_choose_load(&choice, options, &job.bound, task);
  if (status || options->flags & SUMAC_CHECK_ONLY)
    return status;
  task->ports[SUMAC_OUT].conversion =
      sumac_choose_store(&choice, &job.bound, out.type, task->fold.skip_nan);
  sumac_make_plan(&(struct sumac_shape){.rank = out.rank,
                                        .extents = out.extents,
                                        .strides = {[SUMAC_X] = in.strides,
                                                    [SUMAC_OUT] = out.strides,
                                                    [SUMAC_INITIAL] = initial_strides}},
                  &task->plan);
  return sumac_submit_job(q, &job);
}
