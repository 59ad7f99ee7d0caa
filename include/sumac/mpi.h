/* Reductions and scans across MPI ranks, from libsumac_mpi. See docs/mpi.md.
 *
 * Each rank's x is its part of one array, and the parts follow each other in rank order. A part may
 * be empty. It is reduced where it lives, and only accumulators travel, from host memory.
 *
 * Every call is collective over `comm`, an intracommunicator, and makes its MPI calls from the
 * calling thread. It waits for `q`, even if that is non-blocking.
 *
 * The ranks must agree on the call and its root, the shape of the results, the operator and whether
 * it has weights, the element type, ddof, SUMAC_SKIP_NAN and the initial value. If they do not, all
 * get SUMAC_ERROR_ARGUMENT, or MPI's own error where the messages differ in size. If anything else
 * is wrong on one rank, that rank gets its usual status and the others get SUMAC_ERROR_REMOTE. No
 * output changes in either case. */
#ifndef SUMAC_MPI_H
#define SUMAC_MPI_H

#include <mpi.h>
#include <sumac/sumac.h>

/* sumac_reduce() of the whole array, with the same results on every rank. It is one collective
 * for each MiB of accumulators, or two for a single exact result of extreme size. The parts lie
 * along the reduced axes, so every rank has a share of each result. The initial value enters once.
 *
 * The locations of argmin, argmax and argabsmax count through the parts in rank order, unless some
 * rank sets options->first_index: then every part starts at its own. A user's operator always sees
 * indices from first_index on, which sumac_mpi_first_index() can supply. */
SUMAC_API sumac_status sumac_mpi_allreduce(sumac_queue *q, const sumac_op *op, sumac_view x,
                                           sumac_view out, const sumac_options *options,
                                           MPI_Comm comm);

/* Likewise, but only `root` gets the results. Elsewhere `out` gives just their number, and may be
 * absent. */
SUMAC_API sumac_status sumac_mpi_reduce(sumac_queue *q, const sumac_op *op, sumac_view x,
                                        sumac_view out, const sumac_options *options, int root,
                                        MPI_Comm comm);

/* sumac_reduce_many() of the whole arrays, in one collective. `out` has rank 1. */
SUMAC_API sumac_status sumac_mpi_allreduce_many(sumac_queue *q, const sumac_term *terms, int count,
                                                sumac_view out, const sumac_options *options,
                                                MPI_Comm comm);

/* Replaces each of `count` host accumulators with the merge of all ranks' in rank order, as
 * sumac_merge() would: no location is renumbered. With SUMAC_EXACT_SUM these are sumac_exacts. */
SUMAC_API sumac_status sumac_mpi_merge(const sumac_op *op, sumac_type input, void *accumulators,
                                       int64_t count, const sumac_options *options, MPI_Comm comm);

/* sumac_reduce_by_index() and sumac_histogram() of the whole arrays, with the same results on every
 * rank, however the elements are dealt. Every rank has all the bins, and the same edges. Locations
 * are numbered as above. Each rank's results start from its own initial values. */
