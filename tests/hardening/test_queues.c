/* What a queue promises: order, return without waiting, and failures at the wait. */
#include "refusal.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

/* Holds a queue up until the test opens it. The limit turns a deadlock into a failure. */
static sumac_status wait_at(void *gate) {
  struct timespec limit;
  clock_gettime(CLOCK_REALTIME, &limit);
  limit.tv_sec += 60;
  while (sem_timedwait(gate, &limit) != 0)
    if (errno != EINTR)
      return SUMAC_ERROR_FAULT;
  return SUMAC_OK;
}

static sumac_status open_gate(void *gate) { return sem_post(gate) ? SUMAC_ERROR_FAULT : SUMAC_OK; }

static sumac_queue *held_queue(sem_t *gate) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  sem_init(gate, 0, 0);
  assert_ok(sumac_queue_call(q, wait_at, gate));
  return q;
}

static bool is_done(sumac_queue *q) {
  int done = -1;
  assert_ok(sumac_queue_poll(q, &done));
  return done;
}

static void pause_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL); }

TEST(queue_calls_return_at_once_and_keep_their_arguments) {
  static sem_t gate;
  workload w;
  workload_create(&w, 4096);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    const uint64_t expected = expected_hash(e, &w);
    const uint64_t untouched = reset_outputs(&w);
    sumac_queue *q = held_queue(&gate);
    request r = valid_request(e, &w);
    assert_ok(submit(q, &r));
    explicit_bzero(&r, sizeof r);
    if (is_done(q) || hash_outputs(&w) != untouched)
      report_miss("%s: ran ahead of an earlier call", ENTRY_NAMES[e]);
    sem_post(&gate);
    assert_ok(sumac_queue_wait(q));
    if (!is_done(q) || hash_outputs(&w) != expected)
      report_miss("%s: differs from the blocking call", ENTRY_NAMES[e]);
    assert_ok(sumac_queue_destroy(q));
  }
  workload_destroy(&w);
  assert_no_misses();
}

enum { MANY_CALLS = 3000 };
static atomic_int calls_made;

static void *submit_many(void *q) {
  static const double one = 1;
  static double sum;
  while (calls_made < MANY_CALLS && sumac_sum(q, &one, 1, &sum) == SUMAC_OK)
    calls_made++;
  return NULL;
}

TEST(queue_that_is_full_makes_its_submitter_wait) {
  enum { BACKLOG = 1024 };
  static sem_t gate;
  sumac_queue *q = held_queue(&gate);
  pthread_t submitter;
  assert_int_equal(pthread_create(&submitter, NULL, submit_many, q), 0);
  while (calls_made < BACKLOG - 1)
    pause_briefly();
  for (int i = 0; i < 10; i++)
    pause_briefly();
  const int while_held = calls_made;
  sem_post(&gate);
  assert_int_equal(pthread_join(submitter, NULL), 0);
  assert_ok(sumac_queue_destroy(q));
  assert_int_equal(while_held, BACKLOG - 1);
  assert_int_equal(calls_made, MANY_CALLS);
}

TEST(queue_takes_one_liners) {
  static sem_t gate;
  const float x[] = {1, 7, 9, 3, 2, 9};
  float results[4] = {0};
  int64_t index = -1;
  sumac_queue *q = held_queue(&gate);
  assert_ok(sumac_sum_2d(q, x, 2, 2, 3, &results[0]));
  assert_ok(sumac_max_2d(q, x, 2, 2, 3, &results[1]));
  assert_ok(sumac_argmax(q, x, 6, &index, &results[2]));
  assert_ok(sumac_variance(q, x, 2, 1, &results[3]));
  assert_true(results[0] == 0 && index == -1);
  sem_post(&gate);
  while (!is_done(q))
    pause_briefly();
  assert_true(results[0] == 13 && results[1] == 7 && results[2] == 9 && results[3] == 18);
  assert_int_equal(index, 2);
  assert_ok(sumac_queue_destroy(q));
}

static sumac_status increment(void *counter) {
  ++*(int64_t *)counter;
  return SUMAC_OK;
}

/* More calls than the queue holds, of which the first pile up while it is held. */
TEST(queue_runs_a_long_backlog_in_order) {
  enum { CALLS = 1500 };
  static sem_t gate;
  static int64_t seen[CALLS];
  int64_t counter = 0;
  sumac_queue *q = held_queue(&gate);
  for (int i = 0; i < CALLS; i++) {
    assert_ok(sumac_queue_call(q, increment, &counter));
    assert_ok(sumac_sum(q, &counter, 1, &seen[i]));
    if (i == CALLS / 3)
      sem_post(&gate);
  }
  assert_ok(sumac_queue_destroy(q));
  for (int i = 0; i < CALLS; i++)
    assert_int_equal(seen[i], i + 1);
}

