/* When the CPU executor uses threads. Results never depend on the answer. */
#pragma once

#include "cpu/scratch.h"

typedef void sumac_loop_body(const void *context, int64_t i, void *room);
typedef void sumac_team_body(void *context, int thread, int threads, void *room);

/* How many threads are worth starting for `jobs` independent jobs that read `bytes` together. One
 * inside the caller's parallel region and in a forked child; start no team then. With `scratch`,
 * each has a room there. */
int sumac_cpu_threads(struct sumac_cpu_scratch *scratch, int64_t jobs, int64_t bytes);

/* Calls the body on each of at most `threads` threads of the program's OpenMP runtime. */
void sumac_cpu_team(struct sumac_cpu_scratch *scratch, int threads, sumac_team_body *body,
                    void *context);

/* Calls body(context, i, room) for i < jobs. Each thread takes one stretch of them, as in a
 * caller's own static loop, so that it reads the pages that it touched first. `scratch` is NULL for
 * a body that needs no room. */
void sumac_cpu_for(struct sumac_cpu_scratch *scratch, int64_t jobs, int64_t bytes,
                   sumac_loop_body *body, const void *context);
