/* The emulation's own promises, and the launcher's refusals. */
#include "support/harness.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sumac/warp.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void count_threads(void *data) {
  sumac_team_barrier();
  sumac_atomic_add_u32(data, 1);
}

static void assert_still_works(void) {
  uint32_t count = 0;
  assert_ok(sumac_emulate(32, 3, 70, 0, count_threads, &count));
  assert_int_equal(count, 210);
}

static void note_team(void *data) {
  int *order = data;
  unsigned char *memory = sumac_team_memory();
  if (sumac_team_count() == 3 && (uintptr_t)memory % 16 == 0 && memory[0] != 0 && memory[99] != 0)
    *order = *order * 10 + sumac_team_id() + 1;
  memset(memory, 0, 100);
}

static void teams_run_last_first_on_garbage(void **state) {
  (void)state;
  int order = 0;
  assert_ok(sumac_emulate(32, 3, 1, 100, note_team, &order));
  assert_int_equal(order, 321);
}

/* The leavers include the last thread, so its exit is what releases the others. */
static void odd_threads_leave(void *data) {
  if (sumac_thread_id() % 2)
    return;
  const sumac_lanes present = sumac_ballot(sumac_all_lanes(), 1);
  sumac_team_barrier();
  sumac_atomic_add_u32(data, present == 0x5555555555555555U);
}

static void threads_that_left_block_nobody(void **state) {
  (void)state;
  uint32_t count = 0;
  assert_ok(sumac_emulate(64, 2, 128, 0, odd_threads_leave, &count));
  assert_int_equal(count, 128);
}

static void barrier_against_ballot(void *data) {
  (void)data;
  if (sumac_thread_id() == 5)
    sumac_team_barrier();
  else
    sumac_ballot(sumac_all_lanes(), 1);
}
static void members_disagree(void *data) {
  (void)data;
  sumac_ballot(sumac_thread_id() == 5 ? 0xff : sumac_all_lanes(), 1);
}
static void not_a_member(void *data) {
  (void)data;
  sumac_ballot(1, 1);
}
static void wait_for_team_zero(void *data) {
  if (sumac_team_id() == 0)
    sumac_store_u64(data, 1);
  while (sumac_thread_id() == 0 && !sumac_load_u64(data)) {
  }
}

static void a_deadlock_is_a_fault(void **state) {
  (void)state;
  void (*const kernels[])(void *) = {barrier_against_ballot, members_disagree, not_a_member,
                                     wait_for_team_zero};
  for (int k = 0; k < COUNT_OF(kernels); k++) {
    uint64_t flag = 0;
    assert_status(sumac_emulate(32, 2, 32, 0, kernels[k], &flag), SUMAC_ERROR_FAULT);
    assert_non_null(strstr(sumac_last_error(), "deadlock in team 1"));
    assert_still_works();
  }
}

/* Each thread waits for the one after it. */
static void pass_the_turn_down(void *data) {
  const uint64_t turn = (uint64_t)(sumac_team_size() - 1 - sumac_thread_id());
  while (sumac_load_u64(data) != turn) {
  }
  sumac_store_u64(data, turn + 1);
}

static void a_thread_may_wait_for_its_team(void **state) {
  (void)state;
  uint64_t turn = 0;
  assert_ok(sumac_emulate(64, 1, 150, 0, pass_the_turn_down, &turn));
  assert_int_equal(turn, 150);
}

static void note_rounding(void *data) { *(int *)data = fegetround(); }

static void rounding_is_default_inside_and_restored(void **state) {
  (void)state;
  int inside = -1;
  fesetround(FE_UPWARD);
  const sumac_status status = sumac_emulate(32, 1, 2, 0, note_rounding, &inside);
  const int after = fegetround();
  fesetround(FE_TONEAREST);
  assert_ok(status);
  assert_int_equal(inside, FE_TONEAREST);
  assert_int_equal(after, FE_UPWARD);
}

static void *launch_growing_teams(void *count) {
  for (int threads = 1; threads <= 256; threads *= 2)
    if (sumac_emulate(32, 20, threads, (size_t)threads, count_threads, count) != SUMAC_OK)
      break;
  return NULL;
}

