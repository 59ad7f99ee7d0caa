/* Reductions by one operator. */
#include "src/mpi/initial.h"
#include "src/mpi/steps.h"

struct call {
  sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *out;
  const sumac_options *options;
  const int *root; /* NULL if every rank gets the results */
  /* reduce() fills in the rest. */
  unsigned reduced; /* a bit for each axis of x */
  struct shape shape;
};

static unsigned reduced_axes(const sumac_options *options) {
  unsigned reduced = options->axis_count == 0 ? ~0U : 0;
  for (int i = 0; i < options->axis_count && i < SUMAC_MAX_RANK; i++)
    if (options->axes[i] >= 0 && options->axes[i] < SUMAC_MAX_RANK)
      reduced |= 1U << options->axes[i];
  return reduced;
}

/* The number of results sets the size of the message, so it comes from whatever is sound. */
static struct shape shape_of_results(const struct call *call) {
  if (sumac_mpi_elements(call->out) >= 0)
    return sumac_mpi_shape(call->out, 0);
  return sumac_mpi_elements(call->x) >= 0 ? sumac_mpi_shape(call->x, call->reduced)
                                          : (struct shape){0};
}

static int64_t count_results(const struct call *call) {
  int64_t results = 1;
  bool overflows = false;
  for (int axis = 0; axis < call->shape.rank && call->options->axis_count != 0; axis++)
    overflows |= __builtin_mul_overflow(results, call->shape.extents[axis], &results);
  return overflows ? INT64_MAX : results;
}

/* Whether each result replaces the one element that it is made of, as with MPI_IN_PLACE. */
static bool is_in_place(const struct call *call) {
  const sumac_view *const x = call->x;
  const sumac_view *const out = call->out;
  if (x->data != out->data || sumac_type_size(x->type) != sumac_type_size(out->type))
    return false;
  for (int axis = 0, next = 0; axis < x->rank; axis++) {
    if (x->extents[axis] == 1)
      continue;
    while (next < out->rank && out->extents[next] == 1)
      next++;
    if (call->reduced >> axis & 1 || x->strides[axis] != out->strides[next++])
      return false;
  }
  return true;
}

/* No box shows what is wrong with the whole, and a box's results must not overwrite a later box's
 * elements. The message stands in for memory that a check does not touch. */
static sumac_status check_whole(sumac_mpi_request *request, const struct call *call) {
  sumac_options options = sumac_mpi_copy_options(call->options, false);
  options.flags |= SUMAC_CHECK_ONLY;
  options.axis_count = 0;
  const sumac_view one = {.data = request->message.data,
                          .type = request->layout.parts[0].accumulator_type,
                          .memory = SUMAC_MEMORY_HOST};
  const sumac_status status = sumac_accumulate(call->q, call->op, *call->x, one, &options);
  if (status != SUMAC_OK)
    return status;
  const struct shape kept = sumac_mpi_shape(call->x, call->reduced);
  if (!sumac_mpi_same_shape(&kept, &call->shape))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its shape is not that of x's other axes");
  if (request->delivery.kind == DELIVER_NOTHING)
    return SUMAC_OK;
  sumac_view x = *call->x;
  if (sumac_mpi_elements(call->out) >= 0 && is_in_place(call)) {
    x.data = one.data;
    x.memory = SUMAC_MEMORY_HOST;
    for (int axis = 0; axis < x.rank; axis++)
      x.strides[axis] = 0;
  }
  options = sumac_mpi_copy_options(call->options, true);
  options.flags |= SUMAC_CHECK_ONLY;
  return sumac_reduce(call->q, call->op, x, *call->out, &options);
}

static sumac_status accumulate_boxes(sumac_mpi_request *request, const struct call *call) {
  const struct part *const part = &request->layout.parts[0];
  sumac_status status = SUMAC_OK;
  for (int64_t result = part->first; result < part->first + part->count && !status;) {
    const struct box box = sumac_mpi_next_box(part, &call->shape, result);
    sumac_view x = *call->x;
    sumac_options options = sumac_mpi_copy_options(call->options, false);
    sumac_mpi_cut(&x, call->reduced, &box, options.origin);
    sumac_mpi_cut(&options.y, call->reduced, &box, NULL);
    sumac_mpi_cut(&options.weights, call->reduced, &box, NULL);
    sumac_mpi_cut(&options.mask, call->reduced, &box, NULL);
    const struct shape shape = sumac_mpi_shape(&x, call->reduced);
    status = sumac_mpi_accumulate(request, part, result, call->q, &x, &shape, &options);
    result += box.count;
  }
  return status;
}

