/* Sumac's side on either executor, and the loop that a CPU's user would write. */
#include "call.h"

#include <string.h>

BENCH_SIDE(sum_by_index) {
  return sumac_reduce_by_index(NULL, SUMAC_SUM, SUMAC_ARRAY(call->x, call->n),
                               SUMAC_ARRAY(call->indices, call->n),
                               SUMAC_ARRAY((double *)call->out, call->bins), NULL);
}

BENCH_SIDE(count_by_index) {
  return sumac_reduce_by_index(NULL, SUMAC_COUNT, (sumac_view){0},
                               SUMAC_ARRAY(call->indices, call->n),
                               SUMAC_ARRAY((int32_t *)call->out, call->bins), NULL);
}

BENCH_SIDE(histogram) {
  return sumac_histogram(NULL, SUMAC_ARRAY(call->indices, call->n),
                         SUMAC_ARRAY(call->edges, call->bins + 1),
                         SUMAC_ARRAY((int32_t *)call->out, call->bins), NULL);
}

BENCH_SIDE(omp_atomic) {
  double *out = memset(call->out, 0, (size_t)call->bins * sizeof *out);
#pragma omp parallel for
  for (int64_t i = 0; i < call->n; i++)
#pragma omp atomic
    out[call->indices[i]] += call->x[i];
  return 0;
}
