/* Selection and partition, by a mask or by a predicate. */
#include "src/run/select.h"
#include "src/check/call.h"
#include "src/check/inputs.h"
#include "src/check/pointers.h"
#include "src/core/error.h"
#include <string.h>

/* A call as the caller made it. What it lacks is NULL. */
struct call {
  const char *name;
  sumac_queue *q;
  const sumac_view *x; /* it has the shape, and elements unless the call `gives_indices` */
  const sumac_view *mask;
  const sumac_predicate *predicate;
  const sumac_options *options;
  const sumac_view *out, *rest;
  int64_t *count;
  bool gives_indices;
};

static const sumac_view absent;

static sumac_status check_mask(const struct call *call) {
  const sumac_status status = sumac_check_view("mask", call->mask);
  return status ? status : sumac_check_flags("mask", call->mask, call->x);
}

static sumac_status check_predicate(struct call *call) {
  if (!call->predicate)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "predicate: null pointer");
  const sumac_op *expression = &call->predicate->expression;
  if (expression->version != SUMAC_DESCRIPTOR_VERSION)
    return sumac_fail(SUMAC_ERROR_VERSION,
                      "predicate: it was compiled with another release's headers; recompile it");
  const sumac_status status =
      sumac_read_options(&call->options, SUMAC_TAKES_TERM | SUMAC_TAKES_FIRST_INDEX);
  if (status)
    return status;
  if (call->options->first_index && !call->gives_indices)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "first_index: this call has no use for the option");
  if (call->gives_indices && call->x->type != SUMAC_INDICES)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "x: its type is %s; give sumac_indices()",
                      sumac_type_name(call->x->type));
  if (call->x->rank != expression->expression_rank)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "x: its rank is %d, but %s has rank %d", call->x->rank,
                      expression->name, expression->expression_rank);
  return sumac_check_operator_options(expression, call->options);
}

static sumac_status check_values(const char *name, const sumac_view *out, const sumac_view *x) {
  const sumac_status status = sumac_check_vector(name, out);
  if (status)
    return status;
  if (x->type == SUMAC_INDICES)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "x: it has no elements to copy; use sumac_select_indices()");
  if (out->type != x->type)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its type is %s (%zu bytes), and x's %s (%zu)",
                      name, sumac_type_name(out->type), sumac_type_size(out->type),
                      sumac_type_name(x->type), sumac_type_size(x->type));
  return SUMAC_OK;
}

static int64_t first_index_of(const struct call *call) {
  return call->options ? call->options->first_index : 0;
}

static sumac_status check_indices(const struct call *call) {
  const sumac_type type = call->out->type;
  const sumac_status status = sumac_check_vector("out", call->out);
  if (status)
    return status;
  if (!sumac_is_integer(type) || sumac_integer_bytes(type) < 4)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its type is %s, not a 32- or 64-bit integer",
                      sumac_type_name(type));
  const int64_t last = first_index_of(call) + sumac_greater(sumac_count_elements(call->x) - 1, 0);
  if (sumac_saturate((uint64_t)last, false, type) != (uint64_t)last)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its type, %s, cannot hold indices up to %" PRId64,
                      sumac_type_name(type), last);
  return SUMAC_OK;
}

static sumac_status check(struct call *call) {
  sumac_status status = call->x == call->mask ? SUMAC_OK : sumac_check_view("x", call->x);
  if (!status)
    status = call->mask ? check_mask(call) : check_predicate(call);
  if (!status && !call->count)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "count: null pointer");
  if (!status)
    status = call->gives_indices ? check_indices(call) : check_values("out", call->out, call->x);
  return status || !call->rest ? status : check_values("rest", call->rest, call->x);
}

static sumac_status bind_predicate(const struct call *call, const struct sumac_port *first_pointer,
                                   struct sumac_job *job) {
  const sumac_op *expression = &call->predicate->expression;
  job->task.selection.kernels = call->predicate->kernels;
  job->bound.op = *expression;
  job->bound.arguments_size = expression->arguments_size;
  memcpy(job->bound.arguments, call->options->arguments, (size_t)expression->arguments_size);
  const sumac_status status = sumac_check_executor(
      &(struct sumac_choice){.op = expression, .kernels = expression}, job->site);
  return status ? status : sumac_place_pointers(call->q, call->x, first_pointer, job);
}

