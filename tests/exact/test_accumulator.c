/* The public accumulator: its saved format, its limits and what it refuses. */
#include "support/harness.h"

#include <math.h>
#include <string.h>

/* -(2^70 + 1.5) in format 1. Every release must load it. */
static const unsigned char sample[32] = {
    0x53, 0x4d, 0x58, 0x53, 0x01, 0x00, 0x01, 0x00, 0xff, 0xff, 0x04, 0x00, 0x00, 0x00, 0x00, 0x80,
    0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x40, 0x00, 0x00, 0x00, 0xdf, 0x93, 0x86, 0x32};

static sumac_exact sum_of(double a, double b) {
  sumac_exact sum = {{0}};
  assert_ok(sumac_exact_add(&sum, a));
  assert_ok(sumac_exact_add(&sum, b));
  return sum;
}

static double rounded(const sumac_exact *sum) {
  double result;
  assert_ok(sumac_exact_round_f64(sum, &result));
  return result;
}

static sumac_exact reloaded(const sumac_exact *sum) {
  unsigned char bytes[SUMAC_EXACT_SAVED_BYTES];
  size_t length;
  sumac_exact copy;
  assert_ok(sumac_exact_save(sum, bytes, sizeof bytes, &length));
  assert_ok(sumac_exact_load(&copy, bytes, length));
  return copy;
}

static void assert_load_refused(const unsigned char *bytes, size_t length, sumac_status status) {
  sumac_exact sum = sum_of(1, 2);
  assert_status(sumac_exact_load(&sum, bytes, length), status);
  assert_true(rounded(&sum) == 3);
}

/* The sample with one byte changed, under a checksum that is right. */
static void assert_forgery_refused(int position, unsigned char value, sumac_status status) {
  unsigned char bytes[sizeof sample];
  memcpy(bytes, sample, sizeof sample);
  bytes[position] = value;
  uint32_t crc = UINT32_MAX;
  for (size_t bit = 0; bit < 8 * (sizeof bytes - 4); bit++)
    crc = ((crc ^ bytes[bit / 8] >> bit % 8) & 1) ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  for (int i = 0; i < 4; i++)
    bytes[sizeof bytes - 4 + i] = (unsigned char)(~crc >> 8 * i);
  assert_load_refused(bytes, sizeof bytes, status);
  assert_null(strstr(sumac_last_error(), "checksum"));
}

static void the_sample_loads(void **state) {
  (void)state;
  sumac_exact sum;
  assert_ok(sumac_exact_load(&sum, sample, sizeof sample));
  assert_true(rounded(&sum) == -0x1p70);
  assert_ok(sumac_exact_add(&sum, 0x1p70));
  assert_true(rounded(&sum) == -1.5);
}

static void equal_sums_save_as_the_sample(void **state) {
  (void)state;
  sumac_exact sums[2] = {sum_of(-1.5, -0x1p70), sum_of(0x1p70, 0.5)};
  assert_ok(sumac_exact_add_product(&sums[1], 1e300, 1e300));
  assert_ok(sumac_exact_add_product(&sums[1], -0x1p35, 0x1p36));
  assert_ok(sumac_exact_add_product(&sums[1], -1e300, 1e300));
  assert_ok(sumac_exact_add(&sums[1], -2));
  for (int i = 0; i < COUNT_OF(sums); i++) {
    unsigned char bytes[sizeof sample];
    size_t length;
    assert_ok(sumac_exact_save(&sums[i], bytes, sizeof bytes, &length));
    assert_int_equal(length, sizeof sample);
    assert_memory_equal(bytes, sample, sizeof sample);
  }
}

static void damaged_bytes_are_refused(void **state) {
  (void)state;
  unsigned char bytes[sizeof sample + 1] = {0};
  memcpy(bytes, sample, sizeof sample);
  for (size_t length = 0; length <= sizeof bytes; length++)
    if (length != sizeof sample)
      assert_load_refused(bytes, length, SUMAC_ERROR_DATA);
  for (size_t bit = 0; bit < 8 * sizeof sample; bit++) {
    bytes[bit / 8] ^= 1 << bit % 8;
    assert_load_refused(bytes, sizeof sample, SUMAC_ERROR_DATA);
    bytes[bit / 8] ^= 1 << bit % 8;
  }
}

