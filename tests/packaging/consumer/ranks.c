/* Another project's call of the MPI layer. */
#include "expect.h"
#include <sumac/mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const double x[] = {1e100, 1, -1e100};
  double sum = 0;
  EXPECT_OK(sumac_mpi_exact_sum_f64(NULL, x, 3, &sum, MPI_COMM_SELF));
  EXPECT(sum == 1);
  return MPI_Finalize();
}
