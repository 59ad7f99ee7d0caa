/* Times and checks the cases that the command line names. Prints case,seconds,bytes,status. */
#include "bench.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FEWEST_SAMPLES = 5, MOST_SAMPLES = 20001, EXIT_USAGE = 2, EXIT_NO_HARDWARE = 77 };

/* Calls shorter than this are timed in batches, to hide the cost of reading the clock. */
static const double shortest_sample = 5e-6;
/* An idle processor takes a while to reach its full clock rate. */
static const double first_warm_up = 0.1;

typedef struct timing {
  double seconds;
  const char *failure;
} timing;

void bench_fail(const char *why) {
  (void)fprintf(stderr, "%s\n", why);
  _Exit(EXIT_FAILURE);
}

/* LLVM's omp_get_wtime() counts only whole microseconds. */
static double now(void) {
  struct timespec time;
  (void)clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int by_value(const void *a, const void *b) {
  double difference = *(const double *)a - *(const double *)b;
  return (difference > 0) - (difference < 0);
}

static timing time_batch(bench_case *c, bench_call call, int batch) {
  const char *failure = NULL;
  double start = now();
  for (int i = 0; i < batch && !failure; i++)
    failure = call(c);
  double seconds = now() - start;
  if (c->settle && !failure)
    failure = c->settle(c);
  return (timing){seconds, failure};
}

static timing median_time(bench_case *c, bench_call call, double budget) {
  static double samples[MOST_SAMPLES];
  static bool warm;
  timing last = time_batch(c, call, 1);
  for (double end = now() + first_warm_up; !warm && !last.failure; warm = now() > end)
    last = time_batch(c, call, 1);

  int batch = 1;
  int count = 0;
  double end = now() + budget;
  while (!last.failure && count < MOST_SAMPLES && (count < FEWEST_SAMPLES || now() < end)) {
    last = time_batch(c, call, batch);
    samples[count++] = last.seconds / batch / c->calls;
    if (last.seconds < shortest_sample) {
      batch *= 2;
      count = 0;
    }
  }
  qsort(samples, (size_t)count, sizeof *samples, by_value);
  return (timing){samples[count / 2], last.failure};
}

/* The rest of a partition is a selection by the opposite mask. */
static bench_verdict check(const bench_case *c) {
  const bench_verdict verdict = bench_check(c);
  if (verdict != BENCH_RIGHT || !c->rest)
    return verdict;
  int64_t left = c->count - *(const int64_t *)c->result;
  bench_case opposite = *c;
  opposite.operands[1].is_inverted = true;
  opposite.out = c->rest;
  opposite.result = &left;
  return bench_check(&opposite);
}

static void run_case(const char *name, double budget) {
  static const char *const verdicts[] = {"ok", "inexact", "wrong"};
  bench_case c;
  if (!bench_parse(name, &c)) {
    printf("%s,0,0,failed: no such case\n", name);
    return;
  }
  omp_set_num_threads((int)c.threads);
  bench_provide_arrays(&c);
  bench_call call = bench_prepare(&c);
  timing median = call ? median_time(&c, call, budget) : (timing){0, "not a case of this side"};
  if (median.failure)
    printf("%s,0,0,failed: %s\n", name, median.failure);
  else
    printf("%s,%.6g,%.0f,%s\n", name, median.seconds, c.bytes, verdicts[check(&c)]);
}

int main(int argc, char **argv) {
  double budget = 0.01;
  unsigned timeout = 0;
  int option = 0;
  while ((option = getopt(argc, argv, "s:t:")) == 's' || option == 't') {
    if (option == 's')
      budget = strtod(optarg, NULL);
    else
      timeout = (unsigned)strtoul(optarg, NULL, 10);
  }
  if (option != -1 || optind == argc) {
    (void)fprintf(stderr,
                  "usage: %s [-s SECONDS_A_CASE] [-t TIMEOUT_A_CASE] CASE...\n"
                  "A case is named like sum/f32/2^28; bench/run.py --list shows more.\n",
                  argv[0]);
    return EXIT_USAGE;
  }
  if (!bench_open()) {
    (void)fprintf(stderr, "%s: no device\n", argv[0]);
    return EXIT_NO_HARDWARE;
  }
  for (int i = optind; i < argc; i++) {
    alarm(timeout);
    run_case(argv[i], budget);
    (void)fflush(stdout);
  }
  return EXIT_SUCCESS;
}
