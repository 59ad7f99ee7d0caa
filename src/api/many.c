/* sumac_reduce_many() and sumac_dot_many(): which terms share a pass, and which go alone. */
#include "src/check/bind.h"
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/core/planner.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct term {
  const sumac_op *op;
  const sumac_view *x, *y, *weights;
  const sumac_options *options; /* may be NULL */
};

struct request {
  const char *name;
  sumac_queue *q;
  /* Either the terms, or x and the ys. */
  const sumac_term *terms;
  const sumac_view *x, *ys;
  int count;
  const sumac_view *out;
  int64_t out_step;
  const sumac_options *options;

  int device; /* that the terms so far involve, or SUMAC_HOST */
  /* Every job is made, and so checked, before the first is submitted. */
  struct sumac_job *jobs;
  int job_count;
};

/* A pass that is taking on terms. */
struct group {
  struct sumac_pass pass;
  const sumac_view *views[SUMAC_PASS_OPERANDS];
};

static struct term term_at(const struct request *request, int i) {
  static const sumac_view absent;
  if (!request->terms)
    return (struct term){SUMAC_DOT, request->x, &request->ys[i], &absent, NULL};
  const sumac_term *term = &request->terms[i];
  return (struct term){term->op, &term->x, &term->y, &term->weights, term->options};
}

static sumac_status blame(const struct request *request, int i, sumac_status status) {
  return sumac_blame_item(status, request->terms ? "terms" : "ys", i);
}

/* The kernels of a term that can share a pass, and their inputs; NULL for any other term. */
static const sumac_op *shared_kernels(struct term term, sumac_type out, const sumac_view **inputs) {
  const sumac_type type = term.x->type;
  const bool has_y = !sumac_is_absent(term.y);
  const bool weighted = !sumac_is_absent(term.weights);
  if ((type != SUMAC_F32 && type != SUMAC_F64) || (out != SUMAC_F32 && out != SUMAC_F64) ||
      (has_y && term.y->type != type) || (weighted && term.weights->type != type))
    return NULL;
  if (!term.op || term.op->version != SUMAC_DESCRIPTOR_VERSION || !sumac_is_handle(term.op))
    return NULL;
  /* No operator that shares has a use for these. Alone, it says so. */
  const sumac_options *own = term.options;
  if (own && (own->arguments || own->ddof || own->origin[0] || own->origin[1] || own->origin[2]))
    return NULL;
  const struct sumac_row *row = sumac_row_of(sumac_builtin_for_type(term.op->builtin, type));
  struct sumac_choice choice;
  if (!row->shares_passes || has_y != (row->inputs > 1) ||
      !sumac_begin_choice(term.op, type, weighted, &choice))
    return NULL;
  const sumac_view *const views[] = {
      [SUMAC_FROM_X] = term.x, [SUMAC_FROM_Y] = term.y, [SUMAC_FROM_WEIGHTS] = term.weights};
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    inputs[input] = views[choice.sources[input]];
  return sumac_builtin_kernels(choice.builtin, type);
}

static bool is_same(const sumac_view *a, const sumac_view *b) {
  return a->data == b->data && a->memory == b->memory && a->device == b->device &&
         memcmp(a->strides, b->strides, (size_t)a->rank * sizeof *a->strides) == 0;
}

static struct sumac_pass_term describe_term(const sumac_op *kernels, int slot) {
  const struct sumac_row *row = sumac_row_of(kernels->builtin);
  return (struct sumac_pass_term){
      .kernels = kernels,
      .opposite = sumac_builtin_kernels(row->opposite, kernels->input_type),
      .factors = (uint8_t)sumac_factors(row),
      .absolute = row->term == SUMAC_TERM_MODULUS,
      .combine = row->combine == SUMAC_COMBINE_ADD     ? SUMAC_PASS_ADD
                 : row->combine == SUMAC_COMBINE_LEAST ? SUMAC_PASS_LEAST
                                                       : SUMAC_PASS_GREATEST,
      .slot = slot};
}

/* False, with the group as it was, if the term does not fit. */
static bool join(struct group *group, int slot, const sumac_op *kernels,
                 const sumac_view *const *inputs) {
  struct sumac_pass *pass = &group->pass;
  struct sumac_pass_term term = describe_term(kernels, slot);
  int count = pass->operand_count;
  if (pass->term_count == SUMAC_PASS_TERMS)
    return false;
  for (int input = 0; input < kernels->inputs && input < SUMAC_MAX_INPUTS; input++) {
    int i = 0;
    while (i < count && !is_same(group->views[i], inputs[input]))
      i++;
    if (i + (pass->mask_type != SUMAC_NO_TYPE) == SUMAC_PASS_OPERANDS)
      return false;
    if (i == count)
      group->views[count++] = inputs[input];
    term.inputs[input] = (uint8_t)i;
  }
  pass->operand_count = count;
  if (term.factors > kernels->inputs)
    term.inputs[1] = term.inputs[0];
  pass->terms[pass->term_count++] = term;
  return true;
}

