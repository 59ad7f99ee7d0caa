/* What the fragments of docs/mpi.md take as given. */
#include <omp.h>
#include <sumac/mpi.h>

extern MPI_Comm comm;
extern double *cells, *field, *sums, *residual, *preconditioned, *results, *p, *w, rr;
extern int64_t n, my_count, layers, my_rows, my_columns, entries;
extern sumac_view r, counts;
void apply_matrix(const double *p, double *w);
