/* Reductions by one operator. */
#include "src/mpi/steps.h"

#include <string.h>

struct call {
  sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *out;
  const sumac_options *options;
  const int *root; /* NULL if every rank gets the results */
};

/* The extents of the axes of x that are not reduced. */
static sumac_view kept_axes(const sumac_view *x, const sumac_options *options) {
  sumac_view shape = {.type = SUMAC_U8};
  if (options->axis_count == 0 || sumac_mpi_elements(x) < 0)
    return shape;
  for (int axis = 0; axis < x->rank; axis++) {
    bool reduced = false;
    for (int i = 0; i < options->axis_count && i < SUMAC_MAX_RANK; i++)
      reduced |= options->axes[i] == axis;
    if (!reduced)
      shape.extents[shape.rank++] = x->extents[axis];
  }
  return shape;
}

static sumac_status reduce_locally(sumac_mpi_request *request, const struct call *call,
                                   const sumac_view *shape) {
  const struct part *const part = &request->layout.parts[0];
  const sumac_options *options = call->options;
  if (call->root && (*call->root < 0 || *call->root >= request->group.size))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "root: is %d, and there are %d ranks", *call->root,
                      request->group.size);
  if (sumac_mpi_elements(shape) != part->count)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: has %lld elements, and there is one result",
                      (long long)sumac_mpi_elements(shape));
  const sumac_status status = sumac_mpi_check_options(options);
  if (status != SUMAC_OK)
    return status;

  const bool gets_results = !call->root || *call->root == request->group.rank;
  request->delivery =
      (struct delivery){gets_results ? DELIVER_WHOLE : DELIVER_NOTHING, call->q, *call->out,
                        options->initial, options->flags & SUMAC_INITIAL_ACCUMULATOR};
  if (part->locates && part->count > 0)
    sumac_mpi_set_numbering(request->message.data, sumac_mpi_elements(call->x) / part->count,
                            options->first_index);
  sumac_options without_initial;
  if (options->initial) {
    without_initial = sumac_mpi_copy_options(options, false);
    options = &without_initial;
  }
  return sumac_mpi_accumulate(request, part, call->q, call->x, shape, options);
}

static sumac_status reduce(const struct call *call, MPI_Comm comm, enum pace pace,
                           sumac_mpi_request **started) {
  struct group group;
  const sumac_status joined = sumac_mpi_join(comm, &group);
  if (joined != SUMAC_OK)
    return joined;

  /* The number of results sets the size of the message, so it comes from whatever is sound. */
  const sumac_options *const options = call->options;
  sumac_view inferred;
  const sumac_view *shape = call->out;
  if (sumac_mpi_elements(shape) < 0) {
    inferred = kept_axes(call->x, options);
    shape = &inferred;
  }
  const int64_t elements = sumac_mpi_elements(shape);
  const int64_t count = options->axis_count == 0 ? 1 : elements < 0 ? INT64_MAX : elements;

  struct layout layout;
  sumac_mpi_begin_layout(&layout, group.size);
  sumac_status status = sumac_mpi_add_part(
      &layout, sumac_mpi_part(call->op, sumac_mpi_input_type(call->op, call->x), count, options));
  sumac_mpi_request *request;
  const sumac_status opened = sumac_mpi_open(&group, &layout, pace, &request);
  if (opened != SUMAC_OK)
    return opened;
  if (status == SUMAC_OK)
    status = reduce_locally(request, call, shape);
  return sumac_mpi_proceed(request, status, pace, started);
}

sumac_status sumac_mpi_allreduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                 const sumac_options *options, MPI_Comm comm) {
  const struct call call = {q, op, &x, &out, sumac_mpi_or_defaults(options), NULL};
  return reduce(&call, comm, BLOCKING, NULL);
}

/* An allreduce too, since every rank must learn of a failure. */
sumac_status sumac_mpi_reduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                              const sumac_options *options, int root, MPI_Comm comm) {
  const struct call call = {q, op, &x, &out, sumac_mpi_or_defaults(options), &root};
  return reduce(&call, comm, BLOCKING, NULL);
}

sumac_status sumac_mpi_iallreduce(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                  const sumac_options *options, MPI_Comm comm,
                                  sumac_mpi_request **request) {
  if (request)
    *request = NULL;
  const struct call call = {q, op, &x, &out, sumac_mpi_or_defaults(options), NULL};
  return reduce(&call, comm, NON_BLOCKING, request);
}

static sumac_status load_accumulators(sumac_mpi_request *request, void *accumulators,
                                      const sumac_options *options) {
  const struct part *const part = &request->layout.parts[0];
  if (part->count > 0 && !accumulators)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "accumulators: null pointer");
  /* Merging nothing checks the options. */
  sumac_status status = sumac_mpi_check_options(options);
  if (status == SUMAC_OK)
    status = sumac_merge(part->op, part->input, accumulators, accumulators, 0, options);
  if (status != SUMAC_OK || part->count == 0)
    return status;
  const size_t bytes = (size_t)part->count * sumac_type_size(part->accumulator_type);
  if (!part->exact) {
    memcpy(sumac_mpi_body(&request->layout, part, request->message.data), accumulators, bytes);
    return SUMAC_OK;
  }
  /* Packing may carry, and a call that fails must leave the caller's bytes alone. */
  status = sumac_mpi_reserve(&request->scratch, bytes);
  if (status != SUMAC_OK)
    return status;
  return sumac_mpi_pack(&request->layout, part, memcpy(request->scratch.data, accumulators, bytes),
                        request->message.data);
}

static void store_accumulators(sumac_mpi_request *request, void *accumulators) {
  const struct part *const part = &request->layout.parts[0];
  if (part->exact)
    sumac_mpi_unpack(&request->layout, part, request->message.data, accumulators);
  else if (part->count > 0)
    memcpy(accumulators, sumac_mpi_body(&request->layout, part, request->message.data),
           (size_t)part->count * sumac_type_size(part->accumulator_type));
}

sumac_status sumac_mpi_merge(const sumac_op *op, sumac_type input, void *accumulators,
                             int64_t count, const sumac_options *options, MPI_Comm comm) {
  struct group group;
  const sumac_status joined = sumac_mpi_join(comm, &group);
  if (joined != SUMAC_OK)
    return joined;
  options = sumac_mpi_or_defaults(options);
  struct layout layout;
  sumac_mpi_begin_layout(&layout, group.size);
  layout.verbatim = true;
  const struct part part = sumac_mpi_part(op, input, count, options);
  sumac_status status = count < 0 ? sumac_fail(SUMAC_ERROR_ARGUMENT, "count: is negative")
                                  : sumac_mpi_add_part(&layout, part);
  sumac_mpi_request *request;
  const sumac_status opened = sumac_mpi_open(&group, &layout, BLOCKING, &request);
  if (opened != SUMAC_OK)
    return opened;
  if (status == SUMAC_OK)
    status = load_accumulators(request, accumulators, options);
  status = sumac_mpi_send(request, status, BLOCKING);
  if (status == SUMAC_OK)
    status = sumac_mpi_verdict(request);
  if (status == SUMAC_OK)
    store_accumulators(request, accumulators);
  sumac_mpi_close(request);
  return status;
}
