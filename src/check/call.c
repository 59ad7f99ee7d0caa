/* From a call with an operator to its job: check, place, plan, bind. */
#include "src/check/call.h"

#include "src/check/inputs.h"
#include "src/check/pointers.h"
#include "src/check/results.h"
#include "src/core/error.h"
#include "src/core/planner.h"
#include <string.h>

enum { MAX_OPERANDS = 1 + SUMAC_PORTS + 8 };

static const sumac_view absent;

/* A call on its way to being a job. */
struct draft {
  const struct sumac_call *call;
  const sumac_options *options;
  struct sumac_choice choice;
  struct sumac_inputs inputs;
  const sumac_view *offsets;
  int64_t segments;
  unsigned reduced;
  int64_t out_strides[SUMAC_MAX_RANK], total_strides[SUMAC_MAX_RANK];
  int64_t initial_strides[SUMAC_MAX_RANK];
  bool has_many_initials;
  struct sumac_port first_pointer;
};

static sumac_status check_offsets(struct draft *draft) {
  const sumac_view *offsets = draft->offsets;
  sumac_status status = sumac_check_view("offsets", offsets);
  if (status)
    return status;
  if (!sumac_is_integer(offsets->type) || sumac_type_size(offsets->type) < 4)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "offsets: their type is %s, not a 32- or 64-bit integer",
                      sumac_type_name(offsets->type));
  if (offsets->rank != 1 || offsets->extents[0] < 1 ||
      (offsets->extents[0] > 1 && offsets->strides[0] != 1))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "offsets: they must be adjacent, of rank 1, and at least one");
  draft->segments = offsets->extents[0] - 1;
  return SUMAC_OK;
}

static sumac_status match_segments(const struct draft *draft, const char *name,
                                   const sumac_view *view, int64_t *stride) {
  sumac_view shape = {.rank = 1, .extents = {draft->segments}};
  if (sumac_check_view(name, view) == SUMAC_OK && sumac_count_elements(view) != draft->segments)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "%s: its shape has %" PRId64 " elements, but offsets has %" PRId64
                      " segments",
                      name, sumac_count_elements(view), draft->segments);
  return sumac_match_output(name, view, &shape, 0, stride);
}

static sumac_status check_scan(struct draft *draft) {
  const struct sumac_call *call = draft->call;
  const sumac_options *options = draft->options;
  const bool by_offsets = !sumac_is_absent(&options->offsets);
  const bool by_heads = !sumac_is_absent(&options->heads);
  if (options->axis_count > 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "axes: a scan runs along one axis, or through all");
  if (by_heads && (by_offsets || !sumac_is_absent(&options->total)))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "heads: they cannot go with %s",
                      by_offsets ? "offsets" : "total");
  if ((by_heads || by_offsets) && call->x->rank != 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "x: %s need rank 1, not %d",
                      by_heads ? "heads" : "offsets", call->x->rank);
  sumac_status status = sumac_check_like("out", call->out, call->x);
  if (!status)
    status = sumac_check_flags("heads", &options->heads, call->x);
  if (!status && by_offsets) {
    draft->offsets = &options->offsets;
    status = check_offsets(draft);
  }
  if (status)
    return status;
  memcpy(draft->out_strides, call->out->strides, sizeof draft->out_strides);
  if (sumac_is_absent(&options->total))
    return SUMAC_OK;
  status = by_offsets ? match_segments(draft, "total", &options->total, draft->total_strides)
                      : sumac_match_output("total", &options->total, call->x, draft->reduced,
                                           draft->total_strides);
  if (!status && options->total.type != call->out->type)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "total: its type is %s, and out's %s",
                      sumac_type_name(options->total.type), sumac_type_name(call->out->type));
  return status;
}

static sumac_status check_segments(struct draft *draft) {
  const struct sumac_call *call = draft->call;
  if (call->x->rank != 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "x: segments need rank 1, not %d", call->x->rank);
  sumac_status status;
  if (call->offsets) {
    draft->offsets = call->offsets;
    status = check_offsets(draft);
  } else {
    status = sumac_check_view("out", call->out);
    draft->segments = status ? 0 : sumac_count_elements(call->out);
  }
  return status ? status : match_segments(draft, "out", call->out, draft->out_strides);
}

static bool is_segmented(const struct draft *draft) {
  return draft->call->shape == SUMAC_SHAPE_SEGMENTS || draft->offsets != &absent;
}

