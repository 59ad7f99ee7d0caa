/* Kernels that check their own results against serial loops. Each team is one trial. With
 * SUMAC_EXECUTOR=device they run on the default device, and else in the emulation.
 * The including file defines run_trial(). */
#ifndef TESTS_WARP_TRIAL_H
#define TESTS_WARP_TRIAL_H

#include "support/harness.h"
#include "support/random.h"

#include <sumac/warp.h>

/* One for each thread. */
struct verdict {
  int32_t checks, failed_line;
};

struct trials {
  int kind, width;
  struct verdict *verdicts;
};

SUMAC_INLINE void run_trial(int kind, int width, struct verdict *verdict);

SUMAC_INLINE void trial_kernel(const struct trials *trials) {
  struct verdict verdict = {0, 0};
  run_trial(trials->kind, trials->width, &verdict);
  trials->verdicts[sumac_team_id() * sumac_team_size() + sumac_thread_id()] = verdict;
}
#define SUMAC_KERNEL_NAME trial_kernel
#define SUMAC_KERNEL_ARGUMENTS struct trials
#define SUMAC_KERNEL_MAX_THREADS TRIAL_MAX_THREADS
#include <sumac/define_kernel.h>

#define CHECK(condition) record(verdict, condition, __LINE__)
SUMAC_INLINE void record(struct verdict *verdict, bool holds, int line) {
  verdict->checks++;
  if (!holds && !verdict->failed_line)
    verdict->failed_line = line;
}

/* Random bits that any thread of the team can work out for itself. */
SUMAC_INLINE uint64_t bits_of(int sequence, int index) {
  rng r = {(uint64_t)sumac_team_id() << 44 ^ (uint64_t)sequence << 24 ^ (uint64_t)index};
  return random_bits(&r);
}

/* Teams of this size hold whole and partial hardware warps of either width. */
enum { RAGGED_TEAM = 64 + 21 };

static inline int64_t run_trials(int kind, int width, int teams, int threads, size_t team_bytes) {
  const int device = backend_is_device() ? omp_get_default_device() : omp_get_initial_device();
  const int count = teams * threads;
  struct verdict *verdicts = test_calloc((size_t)count, sizeof *verdicts);
  sumac_status status;
#pragma omp target data device(device) map(verdicts[0 : count])
#pragma omp target data device(device) use_device_ptr(verdicts)
  status = trial_kernel_launch(device, teams, threads, team_bytes,
                               &(struct trials){kind, width, verdicts});
  assert_ok(status);
  int64_t checks = 0;
  for (int i = 0; i < count; i++) {
    if (verdicts[i].failed_line)
      fail_msg("the check on line %d fails at width %d, in team %d, thread %d of %d",
               verdicts[i].failed_line, width, i / threads, i % threads, threads);
    checks += verdicts[i].checks;
  }
  test_free(verdicts);
  return checks;
}

/* Runs width * per_lane + 1 trials at each width. Past 32, the hardware may have no such warp. */
static inline void at_every_width(int kind, int per_lane, size_t team_bytes) {
  const int widest = backend_is_device() ? 64 : sumac_emulated_lanes();
  for (int width = 1; width <= widest; width++) {
    const int64_t checks = run_trials(kind, width, width * per_lane + 1, RAGGED_TEAM, team_bytes);
    assert_true(checks > 0 || (width > 32 && backend_is_device()));
  }
}

/* A test, named after a kind of trial, whose state is that kind. */
#define TRIAL_TEST(function, kind)                                                                 \
  {.name = #kind, .test_func = (function), .initial_state = (void *)(intptr_t)(kind)}

/* False for a width that the hardware lacks, and in a spare lane. */
SUMAC_INLINE bool in_a_warp(int width) {
  return width <= sumac_warp_size() && sumac_warp_id(width) >= 0;
}

/* Over the trials, each logical warp meets every count from 0 to `most`, and its neighbours others.
 */
SUMAC_INLINE int valid_count(int width, int most) {
  return (sumac_team_id() + sumac_warp_id(width)) % (most + 1);
}

#endif
