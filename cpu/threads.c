#include "cpu/threads.h"

#include "cpu/forks.h"
#include "cpu/tuning.h"
#include "src/core/float_mode.h"
#include <omp.h>

/* The rooms may take this much, or a 128th of the input. */
enum { ALL_ROOMS_BYTES = 11 << 20 };

int sumac_cpu_threads(struct sumac_cpu_scratch *scratch, int64_t jobs, int64_t bytes) {
  int64_t threads = sumac_lesser(jobs, bytes / BYTES_PER_THREAD);
  if (threads < 2 || sumac_is_forked_child() || omp_in_parallel())
    return 1;
  threads = sumac_lesser(threads, omp_get_max_threads());
  if (!scratch)
    return (int)threads;
  threads = sumac_lesser(threads, sumac_greater(ALL_ROOMS_BYTES, bytes / 128) / SUMAC_ROOM_BYTES);
  /* One thread gives the same result, and some outputs may be written already. */
  return sumac_reserve(&scratch->context, &scratch->other_rooms,
                       (size_t)(threads - 1) * SUMAC_ROOM_BYTES)
             ? 1
             : (int)threads;
}

/* A function of its own, because Clang starts its runtime on entering one that has a region. */
__attribute__((noinline)) static void for_in_threads(struct sumac_cpu_scratch *scratch, int threads,
                                                     int64_t jobs, sumac_loop_body *body,
                                                     const void *context) {
#pragma omp parallel num_threads(threads)
  {
    void *room = scratch ? sumac_room_of(scratch, omp_get_thread_num()) : NULL;
    const sumac_float_mode mode = sumac_enter_default_float_mode();
#pragma omp for schedule(static) nowait
    for (int64_t i = 0; i < jobs; i++)
      body(context, i, room);
    sumac_restore_float_mode(mode);
  }
}

void sumac_cpu_for(struct sumac_cpu_scratch *scratch, int64_t jobs, int64_t bytes,
                   sumac_loop_body *body, const void *context) {
  const int threads = sumac_cpu_threads(scratch, jobs, bytes);
  if (threads > 1) {
    for_in_threads(scratch, threads, jobs, body, context);
    return;
  }
  for (int64_t i = 0; i < jobs; i++)
    body(context, i, scratch ? scratch->first_room : NULL);
}
