/* What a user would write for the CPU: `omp simd` loops, built at -O3 for the machine at hand. */
#include "bench.h"

#include <math.h>

#define ELEMENT float
#define NAMED(name) name##_f32
#include "simd_loops.h"
#define ELEMENT double
#define NAMED(name) name##_f64
#include "simd_loops.h"

/* The machine's read bandwidth: the cheapest loop that cannot skip a load. */
static const char *read_memory(bench_case *c) {
  const uint64_t *x = c->operands[0].memory;
  int64_t n = c->count;
  uint64_t bits = 0;
#pragma omp parallel for simd reduction(^ : bits)
  for (int64_t i = 0; i < n; i++)
    bits ^= x[i];
  *(uint64_t *)c->result = bits;
  return NULL;
}

bench_call bench_prepare(bench_case *c) {
  if (bench_is_flat(c) && c->job->op == SUMAC_BUILTIN_XOR && c->type == SUMAC_U64)
    return read_memory;
  if (c->threads != 1 || (c->type != SUMAC_F32 && c->type != SUMAC_F64))
    return NULL;
  if (c->kind == BENCH_SCAN)
    return c->type == SUMAC_F32 ? scan_f32 : scan_f64;
  if (!bench_is_flat(c) || c->job->op > SUMAC_BUILTIN_DOT)
    return NULL;
  return (c->type == SUMAC_F32 ? calls_f32 : calls_f64)[c->job->op];
}
