/* Long sums, where a plain running total stalls or drifts, and NIST's certified statistics. */
#include "support/device.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONG = (1 << 24) + 2 };

/* A value with every bit in use, so that each addition rounds. */
static const float TERM = 0.7F;

static float *repeated(float value, int64_t n) {
  if (test_scale() < 0.25)
    skip_because("TEST_SCALE is below 0.25");
  float *x = malloc((size_t)n * sizeof *x);
  assert_non_null(x);
  for (int64_t i = 0; i < n; i++)
    x[i] = value;
  return x;
}

static void assert_within_bound(float sum, double term, int64_t count) {
  const double exact = term * (double)count;
  if (!(fabs(sum - exact) <= 0x1p-17 * exact))
    fail_msg("%lld times %.9g gave %.9g, not %.9g", (long long)count, term, sum, exact);
}

TEST(accuracy_of_ones_down_long_columns) {
  float *x = repeated(1, 2L * LONG);
  float sums[2] = {0};
  const mirror m = mirror_begin(x, sizeof(float[LONG][2]));
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, LONG, 2), SUMAC_ARRAY(sums, 2),
                         SUMAC_OPTIONS(SUMAC_AXES(0))));
  mirror_end(&m);
  free(x);
  assert_true(sums[0] == 16777218 && sums[1] == 16777218);
}

TEST(accuracy_of_long_sums) {
  enum { WIDTH = 64, HEIGHT = LONG / WIDTH };
  float *x = repeated(TERM, LONG);
  float sums[WIDTH];
  const int64_t offsets[] = {0, 1, LONG};
  const mirror m = mirror_begin(x, sizeof(float[LONG]));
  assert_ok(sumac_sum(NULL, x, LONG, &sums[0]));
  assert_within_bound(sums[0], TERM, LONG);
  assert_ok(sumac_dot(NULL, x, x, LONG, &sums[0]));
  assert_within_bound(sums[0], (double)TERM * TERM, LONG);
  assert_ok(sumac_sum_2d(NULL, x, 3, LONG / 8, 8, &sums[0]));
  assert_within_bound(sums[0], TERM, 3L * (LONG / 8));
  assert_ok(sumac_segmented_sum(NULL, x, LONG, offsets, 2, sums));
  assert_within_bound(sums[1], TERM, LONG - 1);
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, HEIGHT, WIDTH), SUMAC_ARRAY(sums, WIDTH),
                         SUMAC_OPTIONS(SUMAC_AXES(0))));
  for (int i = 0; i < WIDTH; i++)
    assert_within_bound(sums[i], TERM, HEIGHT);
  mirror_end(&m);
  free(x);
}

TEST(accuracy_of_a_scan_past_2_to_the_24) {
  enum { N = LONG + (1 << 20) };
  float *x = repeated(TERM, N);
  const mirror m = mirror_begin(x, sizeof(float[N]));
  assert_ok(sumac_inclusive_sum(NULL, x, N, x));
  mirror_fetch(&m);
  mirror_end(&m);
  for (int64_t i = 0; i < N; i++)
    assert_within_bound(x[i], TERM, i + 1);
  free(x);
}

typedef struct certified {
  double mean, deviation;
  double values[5000];
  int count;
} certified;

static void read_certified(const char *name, certified *data) {
  enum { MEAN_LINE = 41, DEVIATION_LINE = 42, FIRST_DATA_LINE = 61 };
  const char *folder = getenv("TEST_NIST_DIR");
  char text[4096];
  (void)snprintf(text, sizeof text, "%s/%s.dat", folder ? folder : TESTS_NIST_DIR, name);
  FILE *file = fopen(text, "r");
  if (!file)
    skip_because("NIST's data is absent; TEST_NIST_DIR names its folder");
  *data = (certified){0};
  for (int line = 1; fgets(text, sizeof text, file); line++) {
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    const double value = strtod(colon ? colon + 1 : text, &end);
    if (line == MEAN_LINE)
      data->mean = value;
    if (line == DEVIATION_LINE)
      data->deviation = value;
    if (line >= FIRST_DATA_LINE && end != text && data->count < COUNT_OF(data->values))
      data->values[data->count++] = value;
  }
  (void)fclose(file);
}

static int misses(const char *name, const char *statistic, double got, double wanted) {
  /* Rounding the data to double leaves 13 digits of each certified value. */
  if (fabs(got - wanted) <= 1e-13 * fabs(wanted))
    return 0;
  print_error("%s: the %s is %.17g, not %.15g\n", name, statistic, got, wanted);
  return 1;
}

TEST(accuracy_on_nist_data) {
  static const char *const NAMES[] = {"Lew", "Lottery", "Mavro", "Michelso", "PiDigits"};
  static certified data;
  int failures = 0;
  for (int i = 0; i < COUNT_OF(NAMES); i++) {
    read_certified(NAMES[i], &data);
    double mean = 0;
    double variance = 0;
    sumac_statistics_f64 all = {0};
    const mirror m = mirror_begin(data.values, sizeof data.values);
    assert_ok(sumac_mean_f64(NULL, data.values, data.count, &mean));
    assert_ok(sumac_variance_f64(NULL, data.values, data.count, 1, &variance));
    assert_ok(sumac_reduce(NULL, SUMAC_STATISTICS, SUMAC_ARRAY(data.values, data.count),
                           SUMAC_SCALAR(&all), SUMAC_OPTIONS(.ddof = 1)));
    mirror_end(&m);
    failures += misses(NAMES[i], "mean", mean, data.mean) +
                misses(NAMES[i], "deviation", sqrt(variance), data.deviation) +
                misses(NAMES[i], "statistics' mean", all.mean, data.mean) +
                misses(NAMES[i], "statistics' deviation", sqrt(all.variance), data.deviation);
  }
  assert_int_equal(failures, 0);
}