static sumac_status check_initial(struct draft *draft) {
  const sumac_view *initial = &draft->options->initial;
  const sumac_status status = sumac_check_initial(initial, &draft->has_many_initials);
  if (status || !draft->has_many_initials)
    return status;
  if (!sumac_is_absent(&draft->options->heads))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "initial: with heads it must be one value");
  return is_segmented(draft) ? match_segments(draft, "initial", initial, draft->initial_strides)
                             : sumac_match_output("initial", initial, draft->call->x,
                                                  draft->reduced, draft->initial_strides);
}

static sumac_status check_shape(struct draft *draft) {
  const struct sumac_call *call = draft->call;
  sumac_status status = sumac_read_axes(draft->options, call->x->rank, &draft->reduced);
  if (status)
    return status;
  const bool whole = call->shape == SUMAC_SHAPE_AXES && draft->reduced == (1U << call->x->rank) - 1;
  if (!(draft->choice.kernels->shapes & (whole ? SUMAC_SHAPE_ALL : call->shape)))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "op: %s has no kernels for %s", call->op->name,
                      call->shape == SUMAC_SHAPE_SCAN       ? "a scan (SUMAC_SHAPE_SCAN)"
                      : call->shape == SUMAC_SHAPE_SEGMENTS ? "segments (SUMAC_SHAPE_SEGMENTS)"
                                                            : "axes (SUMAC_SHAPE_AXES)");
  if (call->shape == SUMAC_SHAPE_SCAN)
    status = check_scan(draft);
  else if (call->shape == SUMAC_SHAPE_SEGMENTS)
    status = check_segments(draft);
  else
    status = sumac_match_output(call->raw ? "accumulators" : "out", call->out, call->x,
                                draft->reduced, draft->out_strides);
  if (!status)
    status = check_initial(draft);
  if (!status && !call->raw)
    status = sumac_choose_for_output(&draft->choice, call->out->type, call->shape);
  if (status)
    return status;
  if (call->raw || draft->options->flags & SUMAC_SKIP_NAN)
    sumac_choose_bounds(&draft->choice);
  if (call->raw && !sumac_is_accumulator(&draft->choice, call->out->type))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "accumulators: their type is not the one from sumac_accumulator_type()");
  return SUMAC_OK;
}

static sumac_status place(struct draft *draft, struct sumac_job *job) {
  const struct sumac_call *call = draft->call;
  const sumac_options *options = draft->options;
  const sumac_op *op = draft->choice.kernels;
  struct sumac_task *task = &job->task;
  struct sumac_operand operands[MAX_OPERANDS];
  int count = 0;
  const sumac_view pointer = sumac_first_pointer(op, options->arguments, call->x);
  if (pointer.data)
    operands[count++] =
        (struct sumac_operand){"arguments", &pointer, SUMAC_ADDRESS, &draft->first_pointer};
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    operands[count++] = (struct sumac_operand){
        draft->inputs.names[input], draft->inputs.views[input], SUMAC_READ, &task->ports[input]};
  const unsigned out_use = call->shape != SUMAC_SHAPE_SCAN ? SUMAC_UPDATED
                           : op->expression_rank           ? 0
                                                           : SUMAC_IN_PLACE;
  const struct sumac_operand others[] = {
      {"mask", &options->mask, SUMAC_READ, &task->ports[SUMAC_MASK]},
      {call->raw ? "accumulators" : "out", call->whole_out ? call->whole_out : call->out,
       SUMAC_WRITTEN | out_use, &task->ports[SUMAC_OUT]},
      sumac_is_absent(&options->heads)
          ? (struct sumac_operand){"total", &options->total, SUMAC_WRITTEN | SUMAC_UPDATED,
                                   &task->ports[SUMAC_TOTAL]}
          : (struct sumac_operand){"heads", &options->heads, SUMAC_READ, &task->ports[SUMAC_HEADS]},
      {"offsets", draft->offsets, SUMAC_READ, &task->fold.offsets},
      {"initial", &options->initial, draft->has_many_initials ? SUMAC_UPDATED : SUMAC_ADDRESS,
       &task->ports[SUMAC_INITIAL]}};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    operands[count++] = others[i];
  for (int i = 0; i < call->extra_count; i++)
    operands[count++] = call->extra[i];
  sumac_status status = sumac_place(call->q, operands, count, &job->site);
  return status ? status : sumac_check_executor(&draft->choice, job->site);
}

