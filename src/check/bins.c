#include "src/check/bins.h"

#include "src/check/inputs.h"
#include "src/check/pointers.h"
#include "src/check/recipe.h"
#include "src/core/planner.h"
#include <string.h>

struct draft {
  const struct sumac_bin_call *call;
  const sumac_view *shape; /* of the elements */
  struct sumac_choice choice;
  struct sumac_inputs inputs;
  struct sumac_port first_pointer;
};

static const sumac_view absent;

SUMAC_OWN_FRAME sumac_status sumac_plan_cells(const sumac_view *out, const sumac_view *initial,
                                              struct sumac_job *job) {
  int64_t initial_strides[SUMAC_MAX_RANK] = {0};
  bool is_many;
  sumac_status status = sumac_check_initial(initial, &is_many);
  if (!status && is_many)
    status = sumac_match_output("initial", initial, out, 0, initial_strides);
  if (!status && sumac_count_elements(out) > SUMAC_MAX_BINS)
    status =
        sumac_fail(SUMAC_ERROR_ARGUMENT, "out: it has %" PRId64 " elements, and the limit is %d",
                   sumac_count_elements(out), SUMAC_MAX_BINS);
  if (status)
    return status;
  job->has_one_initial = !is_many && !sumac_is_absent(initial);
  /* Only a reduced space stays in logical order, and has an index. */
  struct sumac_plan plan;
  sumac_make_plan(
      &(struct sumac_shape){out->rank,
                            out->extents,
                            (1U << out->rank) - 1,
                            {[SUMAC_OUT] = out->strides, [SUMAC_INITIAL] = initial_strides},
                            .uses_index = true},
      &plan);
  job->task.plan.kept = plan.reduced;
  return SUMAC_OK;
}

static sumac_status check_indices(const struct draft *draft) {
  const sumac_view *indices = draft->call->indices, *x = draft->shape, *out = draft->call->out;
  if (!sumac_is_integer(indices->type))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "indices: their type is %s, not an integer",
                      sumac_type_name(indices->type));
  /* An index's distance from the first is taken modulo 2^64. */
  const int64_t first = draft->call->options->first_bin;
  if (first > INT64_MAX - SUMAC_MAX_BINS || (first < 0 && indices->type == SUMAC_U64))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "first_bin: %" PRId64 " is beyond what %s indices reach", first,
                      sumac_type_name(indices->type));
  sumac_view leading = *x;
  leading.rank = (int32_t)sumac_lesser(x->rank, indices->rank);
  const sumac_status status = sumac_check_like("indices", indices, &leading);
  if (status)
    return status;
  const int row_rank = x->rank - indices->rank;
  if (out->rank != 1 + row_rank ||
      memcmp(out->extents + 1, x->extents + indices->rank, (size_t)row_rank * sizeof(int64_t)) != 0)
    return sumac_fail(
        SUMAC_ERROR_ARGUMENT,
        "out: its shape must be the bins, and then the %d axes of x that indices lacks", row_rank);
  return SUMAC_OK;
}

/* As C compares them, but that two integers always compare by their values. */
static sumac_status choose_comparison(sumac_type x, sumac_type edges, sumac_type *as) {
  if (!sumac_is_float(x) && !sumac_is_integer(x))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "x: elements of type %s have no order",
                      sumac_type_name(x));
  if (!sumac_is_float(edges) && !sumac_is_integer(edges))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "edges: their type is %s, not a real number",
                      sumac_type_name(edges));
  const bool is_unsigned = x == SUMAC_U64 || edges == SUMAC_U64;
  const bool are_doubles = sumac_is_float(x) || sumac_is_float(edges) ||
                           (!is_unsigned && x != SUMAC_I64 && edges != SUMAC_I64);
  if (!are_doubles && is_unsigned && (sumac_is_signed(x) || sumac_is_signed(edges)))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "edges: no type holds both their %s and the %s of x",
                      sumac_type_name(edges), sumac_type_name(x));
  *as = are_doubles ? SUMAC_F64 : is_unsigned ? SUMAC_U64 : SUMAC_I64;
  return SUMAC_OK;
}

