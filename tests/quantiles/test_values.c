/* Results that are known without a model, which lets these tests take more elements. */
#include "support/device.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static double median_of(const double *x, int64_t n) {
  double median = -1;
  assert_ok(sumac_median(NULL, x, n, &median));
  return median;
}

TEST(it_interpolates_as_numpy_does) {
  const int32_t x[] = {10, 7, 4, 3, 2, 1};
  const double fractions[] = {0.5, 0, 0.3, 1, 0.9, -0.0}, wanted[] = {3.5, 1, 2.5, 10, 8.5, 1};
  double got[6];
  assert_ok(sumac_quantiles(NULL, SUMAC_ARRAY(x, 6), fractions, 6, SUMAC_ARRAY(got, 6), NULL));
  assert_memory_equal(got, wanted, sizeof got);
}

TEST(the_one_liner_has_each_real_type) {
  float narrow = 0;
  double wide[4] = {0};
  assert_ok(sumac_median(NULL, ((const float[]){4, 1, 2}), 3, &narrow));
  assert_ok(sumac_median(NULL, ((const int32_t[]){INT32_MAX, INT32_MIN}), 2, &wide[0]));
  assert_ok(sumac_median(NULL, ((const uint32_t[]){UINT32_MAX, 0}), 2, &wide[1]));
  assert_ok(sumac_median(NULL, ((const int64_t[]){-9, 5, -7}), 3, &wide[2]));
  assert_ok(sumac_median(NULL, ((const uint64_t[]){UINT64_MAX}), 1, &wide[3]));
  assert_true(narrow == 2);
  assert_memory_equal(wide, ((const double[]){-0.5, 2147483647.5, -7, 0x1p64}), sizeof wide);
}

TEST(infinities_and_extremes_are_ordinary_elements) {
  assert_true(median_of((const double[]){INFINITY, INFINITY}, 2) == INFINITY);
  assert_true(median_of((const double[]){1, INFINITY}, 2) == INFINITY);
  assert_true(median_of((const double[]){1, -INFINITY}, 2) == -INFINITY);
  assert_true(median_of((const double[]){1, INFINITY, 0}, 3) == 1);
  assert_true(median_of((const double[]){DBL_MAX, -DBL_MAX}, 2) == 0);
  assert_true(median_of((const double[]){DBL_MAX, DBL_MAX}, 2) == DBL_MAX);
  assert_true(isnan(median_of((const double[]){INFINITY, -INFINITY}, 2)));
  assert_true(isnan(median_of((const double[]){1, 2, NAN}, 3)));
  assert_true(isnan(median_of(NULL, 0)));
}

TEST(lower_and_higher_give_every_kth_element) {
  enum { N = 200 };
  int64_t x[N], got[N];
  double fractions[N];
  for (int k = 0; k < N; k++) {
    x[k * 7 % N] = INT64_MAX - N + k;
    fractions[k] = k / (N - 1.0);
  }
  for (uint32_t side = SUMAC_LOWER; side <= SUMAC_HIGHER; side *= 2) {
    assert_ok(sumac_quantiles(NULL, SUMAC_ARRAY(x, N), fractions, N, SUMAC_ARRAY(got, N),
                              SUMAC_OPTIONS(.flags = side)));
    for (int k = 0; k < N; k++)
      assert_int_equal(got[k], INT64_MAX - N + k);
  }
}

/* Line j is j + 0, 1, ... in some order. The elements stay on the host unless `is_sent`. */
static void check_shuffled(int64_t lines, int64_t length, int axis, bool is_sent) {
  enum { PRIME = 7919 };
  const size_t bytes = (size_t)(lines * length) * sizeof(double);
  double *x = malloc(bytes), *got = malloc((size_t)lines * 2 * sizeof *got);
  assert_true(x && got && length % PRIME != 0);
  for (int64_t line = 0; line < lines; line++)
    for (int64_t i = 0; i < length; i++)
      x[axis ? line * length + i : i * lines + line] = (double)(line + i * PRIME % length);
  const mirror sent = mirror_begin(x, is_sent ? bytes : 0);
  assert_ok(sumac_quantiles(
      NULL, axis ? SUMAC_ARRAY(x, lines, length) : SUMAC_ARRAY(x, length, lines),
      (const double[]){0.75, 0.5}, 2, SUMAC_ARRAY(got, 2, lines), SUMAC_OPTIONS(SUMAC_AXES(axis))));
  for (int64_t line = 0; line < lines; line++) {
    assert_true(got[line] == (double)line + 0.75 * (double)(length - 1));
    assert_true(got[lines + line] == (double)line + 0.5 * (double)(length - 1));
  }
  mirror_end(&sent);
  free(x);
  free(got);
}

TEST(host_elements_come_in_pieces) {
  if (!backend_is_device())
    skip_because("the CPU reads them where they are");
  check_shuffled(1, 1200000, 1, false);
  check_shuffled(2, 600000, 0, false);
  check_shuffled(300, 2000, 0, false);
}

TEST(long_lines_come_in_batches) {
  check_shuffled(scaled(70), 66000, 1, true);
  check_shuffled(1 + scaled(34), 66000, 0, true);
}

/* An axis with no stride takes no memory. */
static void check_repeated_row(int64_t rows) {
  enum { WIDTH = 4096 };
  static float row[WIDTH];
  for (int i = 0; i < WIDTH; i++)
    row[i] = i < WIDTH - 2 ? 1 : (float)i;
  const mirror sent = mirror_begin(row, sizeof row);
  double got[3];
  assert_ok(sumac_quantiles(NULL, sumac_broadcast(SUMAC_ARRAY(row, WIDTH), 0, rows),
                            (const double[]){0.5, 1 - 1.5 / WIDTH, 1}, 3, SUMAC_ARRAY(got, 3),
                            NULL));
  mirror_end(&sent);
  assert_memory_equal(got, ((const double[]){1, WIDTH - 2, WIDTH - 1}), sizeof got);
}

TEST(a_broadcast_row_counts_each_time) { check_repeated_row(50); }
TEST(past_32_bits_of_elements_in_one_bin) { check_repeated_row((1 << 20) + 1000); }
