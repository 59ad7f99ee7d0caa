/* The latency of an allreduce of one value a rank: Sumac's against MPI_Allreduce of a double.
 *
 *   mpirun -n 16 --bind-to core bench-mpi-allreduce */
#include <stdio.h>
#include <stdlib.h>
#include <sumac/mpi.h>

enum { BATCHES = 101, CALLS = 100 };
enum contender { PLAIN_MPI, EXACT_F64, EXACT_F32, EXACT_DOT_F64, SUM_F64, ARGMAX_F64, CONTENDERS };

static const char *const names[CONTENDERS] = {"MPI_Allreduce f64", "exact sum f64", "exact sum f32",
                                              "exact dot f64",     "sum f64",       "argmax f64"};

/* Returns the result as a double, or -1 after a failure. */
static double run(enum contender contender, double x) {
  const float narrow_x = (float)x;
  float narrow = -1;
  sumac_location_f64 found = {.value = -1};
  switch (contender) {
  case PLAIN_MPI:
    MPI_Allreduce(&x, &found.value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    break;
  case EXACT_F64:
    sumac_mpi_exact_sum(NULL, &x, 1, &found.value, MPI_COMM_WORLD);
    break;
  case EXACT_F32:
    sumac_mpi_exact_sum(NULL, &narrow_x, 1, &narrow, MPI_COMM_WORLD);
    return narrow;
  case EXACT_DOT_F64:
    sumac_mpi_exact_dot(NULL, &x, &x, 1, &found.value, MPI_COMM_WORLD);
    break;
  case SUM_F64:
    sumac_mpi_allreduce(NULL, SUMAC_SUM, SUMAC_ARRAY(&x, 1), SUMAC_SCALAR(&found.value), NULL,
                        MPI_COMM_WORLD);
    break;
  default:
    sumac_mpi_allreduce(NULL, SUMAC_ARGMAX, SUMAC_ARRAY(&x, 1), SUMAC_SCALAR(&found), NULL,
                        MPI_COMM_WORLD);
  }
  return found.value;
}

/* Microseconds a call, on the slowest rank. */
static double time_batch(enum contender contender, int rank, int ranks) {
  const double x = 0.1 * (rank + 1);
  const double sum = 0.05 * ranks * (ranks + 1);
  const double expected = contender == ARGMAX_F64      ? 0.1 * ranks
                          : contender == EXACT_DOT_F64 ? 0.1 * sum * (2 * ranks + 1) / 3
                                                       : sum;
  double result = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int call = 0; call < CALLS; call++)
    result = run(contender, x);
  double time = (MPI_Wtime() - start) * 1e6 / CALLS;
  if (!(result > expected * 0.99999 && result < expected * 1.00001)) {
    fprintf(stderr, "%s gave %g, not %g. %s\n", names[contender], result, expected,
            sumac_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return time;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  int rank;
  int ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  /* In turns, so that all meet the same noise. */
  double times[CONTENDERS][BATCHES];
  for (int batch = 0; batch < BATCHES; batch++)
    for (enum contender c = PLAIN_MPI; c < CONTENDERS; c++)
      times[c][batch] = time_batch(c, rank, ranks);
  if (rank == 0)
    printf("%d ranks, median of %d batches of %d calls\n", ranks, BATCHES, CALLS);
  for (enum contender c = PLAIN_MPI; c < CONTENDERS && rank == 0; c++) {
    qsort(times[c], BATCHES, sizeof(double), compare);
    const double median = times[c][BATCHES / 2];
    const double ratio = median / times[PLAIN_MPI][BATCHES / 2];
    const char *const verdict = ratio <= 2 ? "  meets the target of 2" : "  MISSES the target of 2";
    printf("%-18s %7.2f us %5.2f x%s\n", names[c], median, ratio,
           c == EXACT_F64 || c == EXACT_F32 ? verdict : "");
  }
  MPI_Finalize();
  return EXIT_SUCCESS;
}