static void make_plan(const struct draft *draft, struct sumac_plan *plan) {
  const struct sumac_call *call = draft->call;
  const sumac_options *options = draft->options;
  const sumac_op *op = draft->choice.kernels;
  const bool segmented = is_segmented(draft);
  const bool has_total = !sumac_is_absent(&options->total);
  struct sumac_shape shape = {.rank = call->x->rank,
                              .extents = call->x->extents,
                              .reduced = draft->reduced,
                              .commutes = op->commutes && call->shape == SUMAC_SHAPE_AXES,
                              .uses_index = op->uses_index};
  sumac_shape_inputs(&draft->choice, &draft->inputs, options, &shape);
  if (call->shape != SUMAC_SHAPE_SEGMENTS)
    shape.strides[SUMAC_OUT] = draft->out_strides;
  if (!sumac_is_absent(&options->heads))
    shape.strides[SUMAC_HEADS] = options->heads.strides;
  else if (has_total && !segmented)
    shape.strides[SUMAC_TOTAL] = draft->total_strides;
  if (draft->has_many_initials && !segmented)
    shape.strides[SUMAC_INITIAL] = draft->initial_strides;
  sumac_make_plan(&shape, plan);

  sumac_set_origin(&draft->choice, options, &plan->origin);
  if (segmented) {
    struct sumac_axis *axis = &plan->kept.axes[0];
    plan->kept.count = axis->extent = draft->segments;
    axis->step.at[SUMAC_OUT] = call->shape == SUMAC_SHAPE_SEGMENTS ? draft->out_strides[0] : 0;
    axis->step.at[SUMAC_TOTAL] = has_total ? draft->total_strides[0] : 0;
    axis->step.at[SUMAC_INITIAL] = draft->has_many_initials ? draft->initial_strides[0] : 0;
  }
}

/* Whether the input type's own kernels will do. A device's read just one contiguous array. */
static bool suits_own_type(const struct draft *draft, const struct sumac_job *job,
                           const struct sumac_choice *own) {
  const struct sumac_task *task = &job->task;
  const sumac_op *op = own->kernels;
  if (task->fold.raw || draft->options->flags & SUMAC_INITIAL_ACCUMULATOR || op->expression_rank)
    return false;
  /* A scan's kernels write their own results. */
  if (job->site.executor == SUMAC_HOST && op->fold_segments)
    return task->kind != SUMAC_SCAN || !own->in_double;
  if (task->kind != SUMAC_REDUCE || task->fold.skip_nan || task->ports[SUMAC_MASK].data ||
      task->plan.reduced.count == 0 || !sumac_is_flat(&task->plan, op->inputs))
    return false;
  if (job->site.executor == SUMAC_HOST)
    return true;
  struct sumac_flat flat = {.kernels = op, .device = job->site.executor};
  int staged = 0;
  for (int input = 0; input < op->inputs; input++) {
    /* A staged copy is aligned, as NULL is. */
    if (task->ports[input].device != job->site.executor)
      staged++;
    else
      flat.input[input] = sumac_origin_of(task, input);
  }
  return (staged == 0 || staged == op->inputs) && sumac_devices->takes_flat(&flat);
}

/* Gives each port the conversion between its elements and those of the bound kernels. */
static void convert_ports(const struct sumac_choice *choice, struct sumac_job *job) {
  struct sumac_task *task = &job->task;
  struct sumac_port *ports = task->ports;
  for (int port = 0; port <= SUMAC_MASK; port++)
    if (ports[port].data)
      ports[port].conversion = sumac_make_conversion(
          ports[port].type, port == SUMAC_MASK ? SUMAC_TRUTH : job->bound.op.input_type);
  if (!task->fold.raw)
    ports[SUMAC_OUT].conversion =
        sumac_choose_store(choice, &job->bound, ports[SUMAC_OUT].type, task->fold.skip_nan);
  if (sumac_has_totals(task))
    ports[SUMAC_TOTAL].conversion = ports[SUMAC_OUT].conversion;
  if (sumac_has_heads(task))
    ports[SUMAC_HEADS].conversion = sumac_make_conversion(ports[SUMAC_HEADS].type, SUMAC_TRUTH);
}