static sumac_status fill(sumac_mpi_request *request, const void *reduction) {
  const struct call *const call = reduction;
  const struct part *const part = &request->layout.parts[0];
  const sumac_options *options = call->options;
  if (part->locates && part->results > 0)
    sumac_mpi_set_numbering(request->message.data, sumac_mpi_elements(call->x) / part->results,
                            options->first_index);
  if (sumac_mpi_needs_boxes(part))
    return accumulate_boxes(request, call);
  sumac_options without_initial;
  if (sumac_mpi_is_given(&options->initial)) {
    without_initial = sumac_mpi_copy_options(options, false);
    options = &without_initial;
  }
  return sumac_mpi_accumulate(request, part, 0, call->q, call->x, &call->shape, options);
}

static sumac_status begin(sumac_mpi_request *request, const struct call *call) {
  struct layout *const layout = &request->layout;
  const sumac_options *const options = call->options;
  if (call->root && (*call->root < 0 || *call->root >= request->group.size))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "root: is %d, and there are %d ranks", *call->root,
                      request->group.size);
  if (options->axis_count == 0 && call->shape.rank != 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: has %lld elements, and there is one result",
                      (long long)sumac_mpi_elements(call->out));
  sumac_status status = sumac_mpi_check_options(options);
  if (status != SUMAC_OK)
    return status;

  if (call->root)
    sumac_mpi_sign(&layout->signature, TOPIC_ROOT, (uint64_t)*call->root);
  for (int axis = 0; axis < call->shape.rank; axis++)
    sumac_mpi_sign(&layout->signature, TOPIC_SHAPE, (uint64_t)call->shape.extents[axis]);
  const bool gets_results = !call->root || *call->root == request->group.rank;
  request->delivery = (struct delivery){.kind = gets_results ? DELIVER_WHOLE : DELIVER_NOTHING,
                                        .q = call->q,
                                        .out = *call->out,
                                        .flags = options->flags & SUMAC_INITIAL_ACCUMULATOR};
  if (sumac_mpi_needs_boxes(&layout->parts[0]))
    status = check_whole(request, call);
  if (status == SUMAC_OK)
    status = sumac_mpi_take_initial(request, call->q, options, &request->delivery.initial);
  return status == SUMAC_OK ? fill(request, call) : status;
}

static sumac_status reduce(struct call *call, MPI_Comm comm, enum pace pace,
                           sumac_mpi_request **started) {
  sumac_mpi_request *request;
  sumac_status status = sumac_mpi_open(comm, pace, &request);
  if (status != SUMAC_OK)
    return status;
  call->options = sumac_mpi_or_defaults(call->options);
  call->reduced = reduced_axes(call->options);
  call->shape = shape_of_results(call);
  status = sumac_mpi_add_part(&request->layout,
                              sumac_mpi_part(call->op, sumac_mpi_input_type(call->op, call->x),
                                             count_results(call), call->options));
  const sumac_status begun = sumac_mpi_begin_message(request);
  if (begun != SUMAC_OK)
    return begun;
  if (status == SUMAC_OK)
    status = begin(request, call);
  return sumac_mpi_proceed(request, status, fill, call, started);
}

sumac_status sumac_mpi_allreduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                 const sumac_options *options, MPI_Comm comm) {
  struct call call = {q, op, &x, &out, options, .root = NULL};
  return reduce(&call, comm, BLOCKING, NULL);
}

/* An allreduce too, since every rank must learn of a failure. */
sumac_status sumac_mpi_reduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                              const sumac_options *options, int root, MPI_Comm comm) {
  struct call call = {q, op, &x, &out, options, .root = &root};
  return reduce(&call, comm, BLOCKING, NULL);
}

sumac_status sumac_mpi_iallreduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options, MPI_Comm comm,
                                  sumac_mpi_request **request) {
  if (request)
    *request = NULL;
  struct call call = {q, op, &x, &out, options, .root = NULL};
  return reduce(&call, comm, NON_BLOCKING, request);
}
