/* The plain reduction clause on the device. It has a process of its own, because Sumac changes how
 * a process waits for the GPU. With BENCH_SPIN, it lets Sumac do that. */
#include "bench.h"

#include <math.h>
#include <sumac/queue.h>

#define ELEMENT float
#define WIDE float
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#define NAMED(name) name##_f32
#include "clause_loops.h"

#define ELEMENT double
#define WIDE double
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#define NAMED(name) name##_f64
#include "clause_loops.h"

#define ELEMENT int32_t
#define WIDE int64_t
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#define NAMED(name) name##_i32
#include "clause_loops.h"

bench_call bench_prepare(bench_case *c) {
  static const bench_call *const calls[SUMAC_CF64 + 1] = {
      [SUMAC_F32] = calls_f32, [SUMAC_F64] = calls_f64, [SUMAC_I32] = calls_i32};
#ifdef BENCH_SPIN
  static void *first_use;
  if (!first_use && sumac_alloc(NULL, 1, &first_use) != SUMAC_OK)
    bench_fail(sumac_last_error());
#endif
  bool known = bench_is_flat(c) && calls[c->type] && c->job->op <= SUMAC_BUILTIN_ARGMAX;
  return known ? calls[c->type][c->job->op] : NULL;
}
