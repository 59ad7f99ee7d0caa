/* The Fortran module's way into the MPI layer. The module calls through the pointers in a
 * communicator, so that it names no symbol of libsumac_mpi itself. */
#include "src/core/error.h"
#include "src/mpi/tiles.h"

/* The module's type sumac_comm. */
typedef struct sumac_fortran_comm sumac_fortran_comm;
struct sumac_fortran_comm {
  sumac_status (*reduce)(const sumac_fortran_comm *comm, sumac_queue *q, const sumac_op *op,
                         const sumac_view *x, const sumac_view *out, const sumac_options *options,
                         sumac_mpi_request **request);
  sumac_status (*scan)(const sumac_fortran_comm *comm, int inclusive, sumac_queue *q,
                       const sumac_op *op, const sumac_view *x, const sumac_view *out,
                       const sumac_options *options);
  sumac_status (*join)(const sumac_fortran_comm *comm, sumac_status status, const sumac_view *x,
                       int dim, const int64_t *origin, int64_t *extents);
  sumac_status (*many)(const sumac_fortran_comm *comm, sumac_queue *q, const sumac_term *terms,
                       int count, const sumac_view *out, const sumac_options *options,
                       sumac_mpi_request **request);
  sumac_status (*merge)(const sumac_fortran_comm *comm, const sumac_view *totals);
  sumac_status (*pick_device)(const sumac_fortran_comm *comm, int *device);
  sumac_status (*wait)(sumac_mpi_request **request);
  sumac_status (*test)(sumac_mpi_request **request, int *done);
  sumac_status (*bin)(const sumac_fortran_comm *comm, int has_edges, sumac_queue *q,
                      const sumac_op *op, const sumac_view *x, const sumac_view *marks,
                      const sumac_view *out, const sumac_options *options);
  sumac_status (*merge_bins)(const sumac_fortran_comm *comm, sumac_queue *q,
                             const sumac_bins *bins);
  sumac_status (*quantiles)(const sumac_fortran_comm *comm, sumac_queue *q, const sumac_view *x,
                            const double *fractions, int count, const sumac_view *out,
                            const sumac_options *options);
  int handle, has_root, root;
};

static sumac_view refused_with_root(const sumac_fortran_comm *comm, sumac_view x) {
  if (comm->has_root)
    x.problem = "a communicator with a root serves only a single blocking reduction";
  return x;
}

static sumac_status reduce(const sumac_fortran_comm *comm, sumac_queue *q, const sumac_op *op,
                           const sumac_view *x, const sumac_view *out, const sumac_options *options,
                           sumac_mpi_request **request) {
  MPI_Comm ranks = MPI_Comm_f2c(comm->handle);
  if (request)
    return sumac_mpi_iallreduce(q, op, refused_with_root(comm, *x), *out, options, ranks, request);
  if (comm->has_root)
    return sumac_mpi_reduce(q, op, *x, *out, options, comm->root, ranks);
  return sumac_mpi_allreduce(q, op, *x, *out, options, ranks);
}

static sumac_status scan(const sumac_fortran_comm *comm, int inclusive, sumac_queue *q,
                         const sumac_op *op, const sumac_view *x, const sumac_view *out,
                         const sumac_options *options) {
  return (inclusive ? sumac_mpi_inclusive_scan : sumac_mpi_exclusive_scan)(
      q, op, refused_with_root(comm, *x), *out, options, MPI_Comm_f2c(comm->handle));
}

static sumac_status join(const sumac_fortran_comm *comm, sumac_status status, const sumac_view *x,
                         int dim, const int64_t *origin, int64_t *extents) {
  struct group group;
  const sumac_status joined = sumac_mpi_join(MPI_Comm_f2c(comm->handle), &group);
  return joined != SUMAC_OK
             ? joined
             : sumac_mpi_join_tiles(&group, status, &(struct tile){x, dim, origin}, extents);
}

