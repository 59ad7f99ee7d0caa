/* More than 2^32 elements: with overlapping strides in a little memory, and, with TEST_LARGE set,
 * in arrays of that length (about 17 GiB on the executor). */
#include "campaign.h"

#include "support/device.h"

enum { SIDE = 65543 };
static const int64_t N = (int64_t)SIDE * SIDE;

/* Element (i, j) is x[i + j], so the last value of x is met only at the last index. */
TEST(past_32_bits_with_overlapping_rows) {
  if (test_scale() < 1 || (backend_is_device() && backend_is_emulated()))
    skip_because("this back end would take minutes");
  static int32_t x[2 * SIDE - 1];
  for (int i = 0; i < COUNT_OF(x); i++)
    x[i] = i == COUNT_OF(x) - 1 ? 5 : 1;
  const mirror m = mirror_begin(x, sizeof x);
  const sumac_view square =
      sumac_strided(x, SUMAC_I32, 2, (const int64_t[]){SIDE, SIDE}, (const int64_t[]){1, 1});
  int64_t result = 0;
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, square, SUMAC_SCALAR(&result), NULL));
  assert_int_equal(result, N + 4);
  assert_ok(sumac_reduce(NULL, SUMAC_ARGMAX, square, SUMAC_SCALAR(&result), NULL));
  assert_int_equal(result, N - 1);
  mirror_end(&m);
}

/* N copies of one element, on the executor. */
static void *long_array(const void *element, size_t size) {
  require_large();
  char *x = NULL;
  const size_t bytes = (size_t)N * size;
  assert_ok(sumac_alloc(NULL, bytes, (void **)&x));
  assert_ok(sumac_copy(NULL, x, element, size));
  for (size_t done = size; done < bytes; done *= 2)
    assert_ok(sumac_copy(NULL, x + done, x, done < bytes - done ? done : bytes - done));
  return x;
}

static const int64_t FAR = (INT64_C(1) << 32) + 77;

/* Ones, but for a 9 at FAR. */
static uint8_t *long_bytes(void) {
  uint8_t *x = long_array(&(uint8_t){1}, 1);
  assert_ok(sumac_copy(NULL, x + FAR, &(uint8_t){9}, 1));
  return x;
}

TEST(past_32_bits_in_reductions) {
  uint8_t *x = long_bytes();
  const sumac_view flat = SUMAC_ARRAY(x, N);
  int64_t results[2];
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, flat, SUMAC_SCALAR(results), NULL));
  assert_int_equal(results[0], N + 8);
  assert_ok(sumac_reduce(NULL, SUMAC_ARGMAX, flat, SUMAC_SCALAR(results), NULL));
  assert_int_equal(results[0], FAR);
  assert_ok(
      sumac_reduce(NULL, SUMAC_COUNT, flat, SUMAC_SCALAR(results), SUMAC_OPTIONS(.mask = flat)));
  assert_int_equal(results[0], N);
  assert_ok(sumac_top_k(NULL, flat, 2, (sumac_view){0}, SUMAC_ARRAY(results, 2), NULL));
  assert_true(results[0] == FAR && results[1] == 0);

  const int64_t offsets[] = {0, FAR, N};
  assert_ok(sumac_reduce_segments(NULL, SUMAC_SUM, flat, SUMAC_ARRAY(offsets, 3),
                                  SUMAC_ARRAY(results, 2), NULL));
  assert_true(results[0] == FAR && results[1] == N - FAR + 8);

  static int64_t sums[SIDE];
  int64_t runs = 0;
  assert_ok(sumac_reduce_by_key(NULL, SUMAC_SUM, flat, flat, SUMAC_ARRAY(sums, 3), (sumac_view){0},
                                &runs, NULL));
  assert_true(runs == 3 && sums[0] == FAR && sums[1] == 9 && sums[2] == N - FAR - 1);
  for (int axis = 0; axis < 2; axis++) {
    assert_ok(sumac_reduce(NULL, SUMAC_SUM, SUMAC_ARRAY(x, SIDE, SIDE), SUMAC_ARRAY(sums, SIDE),
                           SUMAC_OPTIONS(SUMAC_AXES(axis))));
    for (int64_t i = 0; i < SIDE; i++)
      assert_int_equal(sums[i], i == (axis ? FAR / SIDE : FAR % SIDE) ? SIDE + 8 : SIDE);
  }
  assert_ok(sumac_free(NULL, x));
}

TEST(past_32_bits_in_selection) {
  uint8_t *x = long_bytes();
  uint8_t *out = long_array(&(uint8_t){0}, 1);
  int64_t count = 0;
  int64_t index = 0;
  assert_ok(sumac_copy(NULL, out + FAR, x, 1));
  assert_ok(sumac_select_indices(NULL, SUMAC_ARRAY(out, N), SUMAC_ARRAY(&index, 1), &count));
  assert_true(count == 1 && index == FAR);
  assert_ok(sumac_select(NULL, SUMAC_ARRAY(x, N), SUMAC_ARRAY(x, N), SUMAC_ARRAY(out, N), &count));
  assert_int_equal(count, N);
  assert_ok(sumac_reduce(NULL, SUMAC_DISTANCE_L1, SUMAC_ARRAY(x, N), SUMAC_SCALAR(&count),
                         SUMAC_OPTIONS(.y = SUMAC_ARRAY(out, N))));
  assert_int_equal(count, 0);
  assert_ok(sumac_free(NULL, x));
  assert_ok(sumac_free(NULL, out));
}

static void assert_near(double got, double wanted) {
  if (!(fabs(got - wanted) <= 0x1p-17 * wanted))
    fail_msg("%.9g is not %.9g", got, wanted);
}

TEST(past_32_bits_in_floats) {
  const float term = 0.7F;
  float *x = long_array(&term, sizeof term);
  float sum = 0;
  assert_ok(sumac_sum(NULL, x, N, &sum));
  assert_near(sum, term * (double)N);
  assert_ok(sumac_exact_sum(NULL, x, N, &sum));
  assert_true(sum == (float)(term * (long double)N));

  sumac_statistics_f32 all;
  assert_ok(sumac_reduce(NULL, SUMAC_STATISTICS, SUMAC_ARRAY(x, N), SUMAC_SCALAR(&all), NULL));
  assert_int_equal(all.count, N);
  assert_near(all.mean, term);

  assert_ok(sumac_exclusive_sum(NULL, x, N, x, &sum));
  assert_near(sum, term * (double)N);
  for (int64_t i = N - 1; i > 0; i -= i / 64 + 1) {
    assert_ok(sumac_copy(NULL, &sum, x + i, sizeof sum));
    assert_near(sum, term * (double)i);
  }
  assert_ok(sumac_free(NULL, x));
}

TEST(past_32_bits_in_an_integer_scan) {
  uint32_t *x = long_array(&(uint32_t){3}, sizeof *x);
  assert_ok(sumac_inclusive_sum(NULL, x, N, x));
  for (int64_t i = N - 1; i > 0; i -= (N - i) / 8 + 1) {
    uint32_t sum = 0;
    assert_ok(sumac_copy(NULL, &sum, x + i, sizeof sum));
    assert_int_equal(sum, (uint32_t)(3 * (i + 1)));
  }
  assert_ok(sumac_free(NULL, x));
}
