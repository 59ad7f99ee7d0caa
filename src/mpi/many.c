/* Several terms in one collective. */
#include "src/mpi/steps.h"

#include "src/ops/rows.h"
#include <string.h>

struct call {
  sumac_queue *q;
  const sumac_term *terms;
  int count;
  const sumac_view *out;
  const sumac_options *options;
};

/* sumac_reduce_many() takes some terms in one pass over memory, but gives results, not
 * accumulators. This is the operator that merges such results, as doubles; NULL for any other term.
 */
static const sumac_op *merger_of_results(const sumac_term *term) {
  if (!term->op || (term->x.type != SUMAC_F32 && term->x.type != SUMAC_F64))
    return NULL;
  const struct sumac_row *row = sumac_row_of(term->op->builtin);
  if (!row->shares_passes || term->op != sumac_builtin_op(term->op->builtin))
    return NULL;
  return row->combine == SUMAC_COMBINE_ADD     ? SUMAC_SUM
         : row->combine == SUMAC_COMBINE_LEAST ? SUMAC_MIN
                                               : SUMAC_MAX;
}

static sumac_status lay_out(struct layout *layout, const struct call *call) {
  if (call->count < 0 || call->count > SUMAC_MAX_TERMS)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "count: is %d, and must be from 0 to %d", call->count,
                      SUMAC_MAX_TERMS);
  if (call->count > 0 && !call->terms)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "terms: null pointer");
  const uint32_t skip_nan = call->options->flags & SUMAC_SKIP_NAN;
  sumac_mpi_sign(&layout->signature, TOPIC_CALL, CALL_MANY);
  sumac_mpi_sign(&layout->signature, TOPIC_FLAGS, skip_nan);
  sumac_status status = SUMAC_OK;
  for (int t = 0; t < call->count && status == SUMAC_OK; t++) {
    const sumac_term *const term = &call->terms[t];
    const sumac_op *const merger = merger_of_results(term);
    const sumac_options *const own = sumac_mpi_or_defaults(term->options);
    if (merger)
      sumac_mpi_sign_operator(&layout->signature, term->op, term->x.type,
                              sumac_mpi_is_given(&term->weights));
    /* A rank's NaN is a minimum's or maximum's way to say that it skipped all its elements. A sum's
     * came from its infinities, and must stay. */
    const uint32_t flags = merger == SUMAC_SUM ? 0 : skip_nan;
    status = sumac_mpi_add_part(
        layout,
        (struct part){.op = merger ? merger : term->op,
                      .input = merger ? SUMAC_F64 : sumac_mpi_input_type(term->op, &term->x),
                      .weighted = !merger && sumac_mpi_is_given(&term->weights),
                      .results = 1,
                      .ddof = own->ddof,
                      .flags = flags,
                      .arguments = own->arguments});
  }
  return status;
}

/* The options that reduce_locally() replaces, or that sumac_accumulate() would let through. */
static sumac_status check_own_options(const sumac_options *own, int t) {
  const sumac_status status = sumac_mpi_check_options(own);
  if (status != SUMAC_OK)
    return sumac_fail(status, "terms[%d]: %s", t, sumac_last_error());
  if (own->flags || own->axis_count || sumac_mpi_is_given(&own->initial) || own->first_index ||
      sumac_mpi_is_given(&own->y) || sumac_mpi_is_given(&own->weights) ||
      sumac_mpi_is_given(&own->mask))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "terms[%d]: a term's options hold only arguments, ddof and origin", t);
  return SUMAC_OK;
}

static sumac_status check_call(const struct call *call) {
  const sumac_view *const out = call->out;
  if (out->problem)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: %s", out->problem);
  if (out->rank != 1 || out->extents[0] != call->count || (call->count > 1 && !out->strides[0]))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: must have rank 1, and %d separate elements",
                      call->count);
  for (int t = 0; t < call->count; t++) {
    const sumac_view *const first = &call->terms[0].x;
    const sumac_view *const x = &call->terms[t].x;
    if (sumac_mpi_elements(x) < 0)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "terms[%d].x: %s", t,
                        x->problem ? x->problem : "is absent or has no valid shape");
    if (x->rank != first->rank ||
        memcmp(x->extents, first->extents, (size_t)x->rank * sizeof(int64_t)) != 0)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "terms[%d].x: has other extents than terms[0].x", t);
    const sumac_status status = check_own_options(sumac_mpi_or_defaults(call->terms[t].options), t);
    if (status != SUMAC_OK)
      return status;
  }
  return sumac_mpi_check_options(call->options);
}

/* sumac_reduce_many() saw only the terms that share the pass, and numbered those. */
static sumac_status renumber_term(sumac_status status, const struct call *call) {
  const char *cause;
  int earlier = sumac_failed_item(&cause);
  if (earlier < 0)
    return status;
  int t = 0;
  while (t < call->count && (!merger_of_results(&call->terms[t]) || earlier-- > 0))
    t++;
  return sumac_fail(status, "terms[%d]: %s", t, cause);
}

