/* A program built with `gcc -fopenmp`, whose OpenMP runtime need not be the library's. */
#include "consumer/expect.h"
#include <omp.h>

enum { THREADS = 4, N = 1 << 22 };
static int32_t x[N];

static void expect_sum_of_first(sumac_queue *q, const int32_t *values, int64_t n) {
  int64_t sum = 0;
  EXPECT_OK(sumac_sum_i32(q, values, n, &sum));
  EXPECT(sum == n * (n - 1) / 2);
}

/* The library cannot see this runtime's default device, so a queue names one. */
static void use_last_device(void) {
  int device = sumac_device_count() - 1;
  if (device < 0 || sumac_device_check(device) != SUMAC_OK) {
    puts("Skipped the part that needs a device.");
    return;
  }
  sumac_queue *q = NULL;
  void *copy = NULL;
  sumac_queue_options options = {.executor = SUMAC_EXECUTOR_DEVICE, .device = device};
  EXPECT_OK(sumac_queue_create(&options, &q));
  EXPECT_OK(sumac_alloc(q, sizeof x, &copy));
  EXPECT_OK(sumac_copy(q, copy, x, sizeof x));
  expect_sum_of_first(q, copy, N);
  EXPECT_OK(sumac_free(q, copy));
  EXPECT_OK(sumac_queue_destroy(q));
}

int main(void) {
#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < N; i++)
    x[i] = i;
  expect_sum_of_first(NULL, x, N);

  /* The calls must leave the caller's team as it was. */
  int members = 0;
#pragma omp parallel num_threads(THREADS) reduction(| : members)
  {
    expect_sum_of_first(NULL, x, N - omp_get_thread_num());
    members |= 1 << omp_get_thread_num();
  }
  EXPECT(members == (1 << THREADS) - 1);

  use_last_device();
  return 0;
}