/* Refuses a second device. */
static sumac_status involve(struct request *request, const char *name, int device) {
  if (device == SUMAC_HOST)
    return SUMAC_OK;
  if (request->device != SUMAC_HOST && request->device != device)
    return sumac_fail(SUMAC_ERROR_PLACEMENT, "%s: there are operands on devices %d and %d", name,
                      request->device, device);
  request->device = device;
  return SUMAC_OK;
}

static sumac_status prepare_alone(struct request *request, int i) {
  const struct term term = term_at(request, i);
  sumac_view out = *request->out;
  out.rank = 0;
  sumac_options options = term.options ? *term.options : (sumac_options){0};
  options.size = sizeof options;
  options.flags = request->options->flags;
  options.y = *term.y;
  options.weights = *term.weights;
  options.mask = request->options->mask;
  const struct sumac_call call = {NULL,
                                  request->q,
                                  term.op,
                                  term.x,
                                  &out,
                                  .whole_out = request->out,
                                  .options = &options,
                                  .shape = SUMAC_SHAPE_AXES};
  struct sumac_job *job = &request->jobs[request->job_count++];
  const sumac_status status = blame(request, i, sumac_prepare(&call, job));
  if (status)
    return status;
  job->task.plan.origin.at[SUMAC_OUT] += i * request->out_step;
  return involve(request, "terms", job->site.device);
}

/* Axes go in the order of how far all the operands together move along them. */
static void plan_pass(const sumac_view *const *views, int count, struct sumac_job *job) {
  const int64_t *strides[SUMAC_PASS_OPERANDS];
  int64_t reach[SUMAC_MAX_RANK] = {0};
  int sources[SUMAC_MAX_RANK] = {0};
  const bool has_steps = sumac_count_elements(views[0]) > 1;
  for (int i = 0; i < count; i++) {
    strides[i] = views[i]->strides;
    for (int axis = 0; has_steps && axis < views[i]->rank; axis++)
      reach[axis] += views[i]->extents[axis] > 1 ? labs(strides[i][axis]) : 0;
  }
  sumac_make_plan(&(struct sumac_shape){.rank = views[0]->rank,
                                        .extents = views[0]->extents,
                                        .reduced = ~0U,
                                        .strides = {reach},
                                        .commutes = true,
                                        .further = strides,
                                        .further_count = count,
                                        .sources = sources},
                  &job->task.plan);
  for (int axis = 0; axis < job->task.plan.reduced.rank; axis++)
    for (int i = 0; i < count; i++)
      job->pass.steps[axis][i] = has_steps ? strides[i][sources[axis]] : 0;
}

/* Makes a job of the group's terms, or one of each if an operand has to be staged, and empties it.
 */
static sumac_status prepare_group(struct request *request, struct group *group) {
  struct sumac_pass *pass = &group->pass;
  struct sumac_job *job = &request->jobs[request->job_count];
  struct sumac_operand operands[SUMAC_PASS_OPERANDS + 1];
  struct sumac_port ports[SUMAC_PASS_OPERANDS];
  int count = 0;
  for (; count < pass->operand_count; count++) {
    const sumac_view *view = group->views[count];
    operands[count] = (struct sumac_operand){request->terms       ? "terms"
                                             : view == request->x ? "x"
                                                                  : "ys",
                                             view, SUMAC_READ, &ports[count]};
  }
  if (pass->mask_type != SUMAC_NO_TYPE) {
    group->views[count] = &request->options->mask;
    operands[count] =
        (struct sumac_operand){"mask", group->views[count], SUMAC_READ, &ports[count]};
    count++;
  }
  sumac_begin_job(job, SUMAC_PASS);
  operands[count] =
      (struct sumac_operand){"out", request->out, SUMAC_WRITTEN, &job->task.ports[SUMAC_OUT]};
  sumac_status status = sumac_place(request->q, operands, count + 1, &job->site);
  if (!status)
    status = involve(request, operands[0].name, job->site.device);
  bool at_hand = !status;
  for (int i = 0; at_hand && i < count; i++) {
    pass->operands[i] = ports[i].data;
    at_hand = ports[i].device == job->site.executor;
  }
  if (at_hand) {
    memcpy(&job->pass, pass, offsetof(struct sumac_pass, steps));
    job->task.ports[SUMAC_OUT].slot_step = request->out_step;
    plan_pass(group->views, count, job);
    request->job_count++;
  }
  for (int i = 0; !at_hand && i < pass->term_count && !status; i++)
    status = prepare_alone(request, pass->terms[i].slot);
  pass->term_count = pass->operand_count = 0;
  return status;
}

/* A pass waits to see whether an end that skipped NaNs had any element, and a stream may not. */
static bool needs_second_look(const struct request *request, const sumac_op *kernels) {
  return sumac_options_of(request->q)->non_blocking && request->options->flags & SUMAC_SKIP_NAN &&
         sumac_row_of(kernels->builtin)->opposite;
}

