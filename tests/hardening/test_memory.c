/* What the library allocates, and what it does when it cannot. */
#include "allocator.h"
#include "refusal.h"

#include <stdlib.h>
#include <sys/resource.h>

/* Enough for several threads and teams. */
enum { N = 200000 };

/* With host data, a device needs its staging buffers too. */
static request placed_request(entry e, workload *w, bool is_staged) {
  request r = valid_request(e, w);
  if (is_staged && r.x.data)
    r.x = sumac_on_host(r.x);
  return r;
}

static void expect_out_of_memory(const request *r, int64_t successes, sumac_status status,
                                 bool is_untouched) {
  if (status != SUMAC_ERROR_MEMORY || !is_untouched || !sumac_last_error()[0])
    report_miss("%s, allocation %lld failing: %s, outputs %s", ENTRY_NAMES[r->entry],
                (long long)successes, sumac_status_name(status),
                is_untouched ? "untouched" : "written");
}

/* This comes first, to meet whatever the library allocates once for the whole process. */
TEST(memory_fails_in_the_first_calls) {
  workload w;
  workload_create(&w, N);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    const request r = valid_request(e, &w);
    for (int64_t attempt = 0;; attempt++) {
      const uint64_t untouched = reset_outputs(&w);
      /* What succeeded may be kept, so each count of successes is tried twice. */
      fail_request_after(attempt / 2);
      const sumac_status status = submit(NULL, &r);
      const bool has_failed = stop_failing();
      const uint64_t hash = hash_outputs(&w);
      if (status != SUMAC_OK)
        expect_out_of_memory(&r, attempt / 2, status, hash == untouched);
      else if (hash != expected_hash(e, &w))
        report_miss("%s: wrong after a failed allocation", ENTRY_NAMES[e]);
      if (!has_failed)
        break;
    }
  }
  workload_destroy(&w);
  assert_no_misses();
}

/* A queue's whole life, with one allocation failing. False if it makes too few for that. */
static bool survives_failure(workload *w, const request *r, bool non_blocking, int64_t successes,
                             uint64_t expected) {
  const sumac_queue_options options = {.non_blocking = non_blocking};
  const uint64_t untouched = reset_outputs(w);
  const int64_t blocks = library_usage().blocks;
  sumac_queue *q = NULL;
  fail_request_after(successes);
  sumac_status status = sumac_queue_create(&options, &q);
  if (status == SUMAC_OK)
    status = submit_and_wait(q, r);
  const bool has_failed = stop_failing();
  if (status != SUMAC_OK) {
    expect_out_of_memory(r, successes, status, hash_outputs(w) == untouched);
    if (!q)
      assert_ok(sumac_queue_create(&options, &q));
    status = submit_and_wait(q, r);
  }
  if (status != SUMAC_OK || hash_outputs(w) != expected)
    report_miss("%s: wrong after allocation %lld failed", ENTRY_NAMES[r->entry],
                (long long)successes);
  assert_ok(sumac_queue_destroy(q));
  if (library_usage().blocks > blocks)
    report_miss("%s: leaked after allocation %lld failed", ENTRY_NAMES[r->entry],
                (long long)successes);
  return has_failed;
}

TEST(memory_fails_at_each_allocation_in_turn) {
  workload w;
  workload_create(&w, backend_is_device() ? N / 10 : N);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    const uint64_t expected = expected_hash(e, &w);
    for (int variant = 0; variant < (backend_is_device() ? 3 : 2); variant++) {
      const request r = placed_request(e, &w, variant == 2);
      int64_t successes = 0;
      while (survives_failure(&w, &r, variant == 1, successes, expected))
        successes++;
      assert_true(successes > 0);
    }
  }
  workload_destroy(&w);
  assert_no_misses();
}

TEST(memory_fails_in_sumac_alloc) {
  bool has_failed = true;
  for (int64_t successes = 0; has_failed; successes++) {
    const int64_t blocks = library_usage().blocks;
    void *pointer = NULL;
    fail_request_after(successes);
    const sumac_status status = sumac_alloc(NULL, 1000, &pointer);
    has_failed = stop_failing();
    assert_status(status, has_failed ? SUMAC_ERROR_MEMORY : SUMAC_OK);
    assert_int_equal(pointer == NULL, has_failed);
    assert_ok(sumac_free(NULL, pointer));
    assert_int_equal(library_usage().blocks, blocks);
  }
}

TEST(memory_is_not_allocated_by_a_repeated_call) {
  workload w;
  workload_create(&w, N);
  sumac_queue *queues[] = {NULL, make_queue(SUMAC_EXECUTOR_AUTO, 0, false),
                           make_queue(SUMAC_EXECUTOR_AUTO, 0, true)};
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    for (int i = 0; i < COUNT_OF(queues); i++) {
      const request r = placed_request(e, &w, i == 1);
      assert_ok(submit_and_wait(queues[i], &r));
      const int64_t requests = library_usage().requests;
      assert_ok(submit_and_wait(queues[i], &r));
      if (library_usage().requests != requests)
        report_miss("%s, queue %d: allocated again", ENTRY_NAMES[e], i);
    }
  }
  for (int i = 0; i < COUNT_OF(queues); i++)
    assert_ok(sumac_queue_destroy(queues[i]));
  workload_destroy(&w);
  assert_no_misses();
}