static sumac_status bind_initial(const struct draft *draft, struct sumac_job *job) {
  struct sumac_task *task = &job->task;
  struct sumac_port *initial = &task->ports[SUMAC_INITIAL];
  /* The one thread that writes a device's one result can read what starts it. */
  const bool kernel_reads =
      initial->device != SUMAC_HOST && initial->device == job->site.executor &&
      draft->call->shape == SUMAC_SHAPE_AXES && task->plan.kept.count == 1 && !task->fold.raw;
  job->has_one_initial = initial->data && !draft->has_many_initials && !kernel_reads;
  /* A scan may write a total before another of its threads has read the initial value there. */
  initial->is_overwritten =
      draft->has_many_initials && initial->data == task->ports[SUMAC_TOTAL].data;
  return sumac_is_absent(&draft->options->initial)
             ? SUMAC_OK
             : sumac_choose_load(&draft->choice, draft->options, &job->bound, task);
}

static sumac_status bind(struct draft *draft, struct sumac_job *job) {
  const struct sumac_call *call = draft->call;
  const sumac_options *options = draft->options;
  struct sumac_task *task = &job->task;
  struct sumac_choice *choice = &draft->choice;
  task->fold.skip_nan = options->flags & SUMAC_SKIP_NAN && sumac_has_nan(choice->input);
  struct sumac_choice own = *choice;
  struct sumac_choice floats = *choice;
  /* The kernels of a 16-bit float would round an initial minimum that the output can hold. */
  const bool rounds_initial = own.input <= SUMAC_BF16 && sumac_has_initial(task) &&
                              call->out->type != own.input &&
                              sumac_picks(sumac_row_of(own.builtin));
  if (!rounds_initial && sumac_choose_narrower(&own, own.input, call->out->type) &&
      suits_own_type(draft, job, &own))
    *choice = own;
  else if (own.input <= SUMAC_BF16 && job->site.executor == SUMAC_HOST &&
           sumac_choose_narrower(&floats, SUMAC_F32, call->out->type) &&
           suits_own_type(draft, job, &floats))
    *choice = floats;
  if (call->raw && sumac_has_initial(task) && !draft->has_many_initials)
    sumac_resume_in_double(choice);
  sumac_bind(choice, options, call->raw ? SUMAC_NO_TYPE : call->out->type, &job->bound);
  convert_ports(choice, job);

  const sumac_status status = sumac_place_pointers(call->q, call->x, &draft->first_pointer, job);
  return status ? status : bind_initial(draft, job);
}

sumac_status sumac_prepare(const struct sumac_call *call, struct sumac_job *job) {
  struct draft draft;
  draft.call = call;
  draft.options = call->options;
  draft.offsets = &absent;
  sumac_begin_job(job, call->shape == SUMAC_SHAPE_SCAN       ? SUMAC_SCAN
                       : call->shape == SUMAC_SHAPE_SEGMENTS ? SUMAC_SEGMENTS
                                                             : SUMAC_REDUCE);
  job->task.fold =
      (struct sumac_fold){.bound = &job->bound, .exclusive = call->exclusive, .raw = call->raw};
  unsigned taken =
      SUMAC_TAKES_SKIP_NAN | SUMAC_TAKES_MASK | SUMAC_TAKES_FIRST_INDEX | SUMAC_TAKES_OPERATOR;
  if (call->shape != SUMAC_SHAPE_SEGMENTS)
    taken |= SUMAC_TAKES_AXES;
  if (call->shape == SUMAC_SHAPE_SCAN)
    taken |= SUMAC_TAKES_SCAN;
  sumac_status status = sumac_read_options(&draft.options, taken);
  if (!status)
    status = sumac_check_view("x", call->x);
  if (!status)
    status = sumac_choose(call->op, call->x->type, draft.options, &draft.choice);
  if (!status)
    status = sumac_check_inputs(&draft.choice, call->x, draft.options, &draft.inputs);
  if (!status)
    status = check_shape(&draft);
  if (!status)
    status = place(&draft, job);
  if (status)
    return status;
  make_plan(&draft, &job->task.plan);
  status = bind(&draft, job);
  if (!status && call->name && !sumac_only_checks(draft.options))
    sumac_log_call(call->name, call->op->name, call->x, &job->site);
  return status;
}

sumac_status sumac_submit_call(const struct sumac_call *call) {
  struct sumac_job job;
  const sumac_status status = sumac_prepare(call, &job);
  return status || sumac_only_checks(call->options) ? status : sumac_submit_job(call->q, &job);
}
