/* The one-line forms. */
#include <sumac/mpi.h>

static sumac_status reduce_vector(sumac_queue *q, const sumac_op *op, sumac_type type,
                                  const void *x, int64_t n, void *result,
                                  const sumac_options *options, MPI_Comm comm) {
  const sumac_view out = {.data = result, .type = type, .memory = SUMAC_MEMORY_HOST};
  return sumac_mpi_allreduce(q, op, sumac_vector(x, type, n), out, options, comm);
}

sumac_status sumac_mpi_exact_sum_f32(sumac_queue *q, const float *x, int64_t n, float *result,
                                     MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_SUM, SUMAC_F32, x, n, result, NULL, comm);
}

sumac_status sumac_mpi_exact_sum_f64(sumac_queue *q, const double *x, int64_t n, double *result,
                                     MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_SUM, SUMAC_F64, x, n, result, NULL, comm);
}

sumac_status sumac_mpi_exact_asum_f32(sumac_queue *q, const float *x, int64_t n, float *result,
                                      MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_ASUM, SUMAC_F32, x, n, result, NULL, comm);
}

sumac_status sumac_mpi_exact_asum_f64(sumac_queue *q, const double *x, int64_t n, double *result,
                                      MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_ASUM, SUMAC_F64, x, n, result, NULL, comm);
}

sumac_status sumac_mpi_exact_sumsq_f32(sumac_queue *q, const float *x, int64_t n, float *result,
                                       MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_SUMSQ, SUMAC_F32, x, n, result, NULL, comm);
}

sumac_status sumac_mpi_exact_sumsq_f64(sumac_queue *q, const double *x, int64_t n, double *result,
                                       MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_SUMSQ, SUMAC_F64, x, n, result, NULL, comm);
}

sumac_status sumac_mpi_exact_dot_f32(sumac_queue *q, const float *x, const float *y, int64_t n,
                                     float *result, MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_DOT, SUMAC_F32, x, n, result,
                       SUMAC_OPTIONS(.y = sumac_vector(y, SUMAC_F32, n)), comm);
}

sumac_status sumac_mpi_exact_dot_f64(sumac_queue *q, const double *x, const double *y, int64_t n,
                                     double *result, MPI_Comm comm) {
  return reduce_vector(q, SUMAC_EXACT_DOT, SUMAC_F64, x, n, result,
                       SUMAC_OPTIONS(.y = sumac_vector(y, SUMAC_F64, n)), comm);
}