static sumac_status place(const struct call *call, struct sumac_job *job) {
  struct sumac_task *task = &job->task;
  struct sumac_port *out = &task->ports[call->gives_indices ? SUMAC_POSITIONS : SUMAC_OUT];
  struct sumac_port *rest = &task->ports[SUMAC_REST];
  struct sumac_port *count = &task->selection.count;
  struct sumac_port first_pointer;
  const sumac_view pointer = call->mask ? absent
                                        : sumac_first_pointer(&call->predicate->expression,
                                                              call->options->arguments, call->x);
  const sumac_view counted = sumac_result_at(call->count, SUMAC_I64);
  const struct sumac_operand operands[] = {
      {"arguments", &pointer, SUMAC_ADDRESS, &first_pointer},
      {"x", call->gives_indices ? &absent : call->x, SUMAC_READ, &task->ports[SUMAC_X]},
      {"mask", call->mask ? call->mask : &absent, SUMAC_READ, &task->ports[SUMAC_MASK]},
      {"out", call->out, SUMAC_WRITTEN, out},
      {"rest", call->rest ? call->rest : &absent, SUMAC_WRITTEN, rest},
      {"count", &counted, SUMAC_WRITTEN, count}};
  const sumac_status status =
      sumac_place(call->q, operands, sizeof operands / sizeof *operands, &job->site);
  if (status)
    return status;
  out->slot_step = sumac_step_of(call->out);
  rest->slot_step = call->rest ? sumac_step_of(call->rest) : 1;
  const int executor = job->site.executor;
  if (count->device == executor && out->device == executor && rest->device == executor)
    task->tally.after = count->data;
  return call->mask ? SUMAC_OK : bind_predicate(call, &first_pointer, job);
}

static void make_plan(const struct call *call, struct sumac_plan *plan) {
  static const int64_t unit_steps[] = {0, 0, 1, 0, 0};
  const int rank = call->x->rank;
  const int coordinates = call->mask ? 0 : rank;
  struct sumac_shape shape = {.rank = rank,
                              .extents = call->x->extents,
                              .reduced = (1U << rank) - 1,
                              .strides = {[SUMAC_X] = call->gives_indices ? NULL : call->x->strides,
                                          [SUMAC_MASK] = call->mask ? call->mask->strides : NULL}};
  for (int i = 0; i < coordinates; i++)
    shape.strides[sumac_coordinate_port(i)] = unit_steps + 3 - rank + i;
  sumac_make_plan(&shape, plan);
  plan->origin.at[SUMAC_INDEX] = first_index_of(call);
  for (int i = 0; i < coordinates; i++)
    plan->origin.at[sumac_coordinate_port(i)] = call->options->origin[rank - 1 - i];
}

static sumac_status submit(struct call *call) {
  sumac_status status = check(call);
  if (status)
    return status;
  struct sumac_job job;
  struct sumac_task *task = &job.task;
  sumac_begin_job(&job, SUMAC_SELECT);
  task->tally.limit = call->out->extents[0];
  task->selection =
      (struct sumac_selection){.rest_limit = call->rest ? call->rest->extents[0] : INT64_MAX};
  task->slots = sumac_greater(task->tally.limit, call->rest ? call->rest->extents[0] : 0);
  status = place(call, &job);
  if (status)
    return status;
  sumac_log_call(call->name, call->mask ? NULL : job.bound.op.name, call->x, &job.site);
  make_plan(call, &task->plan);
  return call->mask ? sumac_submit_job(call->q, &job)
                    : sumac_submit(call->q, &(struct sumac_work){sumac_run_predicate_job, &job,
                                                                 sizeof job, .site = job.site});
}

sumac_status sumac_select(sumac_queue *q, sumac_view x, sumac_view mask, sumac_view out,
                          int64_t *count) {
  return submit(&(struct call){"select", q, &x, &mask, .out = &out, .count = count});
}

sumac_status sumac_select_indices(sumac_queue *q, sumac_view mask, sumac_view out, int64_t *count) {
  return submit(&(struct call){"select indices", q, &mask, &mask, .out = &out, .count = count,
                               .gives_indices = true});
}

sumac_status sumac_partition(sumac_queue *q, sumac_view x, sumac_view mask, sumac_view out,
                             sumac_view rest, int64_t *count) {
  return submit(
      &(struct call){"partition", q, &x, &mask, .out = &out, .rest = &rest, .count = count});
}

sumac_status sumac_select_if(sumac_queue *q, sumac_view x, const sumac_predicate *predicate,
                             sumac_view out, int64_t *count, const sumac_options *options) {
  return submit(&(struct call){"select", q, &x, NULL, predicate, options, &out, .count = count});
}

sumac_status sumac_select_indices_if(sumac_queue *q, sumac_view x, const sumac_predicate *predicate,
                                     sumac_view out, int64_t *count, const sumac_options *options) {
  return submit(&(struct call){"select indices", q, &x, NULL, predicate, options, &out,
                               .count = count, .gives_indices = true});
}

sumac_status sumac_partition_if(sumac_queue *q, sumac_view x, const sumac_predicate *predicate,
                                sumac_view out, sumac_view rest, int64_t *count,
                                const sumac_options *options) {
  return submit(
      &(struct call){"partition", q, &x, NULL, predicate, options, &out, &rest, .count = count});
}
