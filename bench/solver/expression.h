/* The expression that the benchmark of short calls times. */
#ifndef BENCH_SOLVER_EXPRESSION_H
#define BENCH_SOLVER_EXPRESSION_H

#include <sumac/sumac.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sum of factor * x[i]. */
sumac_status bench_scaled_sum(const float *x, int64_t n, float factor, float *sum);

#ifdef __cplusplus
}
#endif

#endif