SUMAC_API sumac_status sumac_mpi_reduce_by_index(sumac_queue *q, const sumac_op *op, sumac_view x,
                                                 sumac_view indices, sumac_view out,
                                                 const sumac_options *options, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_histogram(sumac_queue *q, sumac_view x, sumac_view edges,
                                           sumac_view out, const sumac_options *options,
                                           MPI_Comm comm);

/* Replaces each bin with the exact sum of all ranks', which were created with the same count and
 * range. A term that did not fit on any rank is then reported on all, when the bins are read. */
SUMAC_API sumac_status sumac_mpi_merge_bins(sumac_queue *q, sumac_bins bins, MPI_Comm comm);

/* sumac_quantiles() of the whole array, with the same results on every rank, however the elements
 * are dealt. The parts lie along the reduced axes. The ranks must also agree on the fractions, and
 * on SUMAC_LOWER and SUMAC_HIGHER. Only counts travel, in a few rounds. */
SUMAC_API sumac_status sumac_mpi_quantiles(sumac_queue *q, sumac_view x, const double *fractions,
                                           int count, sumac_view out, const sumac_options *options,
                                           MPI_Comm comm);

/* A collective under way. */
typedef struct sumac_mpi_request sumac_mpi_request;

/* The non-blocking forms return when this rank's part is reduced, so the inputs may then change.
 * `q`, the array of `out` and any initial values for each result must last until sumac_mpi_wait()
 * or sumac_mpi_test() ends the request, which is when the results are written and any rank's bad
 * argument is reported. A start that fails sets *request to NULL. A message of over 4 MiB is
 * refused. */
SUMAC_API sumac_status sumac_mpi_iallreduce(sumac_queue *q, const sumac_op *op, sumac_view x,
                                            sumac_view out, const sumac_options *options,
                                            MPI_Comm comm, sumac_mpi_request **request);
SUMAC_API sumac_status sumac_mpi_iallreduce_many(sumac_queue *q, const sumac_term *terms, int count,
                                                 sumac_view out, const sumac_options *options,
                                                 MPI_Comm comm, sumac_mpi_request **request);

/* Ends the request, returns its status and sets *request to NULL. One that is NULL has ended. */
SUMAC_API sumac_status sumac_mpi_wait(sumac_mpi_request **request);

/* Sets *done to whether sumac_mpi_wait() would return at once, and if so does what it does. */
SUMAC_API sumac_status sumac_mpi_test(sumac_mpi_request **request, int *done);

/* This rank's part of one scan through the whole array. options->total takes the result of the
 * whole array, and the initial value starts it. There are no axes, offsets or heads. */
SUMAC_API sumac_status sumac_mpi_inclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x,
                                                sumac_view out, const sumac_options *options,
                                                MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exclusive_scan(sumac_queue *q, const sumac_op *op, sumac_view x,
                                                sumac_view out, const sumac_options *options,
                                                MPI_Comm comm);

/* Sets *first_index to the sum of `n` over the lower ranks. */
SUMAC_API sumac_status sumac_mpi_first_index(int64_t n, int64_t *first_index, MPI_Comm comm);

/* Deals a node's usable devices in turn to its ranks, and sets *device to this rank's. A rank that
 * has none gets SUMAC_ERROR_UNAVAILABLE, which does not concern the others. */
SUMAC_API sumac_status sumac_mpi_pick_device(int *device, MPI_Comm comm);

/* One-line forms of sumac_mpi_allreduce(), for T in f32 and f64, with the result on the host:
 *   sumac_mpi_exact_sum_T(q, x, n, &r, comm)      also exact_asum and exact_sumsq
 *   sumac_mpi_exact_dot_T(q, x, y, n, &r, comm)
 * In C, the same names without _T choose by the type of x. */
SUMAC_API sumac_status sumac_mpi_exact_sum_f32(sumac_queue *q, const float *x, int64_t n,
                                               float *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_sum_f64(sumac_queue *q, const double *x, int64_t n,
                                               double *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_asum_f32(sumac_queue *q, const float *x, int64_t n,
                                                float *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_asum_f64(sumac_queue *q, const double *x, int64_t n,
                                                double *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_sumsq_f32(sumac_queue *q, const float *x, int64_t n,
                                                 float *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_sumsq_f64(sumac_queue *q, const double *x, int64_t n,
                                                 double *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_dot_f32(sumac_queue *q, const float *x, const float *y,
                                               int64_t n, float *result, MPI_Comm comm);
SUMAC_API sumac_status sumac_mpi_exact_dot_f64(sumac_queue *q, const double *x, const double *y,
                                               int64_t n, double *result, MPI_Comm comm);

#ifndef __cplusplus
#define sumac_mpi_exact_sum(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_mpi_exact_sum, __VA_ARGS__)
#define sumac_mpi_exact_asum(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_mpi_exact_asum, __VA_ARGS__)
#define sumac_mpi_exact_sumsq(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_mpi_exact_sumsq, __VA_ARGS__)
#define sumac_mpi_exact_dot(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_mpi_exact_dot, __VA_ARGS__)
#endif

#endif
