/* Which copy of an array a call uses. The random cases mix every kind of memory; these are the
 * rules that they do not reach. */
#include "support/device.h"

#include <string.h>

enum { N = 1000 };

/* Ones on the host and twos on the device, so that a sum tells which was read. */
static void *map_differently(double *x, int64_t n, int device) {
  for (int64_t i = 0; i < n; i++)
    x[i] = 2;
  void *copy = device_map(x, (size_t)n * sizeof *x, device);
  device_upload(copy, x, (size_t)n * sizeof *x, device);
  for (int64_t i = 0; i < n; i++)
    x[i] = 1;
  return copy;
}

static double sum_of(sumac_queue *q, sumac_view x) {
  double sum = -1;
  assert_ok(sumac_reduce(q, SUMAC_SUM, x, sumac_on_host(SUMAC_SCALAR(&sum)), NULL));
  return sum;
}

TEST(placement_follows_the_mapping_unless_stated) {
  require_devices(1);
  static double x[N];
  double *copy = map_differently(x, N, 0);
  assert_true(sum_of(NULL, SUMAC_ARRAY(x, N)) == 2 * N);
  assert_true(sum_of(NULL, SUMAC_ARRAY(x + 3, 7)) == 14);
  assert_true(sum_of(NULL, sumac_on_host(SUMAC_ARRAY(x, N))) == N);
  for (sumac_executor executor = SUMAC_EXECUTOR_AUTO; executor <= SUMAC_EXECUTOR_DEVICE;
       executor++) {
    sumac_queue *q = make_queue(executor, 0, false);
    assert_true(sum_of(q, SUMAC_ARRAY(x, N)) == 2 * N);
    assert_ok(sumac_queue_destroy(q));
  }

  sumac_queue *q = NULL;
  assert_ok(sumac_queue_create(&(sumac_queue_options){.memory = SUMAC_MEMORY_HOST}, &q));
  assert_true(sum_of(q, SUMAC_ARRAY(x, N)) == N);
  assert_ok(sumac_queue_destroy(q));
  assert_ok(sumac_queue_create(
      &(sumac_queue_options){.executor = SUMAC_EXECUTOR_DEVICE, .memory = SUMAC_MEMORY_DEVICE},
      &q));
  double sum = 0;
  assert_ok(sumac_sum(q, copy, N, &sum));
  assert_true(sum == 2 * N);
  assert_ok(sumac_queue_destroy(q));

  /* Nothing about the mapping may be remembered once it has gone. */
  device_unmap(x, copy, 0);
  assert_true(sum_of(NULL, SUMAC_ARRAY(x, N)) == N);
}

TEST(placement_of_an_allocation_follows_the_queues_memory) {
  require_devices(1);
  static const sumac_executor executors[] = {SUMAC_EXECUTOR_AUTO, SUMAC_EXECUTOR_DEVICE};
  for (int i = 0; i < COUNT_OF(executors); i++) {
    sumac_queue *q = NULL;
    assert_ok(sumac_queue_create(
        &(sumac_queue_options){.executor = executors[i], .memory = SUMAC_MEMORY_HOST}, &q));
    double *x = NULL;
    assert_ok(sumac_alloc(q, sizeof(double[N]), (void **)&x));
    /* The host can read a host device's memory, so reading would prove nothing. But only host
     * memory may go with an operand on another device. */
    if (usable_devices() > 1) {
      const sumac_view elsewhere = sumac_on_device(SUMAC_ARRAY(x, N), 1);
      assert_ok(sumac_reduce(NULL, SUMAC_DOT, SUMAC_ARRAY(x, N), SUMAC_SCALAR(&(double){0}),
                             SUMAC_OPTIONS(.flags = SUMAC_CHECK_ONLY, .y = elsewhere)));
    }
    for (int j = 0; j < N; j++)
      x[j] = 3;
    assert_true(sum_of(q, SUMAC_ARRAY(x, N)) == 3 * N);
    assert_ok(sumac_free(q, x));
    assert_ok(sumac_queue_destroy(q));
  }
}

TEST(placement_of_a_result_inside_a_mapped_struct) {
  require_devices(1);
  static double fields[N + 2];
  double *result = &fields[N];
  double *copy = map_differently(fields, N + 2, 0);
  double on_device[2];
  assert_ok(sumac_sum(NULL, fields, N, &result[0]));
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(fields, N), SUMAC_SCALAR(&result[1]), NULL));
  device_download(on_device, copy + N, sizeof on_device, 0);
  device_unmap(fields, copy, 0);
  assert_true(result[0] == 2 * N && on_device[0] == 2);
  assert_true(result[1] == 1 && on_device[1] == 2 * N);
}

static void assert_misplaced(sumac_status status, const char *argument) {
  assert_status(status, SUMAC_ERROR_PLACEMENT);
  if (!strstr(sumac_last_error(), argument))
    fail_msg("\"%s\" does not name %s", sumac_last_error(), argument);
}

