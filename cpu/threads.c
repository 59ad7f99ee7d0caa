#include "cpu/threads.h"

#include "cpu/cpu.h"
#include "src/error.h"
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

/* What a thread must read to repay the cost of starting a parallel region. */
enum { BYTES_PER_THREAD = 512 << 10 };

/* GCC's runtime hangs in a parallel region after a fork. */
static bool forked;

static void note_fork(void) { forked = true; }

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, note_fork);
}

int sumac_cpu_threads(int64_t jobs, int64_t bytes) {
  int64_t useful = sumac_lesser(jobs, bytes / BYTES_PER_THREAD);
  if (useful < 2 || forked || omp_in_parallel())
    return 1;
  return (int)sumac_lesser(useful, omp_get_max_threads());
}

/* A function of its own, because Clang starts its runtime on entering one that has a region. */
__attribute__((noinline)) static void for_in_threads(int threads, int64_t jobs,
                                                     sumac_loop_body *body, const void *context) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int64_t i = 0; i < jobs; i++)
    body(context, i);
}

void sumac_cpu_for(int64_t jobs, int64_t bytes, sumac_loop_body *body, const void *context) {
  int threads = sumac_cpu_threads(jobs, bytes);
  if (threads > 1) {
    for_in_threads(threads, jobs, body, context);
    return;
  }
  for (int64_t i = 0; i < jobs; i++)
    body(context, i);
}

sumac_status sumac_host_reserve(struct sumac_buffer *buffer, size_t bytes) {
  enum { ALIGNMENT = 64 };
  if (bytes <= buffer->size)
    return SUMAC_OK;
  free(buffer->data);
  bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  buffer->data = aligned_alloc(ALIGNMENT, bytes);
  buffer->size = buffer->data ? bytes : 0;
  if (!buffer->data)
    return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of host memory for %zu bytes", bytes);
  return SUMAC_OK;
}