/* Also has sumac_reduce_many() check the options, even if no term shares the pass. */
static sumac_status reduce_shared_pass(sumac_mpi_request *request, const struct call *call,
                                       double results[SUMAC_MAX_TERMS]) {
  sumac_status status =
      sumac_mpi_reserve(&request->scratch, (size_t)call->count * sizeof(sumac_term));
  if (status != SUMAC_OK)
    return status;
  sumac_term *const shared = request->scratch.data;
  int count = 0;
  for (int t = 0; t < call->count; t++)
    if (merger_of_results(&call->terms[t]))
      shared[count++] = call->terms[t];
  /* Doubles whatever the output, so that a result is rounded once and no rank's part overflows. */
  const sumac_view out = sumac_on_host(sumac_vector(results, SUMAC_F64, count));
  status = sumac_reduce_many(call->q, shared, count, out, call->options);
  return sumac_mpi_settle(call->q, status ? renumber_term(status, call) : status);
}

/* Its frame is gone before the other terms run, which may need most of a call's stack. */
__attribute__((noinline)) static sumac_status reduce_shared_terms(sumac_mpi_request *request,
                                                                  const struct call *call) {
  double results[SUMAC_MAX_TERMS];
  sumac_status status = reduce_shared_pass(request, call, results);
  if (status == SUMAC_OK && !request->cpu_queue)
    status = sumac_queue_create(&(sumac_queue_options){.executor = SUMAC_EXECUTOR_CPU},
                                &request->cpu_queue);
  const double *next_result = results;
  for (int t = 0; t < call->count && status == SUMAC_OK; t++) {
    if (!merger_of_results(&call->terms[t]))
      continue;
    const struct part *const part = &request->layout.parts[t];
    const sumac_view result = sumac_on_host(sumac_vector(next_result++, SUMAC_F64, 1));
    const sumac_options options = sumac_mpi_step_options(part);
    status = sumac_mpi_accumulate(request, part, 0, request->cpu_queue, &result, &(struct shape){0},
                                  &options);
  }
  return status;
}

static sumac_status reduce_locally(sumac_mpi_request *request, const struct call *call) {
  sumac_status status = check_call(call);
  if (status == SUMAC_OK)
    status = reduce_shared_terms(request, call);
  const struct shape one = {0};
  for (int t = 0; t < call->count && status == SUMAC_OK; t++) {
    const sumac_term *const term = &call->terms[t];
    const struct part *const part = &request->layout.parts[t];
    if (merger_of_results(term))
      continue;
    if (part->locates)
      sumac_mpi_set_numbering(request->message.data, sumac_mpi_elements(&term->x), 0);
    sumac_options options = sumac_mpi_copy_options(sumac_mpi_or_defaults(term->options), false);
    options.flags = call->options->flags;
    options.mask = call->options->mask;
    options.y = term->y;
    options.weights = term->weights;
    status = sumac_mpi_accumulate(request, part, 0, call->q, &term->x, &one, &options);
    if (status != SUMAC_OK)
      status = sumac_fail(status, "terms[%d]: %s", t, sumac_last_error());
  }
  request->delivery = (struct delivery){.kind = DELIVER_TERMS, .q = call->q, .out = *call->out};
  return status;
}

static sumac_status reduce_many(const struct call *call, MPI_Comm comm, enum pace pace,
                                sumac_mpi_request **started) {
  sumac_mpi_request *request;
  sumac_status status = sumac_mpi_open(comm, pace, &request);
  if (status != SUMAC_OK)
    return status;
  status = lay_out(&request->layout, call);
  const sumac_status begun = sumac_mpi_begin_message(request);
  if (begun != SUMAC_OK)
    return begun;
  if (status == SUMAC_OK)
    status = reduce_locally(request, call);
  return sumac_mpi_proceed(request, status, NULL, NULL, started);
}

sumac_status sumac_mpi_allreduce_many(sumac_queue *q, const sumac_term *terms, int count,
                                      sumac_view out, const sumac_options *options, MPI_Comm comm) {
  const struct call call = {q, terms, count, &out, sumac_mpi_or_defaults(options)};
  return reduce_many(&call, comm, BLOCKING, NULL);
}

sumac_status sumac_mpi_iallreduce_many(sumac_queue *q, const sumac_term *terms, int count,
                                       sumac_view out, const sumac_options *options, MPI_Comm comm,
                                       sumac_mpi_request **request) {
  if (request)
    *request = NULL;
  const struct call call = {q, terms, count, &out, sumac_mpi_or_defaults(options)};
  return reduce_many(&call, comm, NON_BLOCKING, request);
}
