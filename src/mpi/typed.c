/* The one-line forms. A solver waits for these in every iteration, so they keep their message on
 * the stack and take no request. It is the message that sumac_mpi_allreduce() would send. */
#include "src/mpi/steps.h"
#include "src/mpi/window.h"

#include <string.h>

static sumac_status pack_local_sum(sumac_queue *q, const sumac_op *op, const sumac_view *x,
                                   const sumac_options *options, const struct packing *packing,
                                   uint64_t *packed) {
  _Alignas(64) sumac_exact sum;
  const sumac_view accumulator = {
      .data = &sum, .type = SUMAC_STRUCT(sumac_exact), .memory = SUMAC_MEMORY_HOST};
  const sumac_status status =
      sumac_mpi_settle(q, sumac_accumulate(q, op, *x, accumulator, options));
  if (status != SUMAC_OK || sumac_mpi_pack_sum(packing, &sum, packed))
    return status;
  return sumac_fail(SUMAC_ERROR_DATA, "x: its sum is too large to send");
}

static sumac_status reduce_vector(sumac_queue *q, const sumac_op *op, sumac_type type,
                                  const void *x, int64_t n, void *result,
                                  const sumac_options *options, MPI_Comm comm) {
  const sumac_view view = sumac_vector(x, type, n);
  const sumac_view out = {.data = result, .type = type, .memory = SUMAC_MEMORY_HOST};
  if (!sumac_mpi_is_host_float(&out))
    return sumac_mpi_allreduce(q, op, view, out, options, comm);
  struct group group;
  sumac_status status = sumac_mpi_join(comm, &group);
  if (status != SUMAC_OK)
    return status;

  const struct packing packing = sumac_mpi_packing(type, sumac_mpi_exact_factors(op), group.size);
  uint64_t message[MESSAGE_SUM + SUMAC_EXACT_WORDS];
  uint64_t *const packed = message + MESSAGE_SUM;
  memset(packed, 0, (size_t)sumac_mpi_packed_words(&packing) * sizeof *packed);
  status = pack_local_sum(q, op, &view, options, &packing, packed);
  struct signature signature = {{0}};
  sumac_mpi_sign_part(&signature, &(struct part){.op = op, .input = type, .results = 1});
  sumac_mpi_write_header(&signature, sumac_mpi_failure_word(group.rank, status), message);
  const int code = sumac_mpi_allreduce_one_sum(&packing, message, &group);
  if (code != MPI_SUCCESS)
    return sumac_mpi_status(code);
  if (status == SUMAC_OK)
    status = sumac_mpi_check_header(&signature, message, group.size);
  if (status != SUMAC_OK)
    return status;
  double rounded;
  sumac_mpi_round_sum(&packing, packed, type, &rounded);
  /* The result may be on a device. */
  return sumac_copy(NULL, result, &rounded, sumac_type_size(type));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a parameter is a type. */
#define OF_ONE(name, OP, Real)                                                                     \
  sumac_status sumac_mpi_##name(sumac_queue *q, const Real *x, int64_t n, Real *result,            \
                                MPI_Comm comm) {                                                   \
    return reduce_vector(q, OP, SUMAC_TYPE_OF(result), x, n, result, NULL, comm);                  \
  }
#define DOT(name, Real)                                                                            \
  sumac_status sumac_mpi_##name(sumac_queue *q, const Real *x, const Real *y, int64_t n,           \
                                Real *result, MPI_Comm comm) {                                     \
    return reduce_vector(q, SUMAC_EXACT_DOT, SUMAC_TYPE_OF(result), x, n, result,                  \
                         SUMAC_OPTIONS(.y = sumac_vector(y, SUMAC_TYPE_OF(result), n)), comm);     \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

OF_ONE(exact_sum_f32, SUMAC_EXACT_SUM, float)
OF_ONE(exact_sum_f64, SUMAC_EXACT_SUM, double)
OF_ONE(exact_asum_f32, SUMAC_EXACT_ASUM, float)
OF_ONE(exact_asum_f64, SUMAC_EXACT_ASUM, double)
OF_ONE(exact_sumsq_f32, SUMAC_EXACT_SUMSQ, float)
OF_ONE(exact_sumsq_f64, SUMAC_EXACT_SUMSQ, double)
DOT(exact_dot_f32, float)
DOT(exact_dot_f64, double)
