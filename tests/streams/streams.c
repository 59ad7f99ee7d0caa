/* The order of calls: on the default stream, on the caller's, and on a queue's own. */
#include "calls.h"

#include "support/device.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ONE = 0x3f800000 };

static void nap(void *data) {
  (void)data;
  nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

/* Makes the floats 1, but not soon. */
static void write_ones_late(float *x, size_t count, void *stream) {
  assert_false(cuda.fill_words(x, 0, count, stream));
  assert_false(cuda.wait(stream));
  assert_false(cuda.launch_on_host(stream, nap, NULL));
  assert_false(cuda.fill_words(x, ONE, count, stream));
}

static void require_running_ahead(void) {
  if (!runs_ahead())
    skip_because("calls go through libomptarget");
}

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  while (tasks && readdir(tasks))
    count++;
  assert_true(tasks && closedir(tasks) == 0);
  return count;
}

TEST(calls_come_after_the_default_stream) {
  const struct scene scene = begin_scene();
  float *x = (float *)scene.device->x;
  sumac_queue *const queues[] = {
      NULL, make_queue(SUMAC_EXECUTOR_AUTO, 0, false), make_queue(SUMAC_EXECUTOR_AUTO, 0, true),
      make_queue(SUMAC_EXECUTOR_CPU, 0, false), make_queue(SUMAC_EXECUTOR_CPU, 0, true)};
  for (int i = 0; i < 2 * COUNT_OF(queues); i++) {
    float sum = 0;
    float copy = 0;
    write_ones_late(x, 256, NULL);
    assert_ok(sumac_sum(queues[i / 2], x, 256, &sum));
    assert_ok(sumac_queue_wait(queues[i / 2]));
    write_ones_late(x, 256, NULL);
    assert_ok(sumac_copy(queues[i / 2], &copy, x, sizeof copy));
    assert_ok(sumac_queue_wait(queues[i / 2]));
    assert_true(sum == 256 && copy == 1);
  }
  for (int i = 0; i < COUNT_OF(queues); i++)
    assert_ok(sumac_queue_destroy(queues[i]));
  end_scene(&scene);
}

TEST(calls_come_after_the_callers_stream_and_ahead_of_what_follows) {
  const struct scene scene = begin_scene();
  float *x = (float *)scene.device->x;
  for (int round = 0; round < 2; round++) {
    float sum = 0;
    write_ones_late(x, 257, scene.stream);
    assert_ok(sumac_sum(scene.q, x, 256, x + 256));
    assert_false(cuda.copy(&sum, x + 256, sizeof sum, scene.stream));
    assert_false(cuda.wait(scene.stream));
    assert_true(sum == 256);
  }
  end_scene(&scene);
}

TEST(every_kind_of_call_works_on_every_kind_of_queue) {
  const struct scene scene = begin_scene();
  sumac_queue *const queues[] = {NULL, scene.q, make_queue(SUMAC_EXECUTOR_AUTO, 0, true)};
  struct results on_host;
  for (int i = 0; i < 2 * COUNT_OF(queues); i++) {
    struct results *results = i % 2 ? &on_host : &scene.device->results;
    set_scale(&scene, i + 1);
    make_every_call(queues[i / 2], scene.device, results);
    assert_ok(sumac_queue_wait(queues[i / 2]));
    check_every_call(&scene, results, i + 1);
  }
  assert_ok(sumac_queue_destroy(queues[2]));
  end_scene(&scene);
}

TEST(no_call_on_a_stream_waits_or_starts_a_thread) {
  const struct scene scene = begin_scene();
  require_running_ahead();
  struct results on_host;
  struct gate gate;
  for (int round = 0; round < 4; round++) {
    struct results *results = round % 2 ? &on_host : &scene.device->results;
    set_scale(&scene, round + 1);
    /* CUDA may wait as it loads a kernel, so the first rounds are free to. */
    const bool is_warm = round >= 2;
    const int threads = count_threads();
    close_gate(scene.stream, &gate);
    gate.is_open = !is_warm;
    make_every_call(scene.q, scene.device, results);
    assert_false(gate.has_given_way);
    assert_true(!is_warm || count_threads() <= threads);
    gate.is_open = true;
    assert_ok(sumac_queue_wait(scene.q));
    check_every_call(&scene, results, round + 1);
  }
  end_scene(&scene);
}

