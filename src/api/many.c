/* sumac_reduce_many() and sumac_dot_many(): which terms share a pass, and which go alone. */
#include "src/api/many.h"

#include "src/check/bind.h"
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/ops/builtins.h"
#include "src/run/select.h"
#include "src/run/stage.h"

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

  int device;    /* that the terms so far involve, or SUMAC_HOST */
  bool checking; /* submit nothing */
  bool started;  /* something has been submitted */
};

struct pass_job {
  struct sumac_site site;
  struct sumac_sink out;
  uint8_t slots[SUMAC_PASS_TERMS]; /* each term's place in `out` */
  struct sumac_pass pass;
};
_Static_assert(SUMAC_MAX_TERMS <= UINT8_MAX + 1, "a slot must fit its byte");

/* A pass that is taking on terms. */
struct group {
  struct pass_job job;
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
  if (!term.op || term.op->version != SUMAC_DESCRIPTOR_VERSION ||
      term.op->input_type != SUMAC_NO_TYPE)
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

/* False, with the group as it was, if the term does not fit. */
static bool join(struct group *group, int slot, const sumac_op *kernels,
                 const sumac_view *const *inputs) {
  struct sumac_pass *pass = &group->job.pass;
  struct sumac_pass_term term = {.kernels = kernels};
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
  group->job.slots[pass->term_count] = (uint8_t)slot;
  pass->terms[pass->term_count++] = term;
  return true;
}

static sumac_status deliver(const struct pass_job *job, struct sumac_workspace *workspace,
                            double *results) {
  const int count = job->pass.term_count;
  const struct sumac_array out = job->out.array;
  if (out.device == SUMAC_HOST) {
    for (int i = 0; i < count; i++)
      sumac_convert_number(sumac_element_at(out, job->slots[i] * job->out.step), out.type,
                           &results[i], SUMAC_F64, SUMAC_NO_TYPE);
    return SUMAC_OK;
  }
  struct sumac_stage stage = {workspace, {SUMAC_HOST, out.device, NULL}, 0};
  void *room = NULL;
  sumac_status status =
      sumac_stage_room(&stage, out.device, (size_t)count * sizeof *results, &room);
  if (!status)
    memcpy(room, results, (size_t)count * sizeof *results);
  for (int first = 0, end = 1; first < count && !status; first = end++) {
    while (end < count && job->slots[end] == job->slots[end - 1] + 1)
      end++;
    const struct sumac_array from = {(double *)room + first, SUMAC_F64, out.device};
    status = sumac_send_to_sink(workspace, job->out, job->slots[first], from, end - first);
  }
  return status;
}

static sumac_status run_pass(void *data, struct sumac_workspace *workspace) {
  const struct pass_job *job = data;
  double results[SUMAC_PASS_TERMS];
  const sumac_status status = sumac_run_pass(workspace, job->site.executor, &job->pass, results);
  return status ? status : deliver(job, workspace, results);
}

/* Once some outputs are written, a failure is no longer a refusal. */
static sumac_status submit(struct request *request, sumac_job_function *run, void *job,
                           size_t size) {
  const sumac_status status = sumac_submit(request->q, run, job, size);
  const bool started = request->started;
  request->started = true;
  return status && started ? SUMAC_ERROR_FAULT : status;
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

/* Places some inputs with the mask and the whole of `out`, whose arrays follow theirs. */
static sumac_status place(struct request *request, const sumac_view *const *views, int count,
                          struct sumac_array *arrays, struct sumac_site *site) {
  struct sumac_operand operands[SUMAC_PASS_OPERANDS + 2];
  for (int i = 0; i < count; i++)
    operands[i] = (struct sumac_operand){request->terms           ? "terms"
                                         : views[i] == request->x ? "x"
                                                                  : "ys",
                                         views[i], SUMAC_READ, &arrays[i]};
  operands[count] =
      (struct sumac_operand){"mask", &request->options->mask, SUMAC_READ, &arrays[count]};
  operands[count + 1] =
      (struct sumac_operand){"out", request->out, SUMAC_WRITTEN, &arrays[count + 1]};
  const sumac_status status = sumac_place(request->q, operands, count + 2, site);
  return status ? status : involve(request, operands[0].name, site->device);
}

static sumac_status reduce_alone(struct request *request, int i) {
  const struct term term = term_at(request, i);
  sumac_view out = *request->out;
  out.data = (char *)out.data + i * request->out_step * (int64_t)sumac_type_size(out.type);
  out.rank = 0;
  sumac_options options = term.options ? *term.options : (sumac_options){0};
  options.size = sizeof options;
  options.flags = request->options->flags;
  options.y = *term.y;
  options.weights = *term.weights;
  options.mask = request->options->mask;
  const struct sumac_call call = {.name = request->checking ? NULL : request->name,
                                  .q = request->q,
                                  .op = term.op,
                                  .x = term.x,
                                  .out = &out,
                                  .options = &options,
                                  .shape = SUMAC_SHAPE_AXES};
  struct sumac_job job;
  sumac_status status = blame(request, i, sumac_prepare(&call, &job));
  if (status)
    return status;
  if (!request->checking)
    return submit(request, sumac_reduction_job, &job, sizeof job);
  /* An expression's arrays are in its arguments, which only the job has seen. */
  status = involve(request, "terms", job.site.device);
  const sumac_view *views[SUMAC_MAX_INPUTS] = {term.x, term.y, term.weights};
  struct sumac_array arrays[SUMAC_MAX_INPUTS + 2];
  return status ? status : place(request, views, SUMAC_MAX_INPUTS, arrays, &job.site);
}

/* Runs the group's terms, each alone if an operand has to be staged, and empties it. */
static sumac_status reduce_group(struct request *request, struct group *group) {
  struct pass_job *job = &group->job;
  struct sumac_pass *pass = &job->pass;
  struct sumac_array arrays[SUMAC_PASS_OPERANDS + 2];
  sumac_status status = place(request, group->views, pass->operand_count, arrays, &job->site);
  if (status)
    return status;
  bool at_hand = true;
  for (int i = 0; i < pass->operand_count + (pass->mask_type != SUMAC_NO_TYPE); i++) {
    pass->operands[i] = arrays[i].data;
    at_hand &= arrays[i].device == job->site.executor;
  }
  if (!at_hand) {
    for (int i = 0; i < pass->term_count && !status; i++)
      status = reduce_alone(request, job->slots[i]);
  } else if (!request->checking || pass->term_count == request->count) {
    /* A group that has all the terms is now checked, and need not be made again. */
    job->out = (struct sumac_sink){arrays[pass->operand_count + 1], request->out_step};
    if (pass->mask_type != SUMAC_NO_TYPE)
      group->views[pass->operand_count] = &request->options->mask;
    sumac_plan_pass(pass, group->views);
    sumac_log_call(request->name, NULL, group->views[0], &job->site);
    status = submit(request, run_pass, job, sizeof *job);
  }
  pass->term_count = pass->operand_count = 0;
  return status;
}

static sumac_status reduce_shared(struct request *request, sumac_type type) {
  struct group group = {.job.pass = {.type = type,
                                     .mask_type = request->options->mask.type,
                                     .skip_nan = request->options->flags & SUMAC_SKIP_NAN,
                                     .in_double = request->out->type == SUMAC_F64,
                                     .count = sumac_count_elements(term_at(request, 0).x)}};
  for (int i = 0; i < request->count; i++) {
    const sumac_view *inputs[SUMAC_MAX_INPUTS];
    const sumac_op *kernels = shared_kernels(term_at(request, i), request->out->type, inputs);
    if (!kernels || kernels->input_type != type)
      continue;
    while (!join(&group, i, kernels, inputs)) {
      const sumac_status status = reduce_group(request, &group);
      if (status)
        return status;
    }
  }
  return group.job.pass.term_count ? reduce_group(request, &group) : SUMAC_OK;
}

static sumac_status reduce_all(struct request *request) {
  bool has_f32 = false;
  bool has_f64 = false;
  sumac_status status = SUMAC_OK;
  for (int i = 0; i < request->count && !status; i++) {
    const sumac_view *inputs[SUMAC_MAX_INPUTS];
    const sumac_op *kernels = shared_kernels(term_at(request, i), request->out->type, inputs);
    if (!kernels)
      status = reduce_alone(request, i);
    else
      *(kernels->input_type == SUMAC_F32 ? &has_f32 : &has_f64) = true;
  }
  if (!status && has_f32)
    status = reduce_shared(request, SUMAC_F32);
  if (!status && has_f64)
    status = reduce_shared(request, SUMAC_F64);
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
    status = sumac_check_mask(&request->options->mask, first);
  if (status)
    return status;

  request->device = SUMAC_HOST;
  request->checking = true;
  status = reduce_all(request);
  request->checking = false;
  return status || request->started ? status : reduce_all(request);
}

sumac_status sumac_reduce_many(sumac_queue *q, const sumac_term *terms, int count, sumac_view out,
                               const sumac_options *options) {
  if (!terms && count > 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "terms: null pointer");
  return run_request(&(struct request){.name = "reduce many",
                                       .q = q,
                                       .terms = terms,
                                       .count = count,
                                       .out = &out,
                                       .options = options});
}

sumac_status sumac_dot_many(sumac_queue *q, sumac_view x, const sumac_view *ys, int count,
                            sumac_view out, const sumac_options *options) {
  if (!ys && count > 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "ys: null pointer");
  const sumac_status status = sumac_check_view("x", &x);
  if (status)
    return status;
  return run_request(&(struct request){.name = "dot many",
                                       .q = q,
                                       .x = &x,
                                       .ys = ys,
                                       .count = count,
                                       .out = &out,
                                       .options = options});
}
