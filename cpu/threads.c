#include "cpu/threads.h"

#include "cpu/forks.h"
#include "cpu/tuning.h"
#include "src/core/callers_openmp.h"
#include "src/core/float_mode.h"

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

struct team {
  struct sumac_cpu_scratch *scratch;
  sumac_team_body *body;
  void *context;
};

static void run_member(void *data) {
  const struct team *team = data;
  const int thread = omp_get_thread_num();
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  team->body(team->context, thread, omp_get_num_threads(),
             team->scratch ? sumac_room_of(team->scratch, thread) : NULL);
  sumac_restore_float_mode(mode);
}

void sumac_cpu_team(struct sumac_cpu_scratch *scratch, int threads, sumac_team_body *body,
                    void *context) {
  GOMP_parallel(run_member, &(struct team){scratch, body, context}, (unsigned)threads, 0);
}

struct loop {
  int64_t jobs;
  sumac_loop_body *body;
  const void *context;
};

static void run_stretch(void *context, int thread, int threads, void *room) {
  const struct loop *loop = context;
  const int64_t share = loop->jobs / threads;
  const int64_t longer = loop->jobs % threads;
  const int64_t first = thread * share + sumac_lesser(thread, longer);
  for (int64_t i = first; i < first + share + (thread < longer); i++)
    loop->body(loop->context, i, room);
}

void sumac_cpu_for(struct sumac_cpu_scratch *scratch, int64_t jobs, int64_t bytes,
                   sumac_loop_body *body, const void *context) {
  const int threads = sumac_cpu_threads(scratch, jobs, bytes);
  if (threads > 1) {
    sumac_cpu_team(scratch, threads, run_stretch, &(struct loop){jobs, body, context});
    return;
  }
  for (int64_t i = 0; i < jobs; i++)
    body(context, i, scratch ? scratch->first_room : NULL);
}
