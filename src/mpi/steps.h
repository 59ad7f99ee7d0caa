/* The local steps before and after a collective, which the entry points share. */
#ifndef SUMAC_SRC_MPI_STEPS_H
#define SUMAC_SRC_MPI_STEPS_H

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

/* The part of a call that has `count` results of one operator. */
static inline struct part sumac_mpi_part(const sumac_op *op, sumac_type input, int64_t count,
                                         const sumac_options *options) {
  return (struct part){.op = op,
                       .input = input,
                       .weighted = sumac_mpi_is_given(&options->weights),
                       .count = count,
                       .ddof = options->ddof,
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

/* Reduces x to the accumulators of a part, which have the extents of `shape`, in the message. */
sumac_status sumac_mpi_accumulate(sumac_mpi_request *request, const struct part *part,
                                  sumac_queue *q, const sumac_view *x, const sumac_view *shape,
                                  const sumac_options *options);

/* Refuses request->delivery now, if it would be refused after the collective. */
sumac_status sumac_mpi_check_delivery(sumac_mpi_request *request);

/* Writes the results from the merged message. */
sumac_status sumac_mpi_deliver(sumac_mpi_request *request);

/* The rest of a call whose local part ended in `status`. The request is then closed, or in
 * *started, which matters only if NON_BLOCKING. */
sumac_status sumac_mpi_proceed(sumac_mpi_request *request, sumac_status status, enum pace pace,
                               sumac_mpi_request **started);

#endif