static void newer_or_senseless_fields_are_refused(void **state) {
  (void)state;
  assert_forgery_refused(4, 2, SUMAC_ERROR_VERSION);
  assert_forgery_refused(4, 0, SUMAC_ERROR_DATA);
  assert_forgery_refused(6, 2, SUMAC_ERROR_DATA);  /* an infinity with digits */
  assert_forgery_refused(6, 5, SUMAC_ERROR_DATA);  /* no such kind */
  assert_forgery_refused(8, 0, SUMAC_ERROR_DATA);  /* too small */
  assert_forgery_refused(9, 0, SUMAC_ERROR_DATA);  /* too large */
  assert_forgery_refused(10, 5, SUMAC_ERROR_DATA); /* more digits than bytes */
  assert_forgery_refused(24, 0, SUMAC_ERROR_DATA); /* a leading zero */
}

static void doubling_keeps_what_is_not_finite(void **state) {
  (void)state;
  const double pairs[][2] = {{INFINITY, -1}, {-INFINITY, 1}, {INFINITY, -INFINITY}, {NAN, 1}};
  for (int i = 0; i < COUNT_OF(pairs); i++) {
    sumac_exact sum = sum_of(pairs[i][0], pairs[i][1]);
    for (int doubling = 0; doubling < 200; doubling++)
      assert_ok(sumac_exact_merge(&sum, &sum));
    sum = reloaded(&sum);
    assert_true(i < 2 ? rounded(&sum) == pairs[i][0] : isnan(rounded(&sum)));
  }
}

static void doubling_is_exact_until_it_is_refused(void **state) {
  (void)state;
  sumac_exact sums[2] = {sum_of(1, 0.5), sum_of(-1, -0.5)};
  int doublings = 0;
  while (doublings < 4000 && sumac_exact_merge(&sums[0], &sums[0]) == SUMAC_OK) {
    assert_ok(sumac_exact_merge(&sums[1], &sums[1]));
    assert_true(rounded(&sums[0]) == ldexp(1.5, ++doublings));
  }
  assert_int_equal(doublings, 3195);
  sumac_exact total = reloaded(&sums[1]);
  assert_ok(sumac_exact_add(&total, 0x1p-1074));
  total = reloaded(&total);
  assert_ok(sumac_exact_merge(&total, &sums[0]));
  assert_true(rounded(&total) == 0x1p-1074);
}

static void bad_arguments_are_refused(void **state) {
  (void)state;
  sumac_exact sum = sum_of(-1.5, -0x1p70);
  unsigned char bytes[sizeof sample] = {0};
  size_t length = 7;
  float narrow;
  double wide;
  const sumac_status statuses[] = {
      sumac_exact_add(NULL, 1),
      sumac_exact_add_product(NULL, 1, 1),
      sumac_exact_merge(NULL, &sum),
      sumac_exact_merge(&sum, NULL),
      sumac_exact_round_f32(NULL, &narrow),
      sumac_exact_round_f32(&sum, NULL),
      sumac_exact_round_f64(NULL, &wide),
      sumac_exact_round_f64(&sum, NULL),
      sumac_exact_save(NULL, bytes, sizeof bytes, &length),
      sumac_exact_save(&sum, NULL, sizeof bytes, &length),
      sumac_exact_save(&sum, bytes, sizeof bytes, NULL),
      sumac_exact_save(&sum, bytes, sizeof bytes - 1, &length),
      sumac_exact_load(NULL, sample, sizeof sample),
      sumac_exact_load(&sum, NULL, sizeof sample),
  };
  for (int i = 0; i < COUNT_OF(statuses); i++)
    assert_int_equal(statuses[i], SUMAC_ERROR_ARGUMENT);
  assert_int_equal(length, 7);
  assert_int_equal(bytes[0], 0);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_sample_loads),
      cmocka_unit_test(equal_sums_save_as_the_sample),
      cmocka_unit_test(damaged_bytes_are_refused),
      cmocka_unit_test(newer_or_senseless_fields_are_refused),
      cmocka_unit_test(doubling_keeps_what_is_not_finite),
      cmocka_unit_test(doubling_is_exact_until_it_is_refused),
      cmocka_unit_test(bad_arguments_are_refused),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