SUMAC_OWN_FRAME static sumac_status prepare_all(struct request *request) {
  struct group groups[2]; /* of f32, and of f64 */
  for (int g = 0; g < 2; g++) {
    struct sumac_pass *pass = &groups[g].pass;
    pass->type = SUMAC_F32 + g;
    pass->mask_type = request->options->mask.type;
    pass->skip_nan = request->options->flags & SUMAC_SKIP_NAN;
    pass->in_double = request->out->type == SUMAC_F64;
    pass->term_count = pass->operand_count = 0;
  }
  sumac_status status = SUMAC_OK;
  for (int i = 0; i < request->count && !status; i++) {
    const sumac_view *inputs[SUMAC_MAX_INPUTS];
    const sumac_op *kernels = shared_kernels(term_at(request, i), request->out->type, inputs);
    if (!kernels || needs_second_look(request, kernels)) {
      status = prepare_alone(request, i);
      continue;
    }
    struct group *group = &groups[kernels->input_type == SUMAC_F64];
    while (!status && !join(group, i, kernels, inputs))
      status = prepare_group(request, group);
  }
  for (int g = 0; g < 2 && !status; g++)
    if (groups[g].pass.term_count > 0)
      status = prepare_group(request, &groups[g]);
  return status;
}

static sumac_status submit_all(const struct request *request) {
  for (int i = 0; i < request->job_count; i++) {
    struct sumac_job *job = &request->jobs[i];
    sumac_log_call(request->name, job->task.kind == SUMAC_PASS ? NULL : job->bound.op.name,
                   term_at(request, 0).x, &job->site);
    const sumac_status status = sumac_submit_job(request->q, job);
    /* Once some outputs are written, a failure is no longer a refusal. */
    if (status)
      return i > 0 ? SUMAC_ERROR_FAULT : status;
  }
  return SUMAC_OK;
}

/* The jobs are too large for the stack. One list is kept, so that a repeated call allocates
 * nothing; its pages cost nothing until they are used. */
static sumac_status prepare_and_submit(struct request *request) {
  static struct sumac_job *_Atomic spare;
  request->jobs = atomic_exchange(&spare, NULL);
  if (!request->jobs)
    request->jobs = malloc(SUMAC_MAX_TERMS * sizeof *request->jobs);
  if (!request->jobs)
    return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of host memory");
  request->device = SUMAC_HOST;
  sumac_status status = prepare_all(request);
  if (!status)
    status = submit_all(request);
  free(atomic_exchange(&spare, request->jobs));
  return status;
}

static sumac_status check_term(struct term term, const sumac_view *first) {
  sumac_status status = sumac_read_options(&term.options, SUMAC_TAKES_TERM);
  if (!status)
    status = sumac_check_like("x", term.x, first);
  if (!status && !sumac_is_absent(term.y))
    status = sumac_check_like("y", term.y, first);
  if (!status && !sumac_is_absent(term.weights))
    status = sumac_check_like("weights", term.weights, first);
  return status;
}

static sumac_status run_request(struct request *request) {
  const int count = request->count;
  sumac_status status =
      sumac_read_options(&request->options, SUMAC_TAKES_MASK | SUMAC_TAKES_SKIP_NAN);
  if (status)
    return status;
  if (count < 0 || count > SUMAC_MAX_TERMS)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "count: %d is not between 0 and %d", count,
                      SUMAC_MAX_TERMS);
  status = sumac_check_view("out", request->out);
  if (status)
    return status;
  if (sumac_count_elements(request->out) != count)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "out: its shape has %" PRId64 " elements, but count is %d",
                      sumac_count_elements(request->out), count);
  const sumac_view terms = {.rank = 1, .extents = {count}};
  status = sumac_match_output("out", request->out, &terms, 0, &request->out_step);
  if (status || count == 0)
    return status;
  const sumac_view *first = term_at(request, 0).x;
  for (int i = 0; i < count && !status; i++)
    status = blame(request, i, check_term(term_at(request, i), first));
  if (!status)
    status = sumac_check_flags("mask", &request->options->mask, first);
  return status ? status : prepare_and_submit(request);
}

sumac_status sumac_reduce_many(sumac_queue *q, const sumac_term *terms, int count, sumac_view out,
                               const sumac_options *options) {
  if (!terms && count > 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "terms: null pointer");
  return run_request(
      &(struct request){"reduce many", q, terms, .count = count, .out = &out, .options = options});
}

sumac_status sumac_dot_many(sumac_queue *q, sumac_view x, const sumac_view *ys, int count,
                            sumac_view out, const sumac_options *options) {
  if (!ys && count > 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "ys: null pointer");
  const sumac_status status = sumac_check_view("x", &x);
  if (status)
    return status;
  return run_request(
      &(struct request){"dot many", q, NULL, &x, ys, count, &out, .options = options});
}
