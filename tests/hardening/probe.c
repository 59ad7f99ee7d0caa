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

enum { WRONG_ANSWER = 100, SHORT = 100, LONG = 1 << 21 };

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

/* Six reductions of SHORT ones, in the default device's memory if there is one. */
static void reduce_flat(void) {
  float *x = NULL;
  require(sumac_alloc(NULL, SHORT * sizeof *x, (void **)&x), true);
  require(sumac_copy(NULL, x, ones, SHORT * sizeof *x), true);
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  float results[5] = {0};
  int64_t index = -1;
  sumac_exact accumulator = {0};
  sumac_type type = SUMAC_NO_TYPE;
  require(sumac_accumulator_type(SUMAC_MAX, SUMAC_F32, NULL, &type), true);
  require(sumac_sum(NULL, x, SHORT, &results[0]), true);
  require(sumac_dot(q, x, x, SHORT, &results[1]), true);
  require(sumac_argmax(NULL, x, SHORT, &index, &results[2]), true);
  require(sumac_variance(NULL, x, SHORT, 1, &results[3]), true);
  require(sumac_reduce(NULL, SUMAC_ASUM, SUMAC_ARRAY(x, SHORT), SUMAC_SCALAR(&results[4]), NULL),
          true);
  require(sumac_accumulate(NULL, SUMAC_MAX, SUMAC_ARRAY(x, SHORT), sumac_scalar(&accumulator, type),
                           NULL),
          true);
  require(sumac_queue_destroy(q), true);
  require(sumac_free(NULL, x), results[0] == SHORT && results[1] == SHORT && index == 0 &&
                                   results[2] == 1 && results[3] == 0 && results[4] == SHORT);
}

/* Two more, of host memory whatever devices there are. */
static void call_flat_on_the_host(void) {
  float sum = 0;
  require(sumac_sum(NULL, ones, SHORT, &sum), true);
  require(sumac_exact_sum(NULL, ones, (int64_t)sum, &sum), true);
  require(SUMAC_OK, sum == SHORT);
}

static void scan_flat(void) {
  require(sumac_inclusive_sum(NULL, ones, SHORT, ones), true);
  require(SUMAC_OK, ones[SHORT - 1] == SHORT);
}

/* Three that are nearly flat: with gaps, with an option, and into another type. */
static void reduce_by_plan(void) {
  float sums[2] = {0};
  double wide = 0;
  require(sumac_sum_2d(NULL, ones, 2, SHORT / 2, 3, &sums[0]), true);
  require(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(ones, SHORT), SUMAC_SCALAR(&sums[1]),
                       SUMAC_OPTIONS(.flags = SUMAC_SKIP_NAN)),
          true);
  require(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(ones, SHORT), SUMAC_SCALAR(&wide), NULL), true);
  require(SUMAC_OK, sums[0] == SHORT && sums[1] == SHORT && wide == SHORT);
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
               {"flat", reduce_flat},
               {"flat-on-host", call_flat_on_the_host},
               {"flat-scan", scan_flat},
               {"planned", reduce_by_plan},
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
