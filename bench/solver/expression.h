/* The expressions that the benchmark of a solver's calls times. */
#ifndef BENCH_SOLVER_EXPRESSION_H
#define BENCH_SOLVER_EXPRESSION_H

#include <sumac/sumac.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sum of factor * x[i]. */
sumac_status bench_scaled_sum(const float *x, int64_t n, float factor, float *sum);

struct bench_update {
  double *x, *r;
  const double *p, *ap;
  double alpha;
};

/* x += alpha * p and r -= alpha * ap. Gives r . r. */
sumac_status bench_update_and_dot(const struct bench_update *update, int64_t n, double *sum);

/* Compressed rows, and the vector that they multiply. */
struct bench_matrix {
  const int32_t *starts, *columns;
  const double *values, *x;
};

sumac_status bench_sparse_product(const struct bench_matrix *matrix, int64_t rows, int64_t entries,
                                  double *y);

#ifdef __cplusplus
}
#endif

#endif