TEST(a_non_blocking_queue_needs_no_thread_for_a_gpu) {
  const struct scene scene = begin_scene();
  require_running_ahead();
  float *x = (float *)scene.device->x;
  assert_false(cuda.fill_words(x, ONE, 256, NULL));
  float sum = 0;
  assert_ok(sumac_sum(NULL, x, 256, &sum));
  const int threads = count_threads();
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  assert_ok(sumac_sum(q, x, 100, &sum));
  for (int done = 0; !done;)
    assert_ok(sumac_queue_poll(q, &done));
  assert_true(sum == 100);
  assert_true(count_threads() <= threads);
  assert_ok(sumac_queue_destroy(q));
  end_scene(&scene);
}

TEST(many_host_results_wait_for_one_wait) {
  enum { CALLS = 3000 };
  const struct scene scene = begin_scene();
  static float sums[CALLS];
  float *x = (float *)scene.device->x;
  assert_false(cuda.fill_words(x, ONE, 256, scene.stream));
  for (int i = 0; i < CALLS; i++)
    assert_ok(sumac_sum(scene.q, x, i % 251 + 1, &sums[i]));
  assert_ok(sumac_queue_wait(scene.q));
  for (int i = 0; i < CALLS; i++)
    assert_true(sums[i] == (float)(i % 251 + 1));
  end_scene(&scene);
}

TEST(copies_on_a_stream_go_in_order_both_ways) {
  enum { BYTES = (13 << 20) + 3 };
  const struct scene scene = begin_scene();
  char *host = malloc((size_t)2 * BYTES);
  char *device = NULL;
  assert_non_null(host);
  assert_ok(sumac_alloc(scene.q, (size_t)2 * BYTES, (void **)&device));
  for (int i = 0; i < BYTES; i++)
    host[i] = (char)(i % 127);
  assert_ok(sumac_copy(scene.q, device, host, BYTES));
  assert_ok(sumac_copy(scene.q, device + BYTES, device, BYTES));
  assert_ok(sumac_copy(scene.q, host + BYTES, device + BYTES, BYTES));
  assert_ok(sumac_free(scene.q, device));
  assert_memory_equal(host, host + BYTES, BYTES);
  free(host);
  end_scene(&scene);
}

/* More keys than one window takes, with a run that spans two and a window of short runs. */
TEST(long_reductions_by_key_go_in_windows) {
  enum { N = 3300000, LONG_RUN_END = 2300000, RUNS = 1 + 1 + (N - LONG_RUN_END) / 2 };
  const struct scene scene = begin_scene();
  int32_t *host = malloc(sizeof(int32_t[3 * N]));
  int32_t *keys = NULL;
  assert_non_null(host);
  for (int i = 0; i < N; i++)
    host[i] = i < 5 ? -1 : i < LONG_RUN_END ? 7 : i / 2;
  assert_ok(sumac_alloc(scene.q, sizeof(int32_t[3 * N]), (void **)&keys));
  assert_ok(sumac_copy(scene.q, keys, host, sizeof(int32_t[N])));
  int64_t runs = 0;
  assert_ok(sumac_reduce_by_key(scene.q, SUMAC_MAX, SUMAC_ARRAY(keys, N), SUMAC_ARRAY(keys, N),
                                SUMAC_ARRAY(keys + N, N), SUMAC_ARRAY(keys + 2L * N, N), &runs,
                                NULL));
  assert_ok(sumac_copy(scene.q, host, keys, sizeof(int32_t[3 * N])));
  assert_ok(sumac_free(scene.q, keys));
  assert_int_equal(runs, RUNS);
  for (int run = 0; run < RUNS; run++) {
    const int32_t key = run == 0 ? -1 : run == 1 ? 7 : LONG_RUN_END / 2 + run - 2;
    assert_true(host[N + run] == key && host[2 * N + run] == key);
  }
  free(host);
  end_scene(&scene);
}

