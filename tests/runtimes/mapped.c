/* Arrays that GCC's OpenMP or OpenACC has mapped. With an argument, CUDA has started before. */
#define _GNU_SOURCE
#include "../driver/stand_in.h"
#include "../packaging/consumer/expect.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#ifdef _OPENACC
#include <openacc.h>
#define COUNT_DEVICES() acc_get_num_devices(acc_device_nvidia)
#define DIRECTIVE(openmp, openacc) _Pragma(#openacc)
#else
#include <omp.h>
#define COUNT_DEVICES() omp_get_num_devices()
#define DIRECTIVE(openmp, openacc) _Pragma(#openmp)
#endif

enum { N = 10000, SKIPPED = 77 };
static double storage[2 * N];

static void fill(double *x, double value) {
  for (int i = 0; i < N; i++)
    x[i] = value;
}

static double sum_of(sumac_queue *q, const double *x) {
  double sum = 0;
  EXPECT_OK(sumac_sum_f64(q, x, N, &sum));
  return sum;
}

static void *expect_ones(void *x) {
  EXPECT(sum_of(NULL, x) == N);
  return NULL;
}

static void *expect_twos(void *x) {
  EXPECT(sum_of(NULL, x) == 2 * N);
  return NULL;
}

static void on_another_thread(void *(*function)(void *), double *x) {
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, function, x) == 0 && pthread_join(thread, NULL) == 0);
}

static void expect_contexts(int count) {
  const struct stand_in_record *record = dlsym(RTLD_DEFAULT, "stand_in_record");
  EXPECT(!record || record->active_contexts == count);
}

static void start_cuda(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  void *context = NULL;
  EXPECT(((int (*)(void **, int))dlsym(driver, "cuDevicePrimaryCtxRetain"))(&context, 0) == 0);
  EXPECT(((int (*)(void *))dlsym(driver, "cuCtxSetCurrent"))(context) == 0);
}

/* Sets the device's copy, and leaves ones on the host. */
static void set_on_device(double *x, double value) {
#ifdef WITH_KERNELS
  DIRECTIVE(omp target teams distribute parallel for, acc parallel loop present(x[0 : N]))
  for (int i = 0; i < N; i++)
    x[i] = value;
#else
  fill(x, value);
  DIRECTIVE(omp target update to(x [0:N]), acc update device(x [0:N]))
#endif
  fill(x, 1);
}

static void use_mapped(double *x) {
  double sum = 0;
  EXPECT(sum_of(sumac_if_target(0), x) == N);
  EXPECT(sumac_sum_f64(NULL, x, 2 * N, &sum) == SUMAC_ERROR_PLACEMENT);
#ifdef CPU_ONLY
  EXPECT(sumac_sum_f64(NULL, x, N, &sum) == SUMAC_ERROR_UNAVAILABLE);
  EXPECT(strstr(sumac_last_error(), "CPU-only") != NULL);
  exit(EXIT_SUCCESS);
#endif
  on_another_thread(expect_twos, x);
  EXPECT(sum_of(sumac_if_target(1), x) == 2 * N);
  on_another_thread(expect_ones, x + N);

  /* The runtime goes on as if nothing had come between. */
  set_on_device(x, 3);
  EXPECT_OK(sumac_inclusive_sum_f64(NULL, x + 1, N - 1, x + 1));
  EXPECT(x[N - 1] == 1);
  DIRECTIVE(omp target update from(x [0:N]), acc update host(x [0:N]))
  EXPECT(x[N - 1] == 3 * (N - 1));
}

int main(int argc, char **argv) {
  (void)argv;
  double *x = storage;
  fill(x, 1);
  fill(x + N, 1);
  if (COUNT_DEVICES() == 0) {
    expect_ones(x);
    puts("Skipped: GCC's runtime has no GPU.");
    return SKIPPED;
  }
  if (argc > 1)
    start_cuda();
  expect_ones(x);
  expect_contexts(argc > 1);

  DIRECTIVE(omp target enter data map(to : x [0:N]), acc enter data copyin(x [0:N]))
  set_on_device(x, 2);
  use_mapped(x);
  expect_contexts(1);

#ifndef _OPENACC
  /* The thread's context is then that of another device than the first array's. */
  double *y = x + N;
  set_on_device(x, 2);
  fill(y, 2);
#pragma omp target enter data map(to : y[0 : N]) device(omp_get_num_devices() - 1)
  fill(y, 1);
  expect_twos(x);
  expect_twos(y);
  expect_contexts(2);
#endif
  return 0;
}
