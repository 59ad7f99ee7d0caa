/* Scans across ranks, in three small collectives. An allreduce gives the total, and tells every
 * rank that all arguments are good before any output is written. An exclusive scan gives each rank
 * its start. The last tells every rank that all the local scans ran. */
#include "src/mpi/initial.h"
#include "src/mpi/steps.h"

#include <string.h>

typedef sumac_status scan_function(sumac_queue *q, const sumac_op *op, sumac_view x, sumac_view out,
                                   const sumac_options *options);

struct call {
  scan_function *scan;
  sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *out;
  const sumac_options *options;
};

static sumac_status check_call(const struct call *call) {
  const sumac_status status = sumac_mpi_check_options(call->options);
  if (status != SUMAC_OK)
    return status;
  sumac_options options = sumac_mpi_copy_options(call->options, true);
  if (options.axis_count != 0 || sumac_mpi_is_given(&options.offsets) ||
      sumac_mpi_is_given(&options.heads))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "options: a scan across ranks takes no axes, offsets or heads");
  options.flags |= SUMAC_CHECK_ONLY;
  return call->scan(call->q, call->op, *call->x, *call->out, &options);
}

/* Leaves this rank's message in the scratch as well. */
static sumac_status reduce_locally(sumac_mpi_request *request, const struct call *call) {
  const struct part *const part = &request->layout.parts[0];
  sumac_view initial;
  sumac_status status = sumac_mpi_take_initial(request, call->q, call->options, &initial);
  if (status != SUMAC_OK)
    return status;
  sumac_options options = sumac_mpi_copy_options(call->options, request->group.rank == 0);
  options.total = (sumac_view){0};
  if (part->locates)
    sumac_mpi_set_numbering(request->message.data, sumac_mpi_elements(call->x),
                            options.first_index);
  const size_t bytes = (size_t)sumac_mpi_words(&request->layout) * sizeof(uint64_t);
  status = sumac_mpi_accumulate(request, part, 0, call->q, call->x, &(struct shape){0}, &options);
  if (status == SUMAC_OK)
    status = sumac_mpi_reserve(&request->scratch, bytes);
  if (status == SUMAC_OK)
    memcpy(request->scratch.data, request->message.data, bytes);
  return status;
}

static sumac_status scan_locally(sumac_mpi_request *request, const struct call *call) {
  const struct part *const part = &request->layout.parts[0];
  uint64_t *const prefix = request->scratch.data;
  sumac_status status = sumac_mpi_prefix(request, prefix);
  if (status != SUMAC_OK)
    return status;
  sumac_options options = sumac_mpi_copy_options(call->options, true);
  options.total = (sumac_view){0};
  if (request->group.rank != 0) {
    options.initial = sumac_on_host(
        sumac_scalar(sumac_mpi_body(&request->layout, part, prefix), part->accumulator_type));
    options.flags |= SUMAC_INITIAL_ACCUMULATOR;
    if (part->locates && sumac_mpi_numbers_in_order(request->message.data))
      options.first_index = (int64_t)prefix[HEADER_INDICES];
  }
  status = sumac_mpi_settle(call->q, call->scan(call->q, call->op, *call->x, *call->out, &options));
  if (status != SUMAC_OK || !sumac_mpi_is_given(&call->options->total))
    return status;
  request->delivery =
      (struct delivery){.kind = DELIVER_WHOLE, .q = call->q, .out = call->options->total};
  return sumac_mpi_deliver(request);
}

/* Other ranks have written by now, so a failure is a fault on all. */
static sumac_status agree_on_outcome(const struct group *group, sumac_status status) {
  if (sumac_mpi_agree(group, status) == SUMAC_OK)
    return SUMAC_OK;
  return sumac_fail(SUMAC_ERROR_FAULT, "%s (in mid-scan)", sumac_last_error());
}

static sumac_status scan(const struct call *call, MPI_Comm comm) {
  sumac_mpi_request *request;
  sumac_status status = sumac_mpi_open(comm, BLOCKING, &request);
  if (status != SUMAC_OK)
    return status;
  sumac_mpi_sign(&request->layout.signature, TOPIC_CALL,
                 call->scan == sumac_inclusive_scan ? CALL_INCLUSIVE_SCAN : CALL_EXCLUSIVE_SCAN);
  status = sumac_mpi_add_part(
      &request->layout,
      sumac_mpi_part(call->op, sumac_mpi_input_type(call->op, call->x), 1, call->options));
  const sumac_status begun = sumac_mpi_begin_message(request);
  if (begun != SUMAC_OK)
    return begun;
  if (status == SUMAC_OK)
    status = check_call(call);
  if (status == SUMAC_OK)
    status = reduce_locally(request, call);
  status = sumac_mpi_send(request, status);
  if (status == SUMAC_OK)
    status = sumac_mpi_verdict(request);
  if (status == SUMAC_OK)
    status = agree_on_outcome(&request->group, scan_locally(request, call));
  sumac_mpi_close(request);
  return status;
}

sumac_status sumac_mpi_inclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x,
                                      sumac_view out, const sumac_options *options, MPI_Comm comm) {
  const struct call call = {sumac_inclusive_scan, q, op, &x, &out, sumac_mpi_or_defaults(options)};
  return scan(&call, comm);
}

sumac_status sumac_mpi_exclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x,
                                      sumac_view out, const sumac_options *options, MPI_Comm comm) {
  const struct call call = {sumac_exclusive_scan, q, op, &x, &out, sumac_mpi_or_defaults(options)};
  return scan(&call, comm);
}
