/* A bad SUMAC_ variable on one rank is an error on all. Variables are read once in a process, so
 * this is a program of its own. */
#include "support/harness.h"

#include <stdlib.h>
#include <sumac/mpi.h>

int main(int argc, char **argv) {
  int rank;
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1)
    setenv("SUMAC_ISA", "abacus", 1);
  const sumac_status expected = rank == 1 ? SUMAC_ERROR_ENVIRONMENT : SUMAC_ERROR_REMOTE;
  double x = 1;
  double result = -1;
  const sumac_view in = SUMAC_ARRAY(&x, 1);
  const sumac_view out = SUMAC_ARRAY(&result, 1);
  const sumac_term term = {SUMAC_SUM, .x = in};
  assert_status(sumac_mpi_exact_sum(NULL, &x, 1, &result, MPI_COMM_WORLD), expected);
  assert_status(sumac_mpi_allreduce(NULL, SUMAC_MEAN, in, out, NULL, MPI_COMM_WORLD), expected);
  assert_status(sumac_mpi_allreduce_many(NULL, &term, 1, out, NULL, MPI_COMM_WORLD), expected);
  assert_status(sumac_mpi_inclusive_scan(NULL, SUMAC_MAX, in, out, NULL, MPI_COMM_WORLD), expected);
  assert_true(result == -1);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