static void feed_results_forward(sumac_queue *q) {
  enum { N = 3000, ROWS = 30 };
  static int64_t ones[N];
  for (int i = 0; i < N; i++)
    ones[i] = 1;
  int64_t *x = NULL;
  int64_t *row_maxima = NULL;
  int64_t sum = 0;
  assert_ok(sumac_alloc(q, sizeof ones, (void **)&x));
  assert_ok(sumac_alloc(q, sizeof(int64_t[ROWS]), (void **)&row_maxima));
  assert_ok(sumac_copy(q, x, ones, sizeof ones));
  assert_ok(sumac_inclusive_sum(q, x, N, x));
  assert_ok(sumac_reduce(q, SUMAC_MAX, SUMAC_ARRAY(x, ROWS, N / ROWS),
                         SUMAC_ARRAY(row_maxima, ROWS), SUMAC_OPTIONS(SUMAC_AXES(1))));
  assert_ok(sumac_reduce(q, SUMAC_SUM, SUMAC_ARRAY(row_maxima, ROWS), SUMAC_SCALAR(x), NULL));
  assert_ok(sumac_copy(q, &sum, x, sizeof sum));
  /* Freeing waits for the work. */
  assert_ok(sumac_free(q, x));
  assert_int_equal(sum, N / ROWS * ROWS * (ROWS + 1) / 2);
  assert_ok(sumac_free(q, row_maxima));
  assert_ok(sumac_queue_destroy(q));
}

TEST(queue_results_stay_on_the_executor_and_feed_the_next_call) {
  for (int non_blocking = 0; non_blocking < 2; non_blocking++) {
    feed_results_forward(make_queue(SUMAC_EXECUTOR_AUTO, 0, non_blocking));
    feed_results_forward(make_queue(SUMAC_EXECUTOR_CPU, 0, non_blocking));
    for (int device = SUMAC_DEFAULT_DEVICE; device < usable_devices() && usable_devices(); device++)
      feed_results_forward(make_queue(SUMAC_EXECUTOR_DEVICE, device, non_blocking));
  }
}

static sumac_status fail_with_version(void *unused) {
  (void)unused;
  return SUMAC_ERROR_VERSION;
}

TEST(queue_reports_the_first_failure_at_the_wait) {
  static sem_t gate;
  const double x[] = {1, 2, 3};
  int64_t offsets[] = {0, 1, 3};
  double sums[] = {7, 7, 7, 7};
  sumac_queue *q = held_queue(&gate);
  assert_ok(sumac_sum(q, x, 3, &sums[0]));
  assert_ok(sumac_segmented_sum(q, x, 3, offsets, 2, &sums[1]));
  assert_ok(sumac_queue_call(q, fail_with_version, NULL));
  assert_ok(sumac_sum(q, x, 3, &sums[3]));
  offsets[1] = 4;
  sem_post(&gate);
  while (!is_done(q))
    pause_briefly();
  EXPECT_REFUSAL(sumac_queue_wait(q), BAD_DATA, "offsets");
  assert_no_misses();
  assert_true(sums[0] == 6 && sums[1] == 7 && sums[2] == 7 && sums[3] == 7);

  assert_ok(sumac_queue_wait(q));
  assert_ok(sumac_sum(q, x, 3, &sums[3]));
  assert_ok(sumac_queue_call(q, fail_with_version, NULL));
  assert_status(sumac_queue_destroy(q), SUMAC_ERROR_VERSION);
  assert_true(sums[3] == 6);
}

TEST(queue_that_blocks_runs_each_call_before_it_returns) {
  sumac_queue *q = NULL;
  int64_t counter = 0;
  assert_ok(sumac_queue_create(NULL, &q));
  assert_ok(sumac_queue_call(q, increment, &counter));
  assert_int_equal(counter, 1);
  assert_true(is_done(q));
  assert_status(sumac_queue_call(q, fail_with_version, NULL), SUMAC_ERROR_VERSION);
  assert_ok(sumac_queue_destroy(q));
  assert_ok(sumac_queue_destroy(NULL));
}

static sumac_status open_then_wait(void *gates) {
  const sumac_status status = open_gate(gates);
  return status ? status : wait_at((sem_t *)gates + 1);
}

static sem_t entry_and_exit[2];

static void *call_until_released(void *q) {
  return sumac_queue_call(q, open_then_wait, entry_and_exit) == SUMAC_OK ? q : NULL;
}

TEST(queue_that_blocks_polls_as_busy_during_another_threads_call) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, false);
  sem_init(&entry_and_exit[0], 0, 0);
  sem_init(&entry_and_exit[1], 0, 0);
  assert_true(is_done(q));
  pthread_t caller;
  assert_int_equal(pthread_create(&caller, NULL, call_until_released, q), 0);
  assert_ok(wait_at(&entry_and_exit[0]));
  const bool done_meanwhile = is_done(q);
  sem_post(&entry_and_exit[1]);
  void *succeeded = NULL;
  pthread_join(caller, &succeeded);
  assert_true(succeeded && !done_meanwhile && is_done(q));
  assert_ok(sumac_queue_destroy(q));
}

static sumac_status increment_slowly(void *counter) {
  pause_briefly();
  return increment(counter);
}

TEST(queue_is_drained_when_destroyed) {
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  int64_t counter = 0;
  for (int i = 0; i < 10; i++)
    assert_ok(sumac_queue_call(q, increment_slowly, &counter));
  assert_ok(sumac_queue_destroy(q));
  assert_int_equal(counter, 10);
}

/* The first queue can go on only once the second has run. */
TEST(queues_run_at_the_same_time) {
  static sem_t gate;
  const float x[] = {1, 2};
  float sum = 0;
  sumac_queue *first = held_queue(&gate);
  sumac_queue *second = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  assert_ok(sumac_sum(second, x, 2, &sum));
  assert_ok(sumac_queue_call(second, open_gate, &gate));
  assert_ok(sumac_queue_destroy(first));
  assert_ok(sumac_queue_destroy(second));
  assert_true(sum == 3);
}
