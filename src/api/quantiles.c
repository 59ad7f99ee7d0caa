/* sumac_quantiles(): from the arguments to a job for each batch of fractions. */
#include "src/run/quantiles.h"
#include "src/check/place.h"
#include "src/core/error.h"
#include "src/core/planner.h"
#include <string.h>
#include <sumac/detail/quantiles_across.h>

static sumac_status check_fractions(const double *fractions, int count) {
  if (count < 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "count: is %d, but must be at least 1", count);
  if (!fractions)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "fractions: null pointer");
  for (int i = 0; i < count; i++) {
    /* As bits, which no floating-point mode flushes or traps on. */
    const uint64_t bits = sumac_bits_of_double(fractions[i]);
    if (bits > sumac_bits_of_double(1) && bits != SUMAC_SIGN_BIT)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "fractions: number %d is not from 0 to 1", i);
  }
  return SUMAC_OK;
}

static sumac_status check_input(const sumac_view *x, const sumac_options *options, unsigned *axes) {
  if (options->flags & SUMAC_LOWER && options->flags & SUMAC_HIGHER)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "flags: both SUMAC_LOWER and SUMAC_HIGHER are set");
  sumac_status status = sumac_check_ordered("x", x);
  if (!status)
    status = sumac_read_axes(options, x->rank, axes);
  return status ? status : sumac_check_flags("mask", &options->mask, x);
}

static sumac_status check_output(const sumac_view *out, sumac_type input, uint32_t flags) {
  const sumac_status status = sumac_check_view("out", out);
  if (status || sumac_is_float(out->type) ||
      (out->type == input && flags & (SUMAC_LOWER | SUMAC_HIGHER)))
    return status;
  return sumac_fail(SUMAC_ERROR_ARGUMENT,
                    "out: its type is %s, but must be a real float or, with SUMAC_LOWER or "
                    "SUMAC_HIGHER, that of x",
                    sumac_type_name(out->type));
}

/* Gives the output's stride from fraction to fraction, and along each axis of x. */
static sumac_status match_output(const sumac_view *out, const sumac_view *x, unsigned axes,
                                 int count, int64_t *slot_step, int64_t *strides) {
  sumac_view first = *out;
  int axis = 0;
  while (axis < out->rank && out->extents[axis] == 1)
    axis++;
  if (count > 1 && (axis == out->rank || out->extents[axis] != count))
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "out: its shape must begin with the extent %d, for the fractions", count);
  if (count > 1)
    first.extents[axis] = 1;
  *slot_step = count > 1 ? out->strides[axis] : 0;
  return sumac_match_output("out", &first, x, axes, strides);
}

/* The ranks' parts may lie differently in memory, but must number their lines alike. So the kept
 * axes stay in their logical order, and apart. */