/* A mean has the most words in a cell, and these terms need a dozen windows. */
TEST(memory_for_bins_stays_in_its_limit) {
  enum { BINS = 1 << 20 };
  const double x[] = {1e-160, 1e160};
  const int32_t indices[] = {0, 0};
  if (backend_is_device())
    skip_because("a driver's memory is not counted, and the emulation would take too long");
  double *means = calloc(BINS, sizeof *means);
  const size_t before = library_usage().bytes;
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, false);
  assert_ok(sumac_reduce_by_index(q, SUMAC_MEAN, SUMAC_ARRAY(x, 2), SUMAC_ARRAY(indices, 2),
                                  SUMAC_ARRAY(means, BINS), NULL));
  assert_true(means && means[0] == 5e159);
  assert_in_range(library_usage().bytes - before, BINS, 64 * BINS);
  assert_ok(sumac_queue_destroy(q));
  free(means);
}

/* Many long lines take all the room that there is for counts and lists. */
TEST(memory_for_quantiles_stays_in_its_limit) {
  enum { LINES = 70, LENGTH = 140000 };
  if (test_scale() < 0.25)
    skip_because("TEST_SCALE is below 0.25");
  static double line[LENGTH];
  double medians[LINES];
  for (int i = 0; i < LENGTH; i++)
    line[i] = i;
  const size_t before = library_usage().bytes;
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, false);
  assert_ok(sumac_quantiles(q, sumac_broadcast(SUMAC_ARRAY(line, LENGTH), 0, LINES), &(double){0.5},
                            1, SUMAC_ARRAY(medians, LINES), SUMAC_OPTIONS(SUMAC_AXES(1))));
  assert_true(medians[LINES - 1] == (LENGTH - 1) / 2.0);
  assert_in_range(library_usage().bytes - before, 1, 32 << 20);
  assert_ok(sumac_queue_destroy(q));
}

/* Four bytes for each element would pass the limit. One queue runs all the calls. */
TEST(memory_for_scratch_stays_in_its_limit) {
  if (test_scale() < 0.25)
    skip_because("TEST_SCALE is below 0.25");
  workload w;
  workload_create(&w, backend_is_emulated() ? 4400000 : 20000000);
  const size_t before = library_usage().bytes;
  sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, false);
  for (entry e = 0; e < ENTRY_COUNT; e++) {
    const request r = valid_request(e, &w);
    assert_ok(submit(q, &r));
    const size_t held = library_usage().bytes - before;
    if (held > 16 << 20)
      report_miss("%s: the queue holds %zu bytes", ENTRY_NAMES[e], held);
  }
  assert_ok(sumac_queue_destroy(q));
  workload_destroy(&w);
  assert_no_misses();
}

static void require_soak(void) {
  if (!getenv("TEST_SOAK"))
    skip_because("TEST_SOAK is not set");
}

static long peak_resident_kib(void) {
  struct rusage self;
  getrusage(RUSAGE_SELF, &self);
  return self.ru_maxrss;
}

/* Run this alone, so that no earlier test has raised the peak of resident memory. */
TEST(soak_with_a_million_calls) {
  require_soak();
  enum { WARM_UP = 20000 };
  workload w;
  workload_create(&w, 1024);
  sumac_queue *later = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  int64_t requests = 0;
  long resident = 0;
  const int64_t calls = scaled(1000000);
  for (int64_t i = -WARM_UP; i < calls; i++) {
    if (i == 0) {
      requests = library_usage().requests;
      resident = peak_resident_kib();
    }
    const int64_t turn = i + WARM_UP;
    const request r = valid_request(turn % 5 ? REDUCE : (entry)(turn / 5 % ENTRY_COUNT), &w);
    assert_ok(submit_and_wait(turn % 7 ? NULL : later, &r));
  }
  assert_int_equal(library_usage().requests, requests);
  assert_in_range(peak_resident_kib() - resident, 0, 1024);
  assert_ok(sumac_queue_destroy(later));
  workload_destroy(&w);
}

/* Takes all of the device's memory, and gives it back a block at a time, the smallest first. */
TEST(soak_with_the_device_nearly_full) {
  require_soak();
  if (!backend_is_device() || backend_is_emulated())
    skip_because("the back end is not a real GPU");
  workload w;
  workload_create(&w, N);
  uint64_t expected[ENTRY_COUNT];
  for (entry e = 0; e < ENTRY_COUNT; e++)
    expected[e] = expected_hash(e, &w);
  static void *hoard[4096];
  int count = 0;
  for (size_t bytes = (size_t)1 << 30; bytes >= 1 << 16; bytes /= 4)
    while (count < COUNT_OF(hoard) && (hoard[count] = device_alloc(bytes, 0)))
      count++;
  int refusals = 0;
  for (int i = 0; i < 2 * ENTRY_COUNT; i++) {
    const request r = placed_request(i / 2, &w, i % 2);
    sumac_queue *q = make_queue(SUMAC_EXECUTOR_AUTO, 0, false);
    const uint64_t untouched = reset_outputs(&w);
    sumac_status status = SUMAC_OK;
    while ((status = submit(q, &r)) != SUMAC_OK && count > 0) {
      expect_out_of_memory(&r, refusals++, status, hash_outputs(&w) == untouched);
      device_free(hoard[--count], 0);
    }
    if (hash_outputs(&w) != expected[r.entry])
      report_miss("%s: wrong with the device nearly full", ENTRY_NAMES[r.entry]);
    assert_ok(sumac_queue_destroy(q));
  }
  while (count > 0)
    device_free(hoard[--count], 0);
  workload_destroy(&w);
  assert_no_misses();
  assert_true(refusals > 0);
}
