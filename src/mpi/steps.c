#include "src/mpi/steps.h"

#include <string.h>

int64_t sumac_mpi_elements(const sumac_view *view) {
  if (view->problem || view->type == SUMAC_NO_TYPE || view->rank < 0 || view->rank > SUMAC_MAX_RANK)
    return -1;
  int64_t elements = 1;
  bool empty = false;
  bool overflows = false;
  for (int axis = 0; axis < view->rank; axis++) {
    if (view->extents[axis] < 0)
      return -1;
    empty |= view->extents[axis] == 0;
    overflows |= __builtin_mul_overflow(elements, view->extents[axis], &elements);
  }
  return overflows && !empty ? -1 : elements;
}

sumac_type sumac_mpi_input_type(const sumac_op *op, const sumac_view *x) {
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION || op->input_type == SUMAC_NO_TYPE)
    return x->type;
  if (op->expression_rank != 0)
    return SUMAC_INDICES;
  return op->input_type;
}

const sumac_options *sumac_mpi_or_defaults(const sumac_options *options) {
  static const sumac_options defaults = {.size = sizeof defaults};
  return options ? options : &defaults;
}

sumac_status sumac_mpi_check_options(const sumac_options *options) {
  const size_t size = options->size == 0 ? sizeof *options : options->size;
  if (size < sizeof *options || size > 16 * sizeof *options)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "options: size %zu is not that of the struct", size);
  for (size_t i = sizeof *options; i < size; i++)
    if (((const char *)options)[i] != 0)
      return sumac_fail(SUMAC_ERROR_VERSION, "options: a field of a later release is set");
  if (options->flags & SUMAC_CHECK_ONLY)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "flags: no MPI call takes SUMAC_CHECK_ONLY");
  return SUMAC_OK;
}

sumac_options sumac_mpi_copy_options(const sumac_options *options, bool keep_initial) {
  sumac_options copy = *options;
  copy.size = sizeof copy;
  if (!keep_initial) {
    copy.initial = (sumac_view){0};
    copy.flags &= ~(uint32_t)SUMAC_INITIAL_ACCUMULATOR;
  }
  return copy;
}

struct box sumac_mpi_next_box(const struct part *part, const struct shape *shape, int64_t result) {
  const int64_t left = part->first + part->count - result;
  return sumac_mpi_box(shape, result, left < sumac_mpi_piece(part) ? left : sumac_mpi_piece(part));
}

/* Exact sums are packed, so they pass through the scratch. Others are made in the message. */
static void *accumulators_of(sumac_mpi_request *request, const struct part *part, int64_t result) {
  return part->exact ? request->scratch.data : sumac_mpi_slot(request, part, result);
}

sumac_status sumac_mpi_accumulate(sumac_mpi_request *request, const struct part *part,
                                  int64_t result, sumac_queue *q, const sumac_view *x,
                                  const struct shape *shape, const sumac_options *options) {
  sumac_view accumulators =
      sumac_row_major(NULL, part->accumulator_type, shape->rank, shape->extents);
  const int64_t count = sumac_mpi_elements(&accumulators);
  sumac_status status = SUMAC_OK;
  if (part->exact)
    status = sumac_mpi_reserve(&request->scratch, (size_t)count * sizeof(sumac_exact));
  if (status != SUMAC_OK)
    return status;
  accumulators.data = accumulators_of(request, part, result);
  accumulators.memory = SUMAC_MEMORY_HOST;
  status = sumac_mpi_settle(q, sumac_accumulate(q, part->op, *x, accumulators, options));
  if (status != SUMAC_OK || !part->exact)
    return status;
  return sumac_mpi_pack(part, accumulators.data, count, sumac_mpi_slot(request, part, result));
}

/* Whether the result is one exact value for a stated host address. A solver waits for those at
 * every step, and they need none of the checks and planning of sumac_finish(). */
static bool only_rounds(const struct delivery *delivery, const struct part *part,
                        const sumac_view *out) {
  return part->exact && !sumac_mpi_is_mean(part) && sumac_mpi_is_host_float(out) &&
         out->type == part->input && !sumac_mpi_is_given(&delivery->initial) &&
         delivery->flags == 0;
}

/* Gives `out` the results from number `result` on. */
static sumac_status finish(sumac_mpi_request *request, const struct part *part, int64_t result,
                           const sumac_view *out, const sumac_view *initial, bool check_only) {
  const struct delivery *const delivery = &request->delivery;
  if (only_rounds(delivery, part, out)) {
    if (!check_only)
      sumac_mpi_round_sum(&part->packing, sumac_mpi_slot(request, part, result), out->type,
                          out->data);
    return SUMAC_OK;
  }
  void *const accumulators = accumulators_of(request, part, result);
  if (part->exact && !check_only)
    sumac_mpi_unpack(part, sumac_mpi_slot(request, part, result), sumac_mpi_elements(out),
                     accumulators);
  sumac_options options = sumac_mpi_step_options(part);
  options.initial = *initial;
  options.flags |= delivery->flags | (check_only ? SUMAC_CHECK_ONLY : 0);
  const sumac_status status =
      sumac_finish(delivery->q, part->op, part->input, accumulators, *out, &options);
  return check_only ? status : sumac_mpi_settle(delivery->q, status);
}

