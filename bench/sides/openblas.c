/* OpenBLAS. No element is negative, so asum stands for sum, and iamax for max and argmax. */
#include "bench.h"

#include <cblas.h>

static const char *call_blas(bench_case *c) {
  const void *x = c->operands[0].memory;
  const void *y = c->operands[1].memory;
  int n = (int)c->count;
  bool single = c->type == SUMAC_F32;
  void *result = c->result;
  double value = 0;
  switch (c->job->op) {
  case SUMAC_BUILTIN_SUM:
    value = single ? cblas_sasum(n, x, 1) : cblas_dasum(n, x, 1);
    break;
  case SUMAC_BUILTIN_DOT:
    value = single ? cblas_sdot(n, x, 1, y, 1) : cblas_ddot(n, x, 1, y, 1);
    break;
  case SUMAC_BUILTIN_NRM2:
    value = single ? cblas_snrm2(n, x, 1) : cblas_dnrm2(n, x, 1);
    break;
  case SUMAC_BUILTIN_MAX:
  case SUMAC_BUILTIN_ARGMAX: {
    size_t index = single ? cblas_isamax(n, x, 1) : cblas_idamax(n, x, 1);
    value = single ? ((const float *)x)[index] : ((const double *)x)[index];
    if (c->job->op == SUMAC_BUILTIN_ARGMAX) {
      *(int64_t *)result = (int64_t)index;
      result = (int64_t *)result + 1;
    }
    break;
  }
  default:
    return "not a case of this side";
  }
  if (single)
    *(float *)result = (float)value;
  else
    *(double *)result = value;
  return NULL;
}

bench_call bench_prepare(bench_case *c) {
  openblas_set_num_threads((int)c->threads);
  bool real = c->type == SUMAC_F32 || c->type == SUMAC_F64;
  return real && bench_is_flat(c) && c->count <= INT32_MAX ? call_blas : NULL;
}