static sumac_status refuse(void *data) { return (void)data, SUMAC_ERROR_REMOTE; }

static sumac_status count_call(void *calls) { return ++*(int *)calls, SUMAC_OK; }

static sumac_status fail_somehow(sumac_queue *q, struct arrays *a, int how) {
  static int64_t count;
  const sumac_view x = SUMAC_ARRAY(a->x, LENGTH);
  const sumac_view too_few = SUMAC_ARRAY(a->results.runs, SEGMENTS - 1);
  switch (how) {
  case 0:
    return sumac_reduce_segments(q, SUMAC_SUM, SUMAC_ARRAY(a->x, LENGTH - 1),
                                 SUMAC_ARRAY(a->offsets, SEGMENTS + 1),
                                 SUMAC_ARRAY(a->results.runs, SEGMENTS), NULL);
  case 1:
    return sumac_select(q, x, SUMAC_ARRAY(a->mask, LENGTH), too_few, &count);
  case 2:
    return sumac_reduce_by_key(q, SUMAC_SUM, x, SUMAC_ARRAY(a->keys, LENGTH), too_few,
                               (sumac_view){0}, &count, NULL);
  default:
    return sumac_queue_call(q, refuse, NULL);
  }
}

TEST(bad_data_is_reported_at_the_wait_and_drops_what_follows) {
  static const char *const messages[] = {"offsets: number 100 ", "the mask selects 100",
                                         "the keys have 100 runs", "function: it returned"};
  const struct scene scene = begin_scene();
  struct arrays *a = scene.device;
  sumac_queue *const queues[] = {scene.q, make_queue(SUMAC_EXECUTOR_AUTO, 0, true)};
  make_every_call(scene.q, a, &a->results);
  assert_ok(sumac_queue_wait(scene.q));
  for (int i = 0; i < 2 * COUNT_OF(messages); i++) {
    sumac_queue *q = queues[i % 2];
    double before = 0;
    double after = 0;
    int calls = 0;
    assert_ok(sumac_sum(q, a->x, 3, &before));
    assert_ok(fail_somehow(q, a, i / 2));
    assert_ok(sumac_sum(q, a->x, 3, &after));
    assert_ok(sumac_sum(q, a->x, 3, &a->results.sum));
    assert_ok(sumac_copy(q, &a->results.exact, a->x, sizeof *a->x));
    assert_ok(sumac_queue_call(q, count_call, &calls));
    assert_status(sumac_queue_wait(q), i / 2 < 3 ? SUMAC_ERROR_DATA : SUMAC_ERROR_REMOTE);
    assert_non_null(strstr(sumac_last_error(), messages[i / 2]));
    assert_true(before == 3 && after == 0 && calls == 0);
    check_every_call(&scene, &a->results, 1);

    assert_ok(sumac_sum(q, a->x, 4, &after));
    assert_ok(sumac_queue_call(q, count_call, &calls));
    assert_ok(sumac_queue_wait(q));
    assert_true(after == 6 && calls == 1);
  }
  assert_ok(sumac_queue_destroy(queues[1]));
  end_scene(&scene);
}

/* With kernels that are only counted: those of the library, and the program's own. */
TEST(launches_go_to_the_callers_stream_with_no_wait) {
  const struct scene scene = begin_scene();
  if (!stand_in() || backend_is_emulated())
    skip_because("it takes the stand-in driver, and real kernels");
  make_every_call(scene.q, scene.device, &scene.device->results);
  const struct stand_in_record before = *stand_in();
  make_every_call(scene.q, scene.device, &scene.device->results);
  assert_int_equal(stand_in()->waits, before.waits);
  assert_int_equal(stand_in()->modules, before.modules);
  assert_true(stand_in()->launches >= 2 * before.launches);
  assert_ptr_equal(stand_in()->last_stream, scene.stream);
  assert_non_null(strstr(stand_in()->last_kernel, "_kernel_launch"));
  end_scene(&scene);
}
