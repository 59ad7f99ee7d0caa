/* Shared by the files of Sumac's side, which serves both the CPU and the GPU. */
#ifndef BENCH_SIDES_SUMAC_H
#define BENCH_SIDES_SUMAC_H

#include "bench.h"

#include <sumac/sumac.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The current case in Sumac's terms, made before the clock starts. */
typedef struct bench_arguments {
  sumac_queue *queue;
  const sumac_op *op;
  sumac_view inputs[BENCH_MAX_OPERANDS], out, rest, indices, offsets;
  sumac_term terms[BENCH_FIELD_SUMS];
  sumac_options options;
} bench_arguments;
extern bench_arguments bench_sumac;

bench_call bench_prepare_users(const bench_case *c);
bench_call bench_prepare_warp(bench_case *c);

/* Absent where there is no C++ compiler. */
__attribute__((weak)) const char *bench_run_lambda(bench_case *c);
__attribute__((weak)) const char *bench_select_by_lambda(bench_case *c);

static inline const char *bench_failure(sumac_status status) {
  return status == SUMAC_OK ? NULL : sumac_last_error();
}

#ifdef __cplusplus
}
#endif

#endif
