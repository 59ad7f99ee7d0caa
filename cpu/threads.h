/* When the CPU executor uses threads. Results never depend on the answer. */
#ifndef SUMAC_CPU_THREADS_H
#define SUMAC_CPU_THREADS_H

#include <stdint.h>

typedef void sumac_loop_body(const void *context, int64_t i);

/* How many threads are worth starting for `jobs` independent jobs that read `bytes` together. One
 * inside the caller's parallel region and in a forked child; enter no OpenMP construct then. */
int sumac_cpu_threads(int64_t jobs, int64_t bytes);

/* Calls body(context, i) for i < jobs. Each thread takes one stretch of them, as in a caller's own
 * static loop, so that it reads the pages that it touched first. */
void sumac_cpu_for(int64_t jobs, int64_t bytes, sumac_loop_body *body, const void *context);

#endif