SUMAC_OWN_FRAME static void plan_for_ranks(struct sumac_shape shape, struct sumac_plan *plan) {
  static const int64_t ones[SUMAC_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
  int64_t line[SUMAC_MAX_RANK], lines[SUMAC_MAX_RANK];
  for (int axis = 0; axis < shape.rank; axis++) {
    line[axis] = shape.reduced >> axis & 1 ? shape.extents[axis] : 1;
    lines[axis] = shape.reduced >> axis & 1 ? 1 : shape.extents[axis];
  }
  shape.extents = line;
  sumac_make_plan(&shape, plan);
  if (plan->reduced.count == 0)
    shape.strides[SUMAC_X] = NULL;
  shape.extents = lines;
  shape.reduced = ~shape.reduced;
  shape.commutes = false;
  shape.further = (const int64_t *const[]){ones};
  shape.further_count = 1;
  struct sumac_plan turned;
  sumac_make_plan(&shape, &turned);
  plan->kept = turned.reduced;
}

static void describe_keys(struct sumac_question *question, sumac_type type) {
  question->type = type;
  question->size = (int32_t)sumac_size_of(type);
  question->bias = sumac_is_signed(type) ? SUMAC_SIGN_BIT : 0;
  question->last = UINT64_MAX;
  if (!sumac_is_float(type))
    return;
  const int exponent_bits = type == SUMAC_F16 ? 5 : type == SUMAC_F64 ? 11 : 8;
  const uint64_t infinity = sumac_leading_bits(1 + exponent_bits) ^ SUMAC_SIGN_BIT;
  question->negate = sumac_leading_bits(8 * question->size) ^ SUMAC_SIGN_BIT;
  question->bias = -((infinity | SUMAC_SIGN_BIT) ^ question->negate);
  question->last = infinity + question->bias;
}

static void describe_question(struct sumac_question *question, sumac_type type, sumac_type out_type,
                              uint32_t flags) {
  memset(question, 0, sizeof *question);
  describe_keys(question, type);
  question->out_type = out_type;
  question->out_size = (int32_t)sumac_size_of(out_type);
  question->between = flags & SUMAC_LOWER    ? SUMAC_TAKES_LOWER
                      : flags & SUMAC_HIGHER ? SUMAC_TAKES_HIGHER
                                             : SUMAC_INTERPOLATES;
  question->skips_nan = flags & SUMAC_SKIP_NAN;
}

static void sort_fractions(struct sumac_question *question, const double *fractions, int count) {
  question->count = count;
  for (int i = 0; i < count; i++) {
    const uint64_t bits = sumac_bits_of_double(fractions[i]) & ~SUMAC_SIGN_BIT;
    int at = i;
    for (; at > 0 && sumac_bits_of_double(question->fractions[at - 1]) > bits; at--) {
      question->fractions[at] = question->fractions[at - 1];
      question->slots[at] = question->slots[at - 1];
    }
    question->fractions[at] = sumac_double_of_bits(bits);
    question->slots[at] = (uint8_t)i;
  }
}

static sumac_status prepare(sumac_queue *q, const sumac_view *x, int count, const sumac_view *out,
                            const sumac_options *options, struct sumac_quantile_job *job) {
  unsigned axes = 0;
  int64_t slot_step = 0, out_strides[SUMAC_MAX_RANK] = {0};
  sumac_status status = check_input(x, options, &axes);
  if (!status)
    status = check_output(out, x->type, options->flags);
  if (!status)
    status = match_output(out, x, axes, count, &slot_step, out_strides);
  sumac_begin_task(&job->task, SUMAC_QUANTILES);
  struct sumac_port *ports = job->task.ports;
  const struct sumac_operand operands[] = {{"x", x, SUMAC_READ, &ports[SUMAC_X]},
                                           {"mask", &options->mask, SUMAC_READ, &ports[SUMAC_MASK]},
                                           {"out", out, SUMAC_WRITTEN, &ports[SUMAC_OUT]}};
  if (!status)
    status = sumac_place(q, operands, 3, &job->site);
  if (status || !ports[SUMAC_OUT].data)
    return status;
  ports[SUMAC_OUT].slot_step = slot_step;
  struct sumac_shape shape = {x->rank, x->extents, axes, .commutes = true};
  shape.strides[SUMAC_X] = x->strides;
  shape.strides[SUMAC_MASK] = ports[SUMAC_MASK].data ? options->mask.strides : NULL;
  shape.strides[SUMAC_OUT] = out_strides;
  if (job->ranks)
    plan_for_ranks(shape, &job->task.plan);
  else
    sumac_make_plan(&shape, &job->task.plan);
  describe_question(&job->question, x->type, out->type, options->flags);
  return SUMAC_OK;
}

sumac_status sumac_quantiles_across(sumac_queue *q, const sumac_view *x, const double *fractions,
                                    int count, const sumac_view *out, const sumac_options *options,
                                    struct sumac_ranks *ranks) {
  struct sumac_quantile_job job;
  job.ranks = ranks;
  sumac_status status = sumac_read_options(&options, SUMAC_TAKES_SKIP_NAN | SUMAC_TAKES_AXES |
                                                         SUMAC_TAKES_MASK | SUMAC_TAKES_SIDE);
  if (!status)
    status = check_fractions(fractions, count);
  if (!status)
    status = prepare(q, x, count, out, options, &job);
  if (status || (ranks && !ranks->merge))
    return status;
  sumac_log_call("quantiles", NULL, x, &job.site);
  const struct sumac_port results = job.task.ports[SUMAC_OUT];
  for (int64_t done = 0; !status && results.data && done < count; done += job.task.slots) {
    job.task.slots = sumac_lesser(count - done, SUMAC_MOST_FRACTIONS);
    job.task.ports[SUMAC_OUT].data = sumac_element_at(&results, done * results.slot_step);
    sort_fractions(&job.question, fractions + done, (int)job.task.slots);
    /* MPI must be called from the caller's thread. */
    status = sumac_submit(ranks ? NULL : q, &(struct sumac_work){sumac_run_quantile_job, &job,
                                                                 sizeof job, .site = job.site});
  }
  return status;
}

sumac_status sumac_quantiles(sumac_queue *q, sumac_view x, const double *fractions, int count,
                             sumac_view out, const sumac_options *options) {
  return sumac_quantiles_across(q, &x, fractions, count, &out, options, NULL);
}