static sumac_status check_edges(const struct sumac_bin_call *call, struct sumac_binning *binning) {
  sumac_status status = sumac_check_vector("edges", call->edges);
  if (!status)
    status = sumac_check_vector("out", call->out);
  if (!status &&
      (call->edges->extents[0] < 2 || call->edges->extents[0] - 1 != call->out->extents[0]))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "edges and out: there are %" PRId64 " edges for %" PRId64
                      " bins, but there must be a bin at least, and one more edge than bins",
                      call->edges->extents[0], call->out->extents[0]);
  if (!status && !sumac_is_absent(call->x))
    status = sumac_check_like("weights", call->x, call->indices);
  return status ? status
                : choose_comparison(call->indices->type, call->edges->type, &binning->compared_as);
}

static sumac_status check_operator(struct draft *draft, struct sumac_bin_job *job) {
  const struct sumac_bin_call *call = draft->call;
  const bool has_input = !sumac_is_absent(call->x) || call->op != SUMAC_COUNT;
  sumac_view stand_in = *call->indices;
  stand_in.type = SUMAC_U8;
  draft->shape = has_input ? call->x : call->indices;
  const sumac_view *x = has_input ? call->x : &stand_in;
  sumac_status status = has_input ? sumac_check_view(call->edges ? "weights" : "x", x) : SUMAC_OK;
  if (!status)
    status = sumac_choose(call->op, x->type, call->options, &draft->choice);
  if (!status)
    status =
        sumac_make_recipe(&draft->choice, has_input, call->options->flags & SUMAC_SKIP_NAN, job);
  if (!status)
    status = sumac_check_inputs(&draft->choice, x, call->options, &draft->inputs);
  draft->inputs.views[0] = has_input ? draft->inputs.views[0] : &absent;
  draft->inputs.names[0] = call->edges ? "weights" : "x";
  return status;
}

static sumac_status place(struct draft *draft, struct sumac_bin_job *job) {
  const struct sumac_bin_call *call = draft->call;
  const sumac_options *options = call->options;
  struct sumac_port *ports = job->whole.task.ports;
  const sumac_view pointer =
      sumac_first_pointer(draft->choice.kernels, options->arguments, draft->shape);
  const struct sumac_inputs *inputs = &draft->inputs;
  const struct sumac_operand x = {inputs->names[0], inputs->views[0], SUMAC_READ, &ports[SUMAC_X]};
  const struct sumac_operand indices = {call->edges ? "x" : "indices", call->indices, SUMAC_READ,
                                        &ports[SUMAC_BIN_INDICES]};
  const struct sumac_operand operands[] = {
      {"arguments", &pointer, SUMAC_ADDRESS, &draft->first_pointer},
      call->edges ? indices : x,
      call->edges ? x : indices,
      {inputs->names[1], inputs->views[1], SUMAC_READ, &ports[SUMAC_Y]},
      {inputs->names[2], inputs->views[2], SUMAC_READ, &ports[SUMAC_Z]},
      {"mask", &options->mask, SUMAC_READ, &ports[SUMAC_MASK]},
      {"out", call->out, SUMAC_WRITTEN | SUMAC_UPDATED, &ports[SUMAC_OUT]},
      {"edges", call->edges ? call->edges : &absent, SUMAC_READ, &job->edges},
      {"initial", &options->initial, job->whole.has_one_initial ? SUMAC_ADDRESS : SUMAC_UPDATED,
       &ports[SUMAC_INITIAL]}};
  const sumac_status status =
      sumac_place(call->q, operands, sizeof operands / sizeof *operands, &job->whole.site);
  return status ? status : sumac_check_executor(&draft->choice, job->whole.site);
}