static sumac_status many(const sumac_fortran_comm *comm, sumac_queue *q, const sumac_term *terms,
                         int count, const sumac_view *out, const sumac_options *options,
                         sumac_mpi_request **request) {
  MPI_Comm ranks = MPI_Comm_f2c(comm->handle);
  const sumac_view results = refused_with_root(comm, *out);
  return request ? sumac_mpi_iallreduce_many(q, terms, count, results, options, ranks, request)
                 : sumac_mpi_allreduce_many(q, terms, count, results, options, ranks);
}

static sumac_status merge(const sumac_fortran_comm *comm, const sumac_view *totals) {
  const char *problem = refused_with_root(comm, *totals).problem;
  int64_t count = 1;
  for (int axis = 0; axis < totals->rank; axis++)
    count *= totals->extents[axis];
  /* A null pointer fails on every rank. */
  const sumac_status status =
      sumac_mpi_merge(SUMAC_EXACT_SUM, SUMAC_F64, problem ? NULL : totals->data, count, NULL,
                      MPI_Comm_f2c(comm->handle));
  return problem ? sumac_fail(SUMAC_ERROR_ARGUMENT, "total: %s", problem) : status;
}

/* The marks are indices, or a histogram's edges. */
static sumac_status bin(const sumac_fortran_comm *comm, int has_edges, sumac_queue *q,
                        const sumac_op *op, const sumac_view *x, const sumac_view *marks,
                        const sumac_view *out, const sumac_options *options) {
  MPI_Comm ranks = MPI_Comm_f2c(comm->handle);
  const sumac_view results = refused_with_root(comm, *out);
  return has_edges ? sumac_mpi_histogram(q, *x, *marks, results, options, ranks)
                   : sumac_mpi_reduce_by_index(q, op, *x, *marks, results, options, ranks);
}

static sumac_status merge_bins(const sumac_fortran_comm *comm, sumac_queue *q,
                               const sumac_bins *bins) {
  const char *problem = refused_with_root(comm, (sumac_view){0}).problem;
  const sumac_status status =
      sumac_mpi_merge_bins(q, problem ? (sumac_bins){0} : *bins, MPI_Comm_f2c(comm->handle));
  return problem ? sumac_fail(SUMAC_ERROR_ARGUMENT, "bins: %s", problem) : status;
}

static sumac_status quantiles(const sumac_fortran_comm *comm, sumac_queue *q, const sumac_view *x,
                              const double *fractions, int count, const sumac_view *out,
                              const sumac_options *options) {
  return sumac_mpi_quantiles(q, *x, fractions, count, refused_with_root(comm, *out), options,
                             MPI_Comm_f2c(comm->handle));
}

static sumac_status pick_device(const sumac_fortran_comm *comm, int *device) {
  return sumac_mpi_pick_device(device, MPI_Comm_f2c(comm->handle));
}

/* The module's function sumac_mpi_comm(). `root` is NULL when absent. */
SUMAC_API sumac_fortran_comm sumac_mpi_fortran_comm(const int *handle, const int *root) {
  return (sumac_fortran_comm){.reduce = reduce,
                              .scan = scan,
                              .join = join,
                              .many = many,
                              .merge = merge,
                              .pick_device = pick_device,
                              .wait = sumac_mpi_wait,
                              .test = sumac_mpi_test,
                              .bin = bin,
                              .merge_bins = merge_bins,
                              .quantiles = quantiles,
                              .handle = *handle,
                              .has_root = root != NULL,
                              .root = root ? *root : 0};
}

SUMAC_API sumac_fortran_comm sumac_mpi_fortran_wide_root(const int *handle, const int64_t *root) {
  return sumac_mpi_fortran_comm(handle, root ? &(int){(int)*root} : NULL);
}

SUMAC_API sumac_fortran_comm sumac_mpi_fortran_wide_comm(const int64_t *handle,
                                                         const int64_t *root) {
  return sumac_mpi_fortran_wide_root(&(int){(int)*handle}, root);
}