static sumac_status finish_boxes(sumac_mpi_request *request) {
  const struct part *const part = &request->layout.parts[0];
  const struct shape shape = sumac_mpi_shape(&request->delivery.out, 0);
  sumac_status status = SUMAC_OK;
  for (int64_t result = part->first; result < part->first + part->count && !status;) {
    const struct box box = sumac_mpi_next_box(part, &shape, result);
    sumac_view out = request->delivery.out;
    sumac_mpi_cut(&out, 0, &box, NULL);
    sumac_view initial = request->delivery.initial;
    sumac_mpi_cut(&initial, 0, &box, NULL);
    status = finish(request, part, result, &out, &initial, false);
    result += box.count;
  }
  return status;
}

static void store_accumulators(sumac_mpi_request *request) {
  const struct part *const part = &request->layout.parts[0];
  if (part->count == 0)
    return;
  const size_t size = sumac_type_size(part->accumulator_type);
  const void *const merged = sumac_mpi_slot(request, part, part->first);
  void *const target = (char *)request->delivery.out.data + (size_t)part->first * size;
  if (part->exact)
    sumac_mpi_unpack(part, merged, part->count, target);
  else
    memcpy(target, merged, (size_t)part->count * size);
}

static sumac_status deliver(sumac_mpi_request *request, bool check_only) {
  const struct delivery *const delivery = &request->delivery;
  const struct layout *const layout = &request->layout;
  if (delivery->kind == DELIVER_WHOLE && !sumac_mpi_needs_boxes(&layout->parts[0]))
    return finish(request, &layout->parts[0], 0, &delivery->out, &delivery->initial, check_only);
  /* A call in boxes has checked its output as a whole. */
  if (delivery->kind == DELIVER_WHOLE && !check_only)
    return finish_boxes(request);
  if (delivery->kind == DELIVER_ACCUMULATORS && !check_only)
    store_accumulators(request);
  sumac_status status = SUMAC_OK;
  for (int p = 0; delivery->kind == DELIVER_TERMS && p < layout->part_count && !status; p++) {
    const sumac_view out = sumac_slice(delivery->out, 0, p);
    status = finish(request, &layout->parts[p], 0, &out, &delivery->initial, check_only);
  }
  return status;
}

sumac_status sumac_mpi_deliver(sumac_mpi_request *request) { return deliver(request, false); }

/* Ends a request whose first allreduce has ended in `status`. A rank that fails from then on says
 * so in the next piece, and then all stop. */
static sumac_status conclude(sumac_mpi_request *request, sumac_status status, fill_function *fill,
                             const void *call) {
  if (status == SUMAC_OK)
    status = sumac_mpi_verdict(request);
  bool all_go_on = status == SUMAC_OK;
  if (all_go_on)
    status = sumac_mpi_deliver(request);
  while (all_go_on && fill && sumac_mpi_next_piece(&request->layout)) {
    memset(request->message.data, 0, (size_t)sumac_mpi_words(&request->layout) * sizeof(uint64_t));
    status = sumac_mpi_send(request, status == SUMAC_OK ? fill(request, call) : status);
    all_go_on = status == SUMAC_OK && sumac_mpi_verdict(request) == SUMAC_OK;
    status = all_go_on ? sumac_mpi_deliver(request)
                       : sumac_fail(SUMAC_ERROR_FAULT, "%s (after some results were written)",
                                    sumac_last_error());
  }
  sumac_mpi_close(request);
  return status;
}

static sumac_status keep_arguments(sumac_mpi_request *request) {
  struct layout *const layout = &request->layout;
  for (int p = 0; p < layout->part_count; p++) {
    struct part *const part = &layout->parts[p];
    if (!part->arguments)
      continue;
    /* Room for every part's, so only the first can move the buffer. */
    const sumac_status status = sumac_mpi_reserve(
        &request->arguments, (size_t)layout->part_count * SUMAC_MAX_ARGUMENT_BYTES);
    if (status != SUMAC_OK)
      return status;
    part->arguments = memcpy((char *)request->arguments.data + (size_t)p * SUMAC_MAX_ARGUMENT_BYTES,
                             part->arguments, (size_t)part->op->arguments_size);
  }
  return SUMAC_OK;
}

sumac_status sumac_mpi_proceed(sumac_mpi_request *request, sumac_status status, fill_function *fill,
                               const void *call, sumac_mpi_request **started) {
  const enum pace pace = request->layout.pace;
  if (status == SUMAC_OK && pace == NON_BLOCKING && !started)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "request: null pointer");
  /* What would be refused after the collective is refused now, while the others can learn of it. */
  if (status == SUMAC_OK)
    status = deliver(request, true);
  if (status == SUMAC_OK && pace == NON_BLOCKING)
    status = keep_arguments(request);
  status = sumac_mpi_send(request, status);
  if (status != SUMAC_OK || pace == BLOCKING)
    return conclude(request, status, fill, call);
  if (!started)
    return sumac_mpi_wait(&request);
  *started = request;
  return SUMAC_OK;
}

static sumac_status end_request(sumac_mpi_request **request, int code) {
  sumac_mpi_request *const ended = *request;
  *request = NULL;
  return conclude(ended, sumac_mpi_status(code), NULL, NULL);
}

sumac_status sumac_mpi_wait(sumac_mpi_request **request) {
  if (!request)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "request: null pointer");
  if (!*request)
    return SUMAC_OK;
  return end_request(request, sumac_mpi_complete(&(*request)->handle, NULL));
}

sumac_status sumac_mpi_test(sumac_mpi_request **request, int *done) {
  if (!request || !done)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", request ? "done" : "request");
  *done = 1;
  if (!*request)
    return SUMAC_OK;
  int complete = 0;
  const int code = sumac_mpi_complete(&(*request)->handle, &complete);
  *done = complete || code != MPI_SUCCESS;
  return *done ? end_request(request, code) : SUMAC_OK;
}