SUMAC_OWN_FRAME static void plan_elements(const struct draft *draft, struct sumac_task *task) {
  const struct sumac_bin_call *call = draft->call;
  const sumac_view *x = draft->shape;
  int64_t index_strides[SUMAC_MAX_RANK] = {0}, columns[SUMAC_MAX_RANK] = {0};
  memcpy(index_strides, call->indices->strides, (size_t)call->indices->rank * sizeof(int64_t));
  for (int64_t axis = x->rank - 1, step = 1; axis >= call->indices->rank;
       step *= x->extents[axis--])
    columns[axis] = step;
  struct sumac_shape shape = {x->rank, x->extents, (1U << x->rank) - 1, .commutes = true,
                              .uses_index = true};
  sumac_shape_inputs(&draft->choice, &draft->inputs, call->options, &shape);
  if (!shape.strides[SUMAC_X])
    shape.strides[SUMAC_X] = index_strides;
  const bool is_empty = sumac_count_elements(x) == 0;
  shape.strides[SUMAC_BIN_INDICES] = is_empty ? NULL : index_strides;
  shape.strides[SUMAC_BIN_COLUMN] = columns;
  struct sumac_plan plan;
  sumac_make_plan(&shape, &plan);
  task->plan.reduced = plan.reduced;
  task->plan.origin = plan.origin;
  sumac_set_origin(&draft->choice, call->options, &task->plan.origin);
  task->plan.origin.at[SUMAC_INDEX] *= task->bin.binning.width;
}

static sumac_status size_cells(const struct draft *draft, struct sumac_binning *binning) {
  const struct sumac_bin_call *call = draft->call;
  const int64_t bins = call->out->extents[0];
  int64_t width = 1;
  for (int axis = 1; axis < call->out->rank; axis++)
    width *= call->out->extents[axis];
  if (width > SUMAC_MAX_BINS ||
      call->options->first_index > INT64_MAX / 4 / sumac_greater(width, 1))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s",
                      width > SUMAC_MAX_BINS ? "x: its rows are too long"
                                             : "first_index: the last index overflows");
  binning->bins = width ? (int32_t)bins : 0;
  binning->width = width ? (int32_t)width : 1;
  binning->first_bin = call->options->first_bin;
  binning->index_type = call->indices->type;
  binning->has_narrow_indices = sumac_size_of(binning->index_type) == 4 &&
                                binning->first_bin >= 0 &&
                                binning->first_bin + binning->bins <= (int64_t)INT32_MAX + 1;
  binning->compares_integers =
      call->edges && sumac_is_integer(call->edges->type) && sumac_is_integer(binning->index_type);
  binning->round = SUMAC_EVERY_ROUND;
  /* The top limb must hold the sum of the top digits: up to four for an element, with a carry. */
  const int64_t elements = call->ranks ? call->ranks->elements : sumac_count_elements(draft->shape);
  const int headroom =
      __builtin_clzll((uint64_t)elements | 1) - (binning->recipe.parts > 1 ? 4 : 2);
  binning->top_window_bits =
      SUMAC_LOWER_WINDOW_BITS + (int32_t)sumac_greater(sumac_lesser(headroom, 32), 0);
  return SUMAC_OK;
}

sumac_status sumac_prepare_bins(const struct sumac_bin_call *call, struct sumac_bin_job *job) {
  struct draft draft = {.call = call};
  struct sumac_task *task = &job->whole.task;
  sumac_begin_job(&job->whole, SUMAC_BIN);
  /* A device keeps recent constants, and compares their bytes. */
  memset(&task->bin, 0, sizeof task->bin);
  sumac_status status = sumac_check_view(call->edges ? "x" : "indices", call->indices);
  if (!status)
    status = check_operator(&draft, job);
  if (!status)
    status = sumac_check_view("out", call->out);
  if (!status)
    status = call->edges ? check_edges(call, &task->bin.binning) : check_indices(&draft);
  if (!status)
    status = sumac_plan_cells(call->out, &call->options->initial, &job->whole);
  if (!status)
    status = sumac_describe_results(&draft.choice, call->out->type, call->options, job);
  if (!status)
    status = size_cells(&draft, &task->bin.binning);
  if (!status)
    status = place(&draft, job);
  if (status)
    return status;
  plan_elements(&draft, task);
  job->edge_step = call->edges ? sumac_step_of(call->edges) : 0;
  job->ranks = call->ranks;
  job->has_expression = call->op->expression_rank > 0;
  if (job->has_expression) {
    sumac_bind(&draft.choice, call->options, SUMAC_NO_TYPE, &job->whole.bound);
    status = sumac_place_pointers(call->q, call->x, &draft.first_pointer, &job->whole);
  }
  if (!status && !sumac_only_checks(call->options))
    sumac_log_call(call->edges ? "histogram" : "reduce by index", call->op->name, draft.shape,
                   &job->whole.site);
  return status;
}
