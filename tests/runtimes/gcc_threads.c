/* A program built with `gcc -fopenmp` has one pool of threads, whichever compiler built the
 * library. */
#include "../packaging/consumer/expect.h"
#include <dirent.h>
#include <omp.h>

enum { THREADS = 4, N = 1 << 22 };
static int64_t x[N], y[N];

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  EXPECT(tasks != NULL);
  int count = 0;
  for (const struct dirent *task = readdir(tasks); task; task = readdir(tasks))
    count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

static void expect_sum_of_first(int64_t n) {
  int64_t sum = 0;
  EXPECT_OK(sumac_sum_i64(NULL, x, n, &sum));
  EXPECT(sum == n * (n - 1) / 2);
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i;
  omp_set_num_threads(1);
  expect_sum_of_first(N);
  EXPECT(count_threads() == 1);

  omp_set_num_threads(THREADS);
  expect_sum_of_first(N);
  EXPECT_OK(sumac_inclusive_sum_i64(NULL, x, N, y));
  EXPECT(y[N - 1] == (int64_t)N * (N - 1) / 2);
  EXPECT(count_threads() == THREADS);

  /* Calls inside a region start no more, and leave its team as it was. */
  int members = 0;
#pragma omp parallel reduction(| : members)
  {
    expect_sum_of_first(N - omp_get_thread_num());
    members |= 1 << omp_get_thread_num();
  }
  EXPECT(members == (1 << THREADS) - 1);
  EXPECT(count_threads() == THREADS);
  return 0;
}
