/* Sumac's warp collectives in a loop, as in cub_warp.cu. */
#include "sumac.h"

#include <sumac/operators.h>
#include <sumac/warp.h>

enum { THREADS = 256, LANES = 32 };

struct warp_job {
  const void *x;
  void *out;
  bool scan;
};

#define ELEMENT float
#define NAMED(name) name##_f32
#include "sumac_warp_loops.h"
#define ELEMENT uint32_t
#define NAMED(name) name##_u32
#include "sumac_warp_loops.h"

static const char *launch(bench_case *c) {
  struct warp_job job = {c->operands[0].memory, c->out, c->kind == BENCH_WARP_SCAN};
  int device = bench_device() >= 0 ? bench_device() : omp_get_initial_device();
  return bench_failure((c->type == SUMAC_F32 ? collectives_f32_launch : collectives_u32_launch)(
      device, (int)(c->count / THREADS), THREADS, 0, &job));
}

bench_call bench_prepare_warp(bench_case *c) {
  c->warp_width = LANES;
  if (c->count % THREADS != 0 || (c->type != SUMAC_F32 && c->type != SUMAC_U32))
    return NULL;
  /* The first reduction on a device sets how the process waits for it. Without this one, the time
   * would depend on which cases came before. */
  sumac_view sum = sumac_on_host(sumac_scalar(c->result, c->type));
  if (sumac_reduce(bench_sumac.queue, SUMAC_SUM, bench_sumac.inputs[0], sum, NULL) != SUMAC_OK)
    bench_fail(sumac_last_error());
  return launch;
}
