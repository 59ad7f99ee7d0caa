/* A process for test_process.c to watch. It prints nothing unless a call fails, and then exits
 * with that call's status. */
#include "request.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG_ANSWER = 100, LONG = 1 << 21 };

static float ones[LONG];

static void require(sumac_status status, bool is_right) {
  if (status != SUMAC_OK) {
    printf("%s\n", sumac_last_error());
    (void)fflush(stdout);
  }
  if (status != SUMAC_OK || !is_right)
    _exit(status != SUMAC_OK ? (int)status : WRONG_ANSWER);
}

/* Long enough to be threaded. */
static void sum_ones(sumac_queue *q) {
  float sum = 0;
  sumac_status status = sumac_sum(q, ones, LONG, &sum);
  if (q && status == SUMAC_OK)
    status = sumac_queue_wait(q);
  require(status, sum == LONG);
}

static void sum_without_a_queue(void) { sum_ones(NULL); }

static void sum_on_a_new_queue(sumac_executor executor) {
  sumac_queue *q = NULL;
  const sumac_queue_options options = {.executor = executor, .non_blocking = 1};
  require(sumac_queue_create(&options, &q), true);
  sum_ones(q);
  require(sumac_queue_destroy(q), true);
}

static void sum_both_ways(void) {
  sum_ones(NULL);
  sum_on_a_new_queue(SUMAC_EXECUTOR_AUTO);
}

/* Every entry point has to give the same status, and after a refusal the same outputs. */
static void call_everything(void) {
  const float one = 1;
  float sum = 0;
  const sumac_status first = sumac_sum(NULL, &one, 1, &sum);
  /* The workload stays on the host, since there may be no device to map it to. */
  unsetenv("SUMAC_EXECUTOR");
  static workload w;
  workload_create(&w, 64);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    const uint64_t untouched = reset_outputs(&w);
    const request r = valid_request(e, &w);
    if (submit(NULL, &r) != first || (hash_outputs(&w) == untouched) != (first != SUMAC_OK)) {
      printf("%s differs: %s\n", ENTRY_NAMES[e], sumac_last_error());
      require(SUMAC_OK, false);
    }
  }
  require(first, sum == 1);
}

static void sum_mapped(void) {
  void *copy = device_map(ones, sizeof ones, 0);
  device_upload(copy, ones, sizeof ones, 0);
  sum_ones(NULL);
}

static void call_first_at_exit(void) { require(SUMAC_OK, atexit(sum_both_ways) == 0); }

/* The handler is older than anything the library registers, so it runs later. A queue is left
 * alive too. */
static void call_again_at_exit(void) {
  static sumac_queue *left_alive;
  call_first_at_exit();
  left_alive = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  sum_ones(left_alive);
  sum_ones(NULL);
}

static void call_in_a_child(void) {
  sum_both_ways();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    sum_ones(NULL);
    sum_on_a_new_queue(SUMAC_EXECUTOR_CPU);
    require(sumac_inclusive_sum(NULL, ones, LONG, ones), true);
    _exit(ones[LONG - 1] == LONG ? 0 : WRONG_ANSWER);
  }
  int status = -1;
  waitpid(child, &status, 0);
  require(SUMAC_OK, status == 0);
  sum_ones(NULL);
}

static atomic_bool forks_are_over;

static void allocate_and_free(sumac_queue *q) {
  void *memory = NULL;
  require(sumac_alloc(q, 64, &memory), true);
  require(sumac_free(q, memory), true);
}

static void *keep_allocating(void *q) {
  while (!forks_are_over)
    allocate_and_free(q);
  return NULL;
}

/* The other thread is often amid a change to the list of allocations, and no child has that thread.
 */
static void fork_amid_allocations(void) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_CPU, 0, false);
  void *inherited = NULL;
  require(sumac_alloc(q, 64, &inherited), true);
  pthread_t other;
  sumac_queue *others_queue = make_queue(SUMAC_EXECUTOR_CPU, 0, false);
  require(SUMAC_OK, pthread_create(&other, NULL, keep_allocating, others_queue) == 0);
  for (int round = 0; round < 100; round++) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      allocate_and_free(q);
      _exit((int)sumac_free(q, inherited));
    }
    int status = -1;
    waitpid(child, &status, 0);
    require(SUMAC_OK, status == 0);
  }
  forks_are_over = true;
  pthread_join(other, NULL);
  require(sumac_free(q, inherited), true);
  require(sumac_queue_destroy(others_queue), true);
  require(sumac_queue_destroy(q), true);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } MODES[] = {{"sum", sum_without_a_queue},
               {"everything", call_everything},
               {"mapped", sum_mapped},
               {"first-at-exit", call_first_at_exit},
               {"again-at-exit", call_again_at_exit},
               {"fork", call_in_a_child},
               {"fork-amid-allocations", fork_amid_allocations}};
  for (int i = 0; i < LONG; i++)
    ones[i] = 1;
  for (int i = 0; i < COUNT_OF(MODES) && argc == 2; i++) {
    if (strcmp(argv[1], MODES[i].name) == 0) {
      MODES[i].run();
      return 0;
    }
  }
  return WRONG_ANSWER;
}
