/* Calls from many threads at once. Only the main thread may use cmocka's assertions. */
#include "support/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_THREADS = 16, LONGEST = 300000 };

typedef struct worker {
  int number;
  sumac_queue *q;
  int64_t rounds;
  time_t end; /* go on until then, however many rounds that takes */
} worker;

static atomic_int failures;

static void expect(bool is_right, const worker *w, const char *what, int64_t n) {
  if (!is_right && atomic_fetch_add(&failures, 1) < 10)
    print_error("thread %d, n = %lld: wrong %s (latest message: %s)\n", w->number, (long long)n,
                what, sumac_last_error());
}

static bool is_ok(const worker *w, sumac_status status) {
  return status == SUMAC_OK && (!w->q || sumac_queue_wait(w->q) == SUMAC_OK);
}

/* x[i] = i + the thread's number, so that no thread's answer is another's. */
static void check_round(const worker *w, const double *x, double *y, int64_t n) {
  const double first = w->number;
  const double sum = (double)n * (first + (double)(n - 1) / 2);
  double results[2] = {0};
  int64_t index = -1;
  expect(is_ok(w, sumac_sum(w->q, x, n, results)) && results[0] == sum, w, "sum", n);
  expect(is_ok(w, sumac_argmax(w->q, x, n, &index, NULL)) && index == n - 1, w, "argmax", n);
  expect(is_ok(w, sumac_exact_sum(w->q, x, n, results)) && results[0] == sum, w, "exact sum", n);
  expect(is_ok(w, sumac_topk(w->q, x, n, 2, results, NULL)) && results[1] == first + (double)n - 2,
         w, "top-k", n);
  expect(is_ok(w, sumac_segmented_sum(w->q, x, n, (const int64_t[]){0, 1, n}, 2, results)) &&
             results[1] == sum - first,
         w, "segmented sum", n);
  expect(is_ok(w, sumac_inclusive_sum(w->q, x, n, y)) &&
             is_ok(w, sumac_copy(w->q, results, y + n - 1, sizeof *y)) && results[0] == sum,
         w, "scan", n);
}

static void *work(void *argument) {
  const worker *w = argument;
  double *values = malloc(sizeof(double[LONGEST]));
  double *x = NULL;
  for (int i = 0; i < LONGEST; i++)
    values[i] = i + w->number;
  const bool is_ready = sumac_alloc(w->q, sizeof(double[2][LONGEST]), (void **)&x) == SUMAC_OK &&
                        is_ok(w, sumac_copy(w->q, x, values, sizeof(double[LONGEST])));
  expect(is_ready, w, "allocation", LONGEST);
  for (int64_t round = 0; is_ready && (round < w->rounds || time(NULL) < w->end); round++) {
    const int64_t n = round % 8 == 0 ? LONGEST - w->number : 2 + (round * 997 + w->number) % 5000;
    check_round(w, round % 4 == 3 ? values : x, x + LONGEST, n);
  }
  expect(sumac_free(w->q, x) == SUMAC_OK, w, "release", LONGEST);
  free(values);
  return NULL;
}

static void run_workers(worker *workers, int count) {
  pthread_t threads[MAX_THREADS];
  for (int i = 0; i < count; i++)
    assert_false(pthread_create(&threads[i], NULL, work, &workers[i]));
  for (int i = 0; i < count; i++)
    assert_false(pthread_join(threads[i], NULL));
  assert_int_equal(atomic_exchange(&failures, 0), 0);
}

static void share_a_queue(sumac_queue *q) {
  worker workers[6];
  for (int i = 0; i < COUNT_OF(workers); i++)
    workers[i] = (worker){.number = i, .q = q, .rounds = scaled(8)};
  run_workers(workers, COUNT_OF(workers));
  assert_ok(sumac_queue_destroy(q));
}

TEST(threads_with_no_queue) { share_a_queue(NULL); }

TEST(threads_share_a_blocking_queue) { share_a_queue(make_queue(SUMAC_EXECUTOR_AUTO, 0, false)); }

TEST(threads_share_a_non_blocking_queue) {
  share_a_queue(make_queue(SUMAC_EXECUTOR_AUTO, 0, true));
}

/* Blocking and non-blocking queues, spread over all the devices. */
static void use_own_queues(int count, time_t end) {
  const int devices = usable_devices();
  worker workers[MAX_THREADS];
  for (int i = 0; i < count; i++) {
    sumac_queue *q = make_queue(devices ? SUMAC_EXECUTOR_DEVICE : SUMAC_EXECUTOR_CPU,
                                devices ? i / 2 % devices : 0, i % 2);
    workers[i] = (worker){.number = i, .q = q, .rounds = scaled(8), .end = end};
  }
  run_workers(workers, count);
  for (int i = 0; i < count; i++)
    assert_ok(sumac_queue_destroy(workers[i].q));
}

TEST(threads_with_their_own_queues) { use_own_queues(8, 0); }

TEST(soak_with_16_threads) {
  const char *seconds = getenv("TEST_SOAK");
  if (!seconds)
    skip_because("TEST_SOAK does not give a number of seconds");
  use_own_queues(MAX_THREADS, time(NULL) + strtol(seconds, NULL, 10));
}

TEST(threads_of_the_callers_parallel_region) {
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < 3; i++)
    work(&(worker){.number = i, .rounds = scaled(4)});

  /* The other threads are not there to help: a worksharing loop in the library would hang. */
#pragma omp parallel num_threads(2)
#pragma omp single
  work(&(worker){.rounds = 1});
  assert_int_equal(atomic_exchange(&failures, 0), 0);
}

static void *fail_elsewhere(void *had_no_message) {
  *(bool *)had_no_message = sumac_last_error()[0] == '\0';
  (void)sumac_queue_create(NULL, NULL);
  return NULL;
}

TEST(threads_have_their_own_messages) {
  float sum = 0;
  assert_status(sumac_sum_f32(NULL, NULL, 1, &sum), SUMAC_ERROR_ARGUMENT);
  char *message = strdup(sumac_last_error());
  pthread_t thread;
  bool had_no_message = false;
  assert_false(pthread_create(&thread, NULL, fail_elsewhere, &had_no_message));
  assert_false(pthread_join(thread, NULL));
  assert_ok(sumac_sum_f32(NULL, NULL, 0, &sum));
  const bool is_kept = strcmp(message, sumac_last_error()) == 0;
  free(message);
  assert_true(had_no_message && is_kept);
}