static void host_threads_launch_at_once(void **state) {
  (void)state;
  pthread_t threads[4];
  uint32_t counts[4] = {0};
  for (int t = 0; t < 4; t++)
    assert_int_equal(pthread_create(&threads[t], NULL, launch_growing_teams, &counts[t]), 0);
  for (int t = 0; t < 4; t++)
    pthread_join(threads[t], NULL);
  for (int t = 0; t < 4; t++)
    assert_int_equal(counts[t], 20 * 511);
}

static void note_warp_size(void *data) { *(int *)data = sumac_warp_size(); }

static void the_variable_sets_the_width(void **state) {
  (void)state;
  int size = 0;
  setenv("SUMAC_EMULATED_LANES", "64", 1);
  assert_ok(sumac_emulate(0, 1, 1, 0, note_warp_size, &size));
  assert_int_equal(size, 64);
  setenv("SUMAC_EMULATED_LANES", "48", 1);
  assert_status(sumac_emulate(0, 1, 1, 0, note_warp_size, &size), SUMAC_ERROR_ENVIRONMENT);
  unsetenv("SUMAC_EMULATED_LANES");
  assert_ok(sumac_emulate(0, 1, 1, 0, note_warp_size, &size));
  assert_int_equal(size, 32);
}

struct counter {
  uint32_t *count;
};
SUMAC_INLINE void tally(const struct counter *counter) { sumac_atomic_add_u32(counter->count, 1); }
#define SUMAC_KERNEL_NAME tally
#define SUMAC_KERNEL_ARGUMENTS struct counter
#include <sumac/define_kernel.h>

static void launch_inside(void *data) {
  *(sumac_status *)data = sumac_emulate(32, 1, 1, 0, launch_inside, data);
}

static void bad_launches_are_refused(void **state) {
  (void)state;
  uint32_t count = 0;
  assert_status(sumac_emulate(16, 1, 1, 0, count_threads, &count), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_emulate(32, -1, 1, 0, count_threads, &count), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_emulate(32, 1, 0, 0, count_threads, &count), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_emulate(32, 1, 1025, 0, count_threads, &count), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_emulate(32, 1, 1, 0, NULL, &count), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_emulate(32, 1, 1, SIZE_MAX / 2, count_threads, &count), SUMAC_ERROR_MEMORY);
  sumac_status inner = SUMAC_OK;
  assert_ok(sumac_emulate(32, 1, 1, 0, launch_inside, &inner));
  assert_int_equal(inner, SUMAC_ERROR_UNSUPPORTED);

  const int host = omp_get_initial_device();
  const struct counter counter = {&count};
  assert_status(tally_launch(host, 1, 257, 0, &counter), SUMAC_ERROR_ARGUMENT);
  assert_status(tally_launch(host, 1, 1, SUMAC_MAX_TEAM_BYTES + 1, &counter), SUMAC_ERROR_ARGUMENT);
  assert_status(tally_launch(host, 1, 1, 0, NULL), SUMAC_ERROR_ARGUMENT);
  assert_status(tally_launch(host + 100, 1, 1, 0, &counter), SUMAC_ERROR_UNAVAILABLE);
  assert_status(sumac_check_kernel_device(0, "sm_1,gfx1"), SUMAC_ERROR_UNAVAILABLE);
  assert_ok(tally_launch(host, 0, 1, 0, &counter));
  assert_int_equal(count, 0);
  assert_ok(tally_launch(host, 2, 256, SUMAC_MAX_TEAM_BYTES, &counter));
  assert_int_equal(count, 512);
}

static void a_call_with_no_lanes_gives_no_result(void **state) {
  (void)state;
  assert_int_equal(sumac_warp_broadcast(7, 0, 1), 7);
  for (int by_ballot = 0; by_ballot < 2; by_ballot++) {
    const pid_t child = fork();
    if (child == 0) {
      setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
      _exit(by_ballot ? (int)sumac_warp_ballot(1, 8) : sumac_warp_broadcast(7, 3, 8));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  }
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(teams_run_last_first_on_garbage),
      cmocka_unit_test(threads_that_left_block_nobody),
      cmocka_unit_test(a_deadlock_is_a_fault),
      cmocka_unit_test(a_thread_may_wait_for_its_team),
      cmocka_unit_test(rounding_is_default_inside_and_restored),
      cmocka_unit_test(host_threads_launch_at_once),
      cmocka_unit_test(the_variable_sets_the_width),
      cmocka_unit_test(bad_launches_are_refused),
      cmocka_unit_test(a_call_with_no_lanes_gives_no_result),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
