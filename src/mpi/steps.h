/* The local steps before and after a collective, which the entry points share. */
#pragma once

#include "src/mpi/exchange.h"

static inline bool sumac_mpi_is_given(const sumac_view *view) {
  return view->type != SUMAC_NO_TYPE || view->data || view->rank != 0 || view->problem;
}

/* Whether the view is one sound f32 or f64 at a stated host address. */
static inline bool sumac_mpi_is_host_float(const sumac_view *view) {
  const size_t size = view->type == SUMAC_F32 ? sizeof(float) : sizeof(double);
  return (view->type == SUMAC_F32 || view->type == SUMAC_F64) && view->rank == 0 && view->data &&
         ((uintptr_t)view->data & (size - 1)) == 0 && view->memory == SUMAC_MEMORY_HOST &&
         !view->problem;
}

/* How many elements the view has, or -1 if it is absent or has no shape. */
int64_t sumac_mpi_elements(const sumac_view *view);

/* The type that `op` reads from x. It does not need x to be sound if the operator has one type. */
sumac_type sumac_mpi_input_type(const sumac_op *op, const sumac_view *x);

/* `options`, or the defaults for NULL. */
const sumac_options *sumac_mpi_or_defaults(const sumac_options *options);

/* The part of a call that has so many results of one operator. */
static inline struct part sumac_mpi_part(const sumac_op *op, sumac_type input, int64_t results,
                                         const sumac_options *options) {
  return (struct part){.op = op,
                       .input = input,
                       .weighted = sumac_mpi_is_given(&options->weights),
                       .results = results,
                       .ddof = options->ddof,
                       .flags = options->flags & SUMAC_SKIP_NAN,
                       .arguments = options->arguments};
}

/* Refuses what would be lost in a copy of the options, and flags that have no meaning here. */
sumac_status sumac_mpi_check_options(const sumac_options *options);

/* A copy of checked options that is safe to change and pass on. */
sumac_options sumac_mpi_copy_options(const sumac_options *options, bool keep_initial);

/* The status of a call that was given to `q`, once it has run. */
static inline sumac_status sumac_mpi_settle(sumac_queue *q, sumac_status status) {
  return q && status == SUMAC_OK ? sumac_queue_wait(q) : status;
}

/* Where result number `result` of a part is in the message. */
static inline void *sumac_mpi_slot(sumac_mpi_request *request, const struct part *part,
                                   int64_t result) {
  return (char *)sumac_mpi_body(&request->layout, part, request->message.data) +
         (result - part->first) * sumac_mpi_result_bytes(part);
}

/* Whether the part has too many results to work on at once. */
static inline bool sumac_mpi_needs_boxes(const struct part *part) {
  return part->results > 1 && part->results > sumac_mpi_piece(part);
}

/* The box that begins with this result, and ends within the message and within a piece. */
struct box sumac_mpi_next_box(const struct part *part, const struct shape *shape, int64_t result);

/* Reduces x to the accumulators of a part, from result number `result` on, in the message. They
 * have the extents of `shape`, and are no more than a piece. */
sumac_status sumac_mpi_accumulate(sumac_mpi_request *request, const struct part *part,
                                  int64_t result, sumac_queue *q, const sumac_view *x,
                                  const struct shape *shape, const sumac_options *options);

/* Writes the results from the merged message. */
sumac_status sumac_mpi_deliver(sumac_mpi_request *request);

/* Writes this rank's accumulators for the layout's present piece to a message of zeros. */
typedef sumac_status fill_function(sumac_mpi_request *request, const void *call);

/* The rest of a call whose first message was filled with `status`. The request is then closed, or
 * in *started, which matters only if NON_BLOCKING. `fill` serves any further pieces. */
sumac_status sumac_mpi_proceed(sumac_mpi_request *request, sumac_status status, fill_function *fill,
                               const void *call, sumac_mpi_request **started);
