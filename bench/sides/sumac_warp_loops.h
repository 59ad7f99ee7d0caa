/* The kernel of sumac_warp.c for one ELEMENT. Included once for each type. */
#define ADD(suffix) SUMAC_PASTE(NAMED(sumac_add), suffix)

SUMAC_INLINE void NAMED(collectives)(const struct warp_job *job) {
  int64_t i = (int64_t)sumac_team_id() * THREADS + sumac_thread_id();
  ELEMENT own = ((const ELEMENT *)job->x)[i];
  ELEMENT total = 0;
  if (job->scan) {
    for (int round = 0; round < BENCH_WARP_ROUNDS; round++)
      total += ADD(warp_inclusive_scan)(own + (ELEMENT)round, LANES, LANES);
  } else {
    for (int round = 0; round < BENCH_WARP_ROUNDS; round++)
      total += ADD(warp_reduce)(own + (ELEMENT)round, LANES, LANES);
  }
  ((ELEMENT *)job->out)[i] = total;
}
#define SUMAC_KERNEL_NAME NAMED(collectives)
#define SUMAC_KERNEL_ARGUMENTS struct warp_job
#include <sumac/define_kernel.h>

#undef ADD
#undef ELEMENT
#undef NAMED