TEST(placement_refuses_a_partly_mapped_array) {
  require_devices(1);
  static double memory[3 * N];
  static double plain[N];
  double *mapped = memory + N;
  void *copy = map_differently(mapped, N, 0);
  double sum = 7;
  for (int shift = -1; shift <= 1; shift += 2) {
    assert_misplaced(sumac_sum(NULL, mapped + shift, N, &sum), "x");
    assert_misplaced(sumac_dot(NULL, mapped, mapped + shift, N, &sum), "y");
    assert_misplaced(sumac_dot(NULL, plain, mapped + shift, N, &sum), "y");
    assert_misplaced(sumac_inclusive_scan(NULL, SUMAC_SUM, SUMAC_ARRAY(plain, N),
                                          SUMAC_ARRAY(mapped + shift, N), NULL),
                     "out");
  }
  const sumac_view backwards =
      sumac_strided(mapped + 5, SUMAC_F64, 1, (const int64_t[]){10}, (const int64_t[]){-1});
  assert_misplaced(sumac_reduce(NULL, SUMAC_SUM, backwards, SUMAC_SCALAR(&sum), NULL), "x");
  device_unmap(mapped, copy, 0);
  assert_true(sum == 7 && mapped[-1] == 0 && mapped[N] == 0);
}

/* In a dense array, and in every other row of a matrix whose rows lie far apart. */
TEST(placement_finds_a_mapped_piece_anywhere) {
  require_devices(1);
  enum { PIECE = (256 << 10) / sizeof(double), PIECES = 40 };
  static double x[PIECES * PIECE];
  const sumac_view rows = sumac_pitched(x, SUMAC_F64, 3 * PIECE, 4, 10 * PIECE);
  double sum = 7;
  for (int64_t first = 1; first < (PIECES - 1) * PIECE; first += PIECE - 777) {
    void *copy = device_map(x + first, PIECE * sizeof *x, 0);
    assert_misplaced(sumac_sum(NULL, x, PIECES * PIECE, &sum), "x");
    if (first % (10 * PIECE) < 3 * PIECE)
      assert_misplaced(sumac_reduce(NULL, SUMAC_SUM, rows, SUMAC_SCALAR(&sum), NULL), "x");
    device_unmap(x + first, copy, 0);
  }
  assert_true(sum == 7);
}

TEST(placement_refuses_an_array_that_spans_two_mappings) {
  require_devices(1);
  static double x[3 * N];
  void *first = map_differently(x, N, 0);
  void *last = map_differently(x + 2 * N, N, 0);
  double sum = 7;
  const sumac_status status = sumac_sum(NULL, x, 3 * N, &sum);
  device_unmap(x, first, 0);
  device_unmap(x + 2 * N, last, 0);
  assert_misplaced(status, "x");
  assert_true(sum == 7);
}

TEST(placement_on_any_device_keeps_the_default_one) {
  require_devices(2);
  static double x[N];
  const int last = usable_devices() - 1;
  void *copy = map_differently(x, N, last);
  assert_true(sum_of(NULL, SUMAC_ARRAY(x, N)) == 2 * N);
  assert_true(sum_of(NULL, sumac_on_device(SUMAC_ARRAY((double *)copy, N), last)) == 2 * N);
  assert_int_equal(default_device(), 0);

  /* Mapped to two devices, an array is read on the default one. */
  void *zeros = device_map(x, sizeof x, 0);
  device_upload(zeros, (const double[N]){0}, sizeof x, 0);
  set_default_device(last);
  const double on_last = sum_of(NULL, SUMAC_ARRAY(x, N));
  const int kept = default_device();
  set_default_device(0);
  assert_true(on_last == 2 * N && kept == last);
  assert_true(sum_of(NULL, SUMAC_ARRAY(x, N)) == 0);
  device_unmap(x, zeros, 0);
  device_unmap(x, copy, last);
}

TEST(placement_refuses_operands_on_different_devices) {
  require_devices(2);
  sumac_queue *queues[2];
  double *arrays[2];
  for (int device = 0; device < 2; device++) {
    queues[device] = make_queue(SUMAC_EXECUTOR_DEVICE, device, false);
    assert_ok(sumac_alloc(queues[device], sizeof(double[N]), (void **)&arrays[device]));
  }
  double sum = 7;
  assert_misplaced(sumac_dot(NULL, arrays[0], arrays[1], N, &sum), "y");
  assert_misplaced(sumac_inclusive_scan(NULL, SUMAC_SUM, SUMAC_ARRAY(arrays[0], N),
                                        SUMAC_ARRAY(arrays[1], N), NULL),
                   "out");
  assert_misplaced(sumac_sum(queues[0], arrays[1], N, &sum), "x");
  assert_true(sum == 7);
  for (int device = 0; device < 2; device++) {
    assert_ok(sumac_free(queues[device], arrays[device]));
    assert_ok(sumac_queue_destroy(queues[device]));
  }
}
