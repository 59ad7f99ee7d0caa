/* Values at the edges of the floats, in every shape: products, zeros, ends and 16-bit results. */
#include "number.h"
#include "support/device.h"
#include "support/random.h"

#include <stdlib.h>

static const sumac_type INEXACT_TYPES[] = {SUMAC_F16, SUMAC_BF16, SUMAC_F32,
                                           SUMAC_F64, SUMAC_CF32, SUMAC_CF64};

enum { COPIES = 19 };

static void expect_same(number got, number want, const char *shape, sumac_type type, int64_t n) {
  const bool same_nan = is_nan(want) && is_nan(got);
  if (!same_nan && (got.re != want.re || got.im != want.im ||
                    (!is_kind(type, COMPLEX) && !signbit(got.re) != !signbit(want.re))))
    fail_msg("%s of %d %s: (%a, %a), not (%a, %a)", shape, (int)n, TYPES[type].name, got.re, got.im,
             want.re, want.im);
}

/* The same n elements flat, in rows, in columns, as segments, as a term, and as a scan's total. */
static void expect_everywhere(const sumac_op *op, sumac_type type, const number *elements,
                              int64_t n, sumac_type out_type, uint32_t flags, number want) {
  void *rows = malloc((size_t)(COPIES * n) * size_of(type));
  void *columns = malloc((size_t)(COPIES * n) * size_of(type));
  void *scanned = malloc((size_t)n * size_of(out_type));
  int64_t offsets[COPIES + 1];
  for (int64_t copy = 0; copy <= COPIES; copy++)
    offsets[copy] = copy * n;
  for (int64_t i = 0; i < COPIES * n; i++) {
    store(type, rows, i, elements[i % n]);
    store(type, columns, i, elements[i / COPIES]);
  }
  enum { FLAT, ROWS, COLUMNS, SEGMENTS, TERM, SCAN, SHAPES };
  static const char *const names[] = {"flat", "rows", "columns", "segments", "term", "scan"};
  sumac_cf64 results[SHAPES][COPIES];
  const sumac_view x = sumac_vector(rows, type, n);
  const sumac_options *plain = flags ? SUMAC_OPTIONS(.flags = flags) : NULL;
  assert_ok(sumac_reduce(NULL, op, x, sumac_scalar(results[FLAT], out_type), plain));
  assert_ok(sumac_reduce(NULL, op, sumac_pitched(rows, type, n, COPIES, n),
                         sumac_vector(results[ROWS], out_type, COPIES),
                         SUMAC_OPTIONS(SUMAC_AXES(1), .flags = flags)));
  assert_ok(sumac_reduce(NULL, op, sumac_pitched(columns, type, COPIES, n, COPIES),
                         sumac_vector(results[COLUMNS], out_type, COPIES),
                         SUMAC_OPTIONS(SUMAC_AXES(0), .flags = flags)));
  assert_ok(sumac_reduce_segments(NULL, op, sumac_vector(rows, type, COPIES * n),
                                  SUMAC_ARRAY(offsets, COPIES + 1),
                                  sumac_vector(results[SEGMENTS], out_type, COPIES), plain));
  assert_ok(sumac_reduce_many(NULL, &(sumac_term){op, .x = x}, 1,
                              sumac_vector(results[TERM], out_type, 1), plain));
  assert_ok(sumac_inclusive_scan(
      NULL, op, x, sumac_vector(scanned, out_type, n),
      SUMAC_OPTIONS(.flags = flags, .total = sumac_scalar(results[SCAN], out_type))));
  for (int shape = 0; shape < SHAPES; shape++)
    for (int i = 0; i < (shape >= ROWS && shape <= SEGMENTS ? COPIES : 1); i++)
      expect_same(load(out_type, results[shape], i), want, names[shape], type, n);
  expect_same(load(out_type, scanned, n - 1), want, "last prefix", type, n);
  free(rows), free(columns), free(scanned);
}

static void expect_natural(const sumac_op *op, sumac_type type, const number *elements, int64_t n,
                           number want) {
  const sumac_type result = sumac_result_type(op, type);
  expect_everywhere(op, type, elements, n, result, 0, narrow(result, want));
}

enum { LONGEST = 2500 };
static number elements[LONGEST];

/* Powers of two from all over the range, whose exponents cancel only in the end. */
TEST(edges_of_products_are_met_only_by_the_result) {
  rng r = {1};
  for (int round = 0; round < scaled(48); round++) {
    const sumac_type type = INEXACT_TYPES[round % COUNT_OF(INEXACT_TYPES)];
    const int64_t pairs = random_between(&r, 1, one_in(&r, 2) ? 20 : LONGEST / 2 - 1);
    const bool alternates = one_in(&r, 2);
    const int most = TYPES[type].max_exponent;
    for (int64_t i = 0; i < pairs; i++) {
      const double power = ldexp(1, (int)random_between(&r, most / 2, most));
      const bool turns = is_kind(type, COMPLEX) && one_in(&r, 2);
      elements[alternates ? 2 * i : i] = turns ? (number){0, power, 0} : real(-power);
      elements[alternates ? 2 * i + 1 : pairs + i] =
          turns ? (number){0, -1 / power, 0} : real(-1 / power);
    }
    elements[2 * pairs] = real(3);
    expect_natural(SUMAC_PROD, type, elements, 2 * pairs + 1, real(3));
    if (is_kind(type, FLOAT) && !alternates && pairs > 200) {
      expect_natural(SUMAC_PROD, type, elements, pairs & -2, real(INFINITY));
      expect_natural(SUMAC_PROD, type, elements + pairs, pairs & -2, real(0));
    }
  }
}

TEST(edges_of_products_with_zeros_infinities_and_subnormals) {
  for (int t = 0; t < COUNT_OF(INEXACT_TYPES); t++) {
    const sumac_type type = INEXACT_TYPES[t];
    for (int i = 0; i < 1000; i++)
      elements[i] = real(i);
    expect_natural(SUMAC_PROD, type, elements, 1000, real(0));
    const double least = ldexp(1, 2 - TYPES[type].max_exponent - TYPES[type].digits);
    for (int i = 0; i < 300; i++)
      elements[i] = real(1);
    const double lone[] = {INFINITY, -INFINITY, least, -0.0};
    for (int i = 0; i < COUNT_OF(lone); i++) {
      elements[0] = real(lone[i]);
      expect_natural(SUMAC_PROD, type, elements, 1, elements[0]);
      expect_natural(SUMAC_PROD, type, elements, 300, elements[0]);
    }
    elements[200] = real(INFINITY);
    expect_natural(SUMAC_PROD, type, elements, 300, real(NAN));
  }
}

static const int64_t LENGTHS[] = {1, 2, 3, 4, 17, 300};

TEST(edges_of_sums_that_are_zero_are_positive) {
  for (int i = 0; i < 300; i++)
    elements[i] = real(-0.0);
  for (int t = 0; t < COUNT_OF(INEXACT_TYPES); t++)
    for (int i = 0; i < COUNT_OF(LENGTHS); i++) {
      expect_natural(SUMAC_SUM, INEXACT_TYPES[t], elements, LENGTHS[i], real(0));
      expect_natural(SUMAC_MEAN, INEXACT_TYPES[t], elements, LENGTHS[i], real(0));
    }
}

TEST(edges_of_ends_with_nothing_left_are_nan) {
  for (sumac_type type = SUMAC_F16; type <= SUMAC_F64; type++)
    for (int i = 0; i < 2 * COUNT_OF(LENGTHS); i++) {
      const int64_t n = LENGTHS[i / 2];
      const sumac_op *op = i % 2 ? SUMAC_MIN : SUMAC_MAX;
      for (int64_t k = 0; k < n; k++)
        elements[k] = real(NAN);
      expect_everywhere(op, type, elements, n, type, SUMAC_SKIP_NAN, real(NAN));
      elements[n / 2] = i % 2 ? highest(type) : lowest(type);
      expect_everywhere(op, type, elements, n, type, SUMAC_SKIP_NAN, elements[n / 2]);
    }
}

/* Just above a midpoint of the 16 bits, by less than a float can hold. */
TEST(edges_of_16_bit_results_are_rounded_once) {
  for (sumac_type out = SUMAC_F16; out <= SUMAC_BF16; out++)
    for (sumac_type type = SUMAC_BF16; type <= SUMAC_F64; type++) {
      const double half_step = ldexp(1, -TYPES[out].digits);
      for (int i = 0; i < 300; i++)
        elements[i] = real(i == 0 ? 1 : i == 1 ? half_step : i == 2 ? 0x1p-40 : 0);
      expect_everywhere(SUMAC_SUM, type, elements, 3, out, 0, real(1 + 2 * half_step));
      expect_everywhere(SUMAC_SUM, type, elements, 300, out, 0, real(1 + 2 * half_step));
    }
}

TEST(edges_of_floats_are_kept_by_a_double_output) {
  for (int i = 0; i < LONGEST; i++)
    elements[i] = real(i < 64 ? 0x1p30 : i >= LONGEST - 64 ? -0x1p30 : 1);
  const number want = real(LONGEST - 128);
  expect_everywhere(SUMAC_SUM, SUMAC_BF16, elements, LONGEST, SUMAC_F64, 0, want);
  expect_everywhere(SUMAC_SUM, SUMAC_F32, elements, LONGEST, SUMAC_F64, 0, want);
  expect_everywhere(SUMAC_SUM, SUMAC_CF32, elements, LONGEST, SUMAC_CF64, 0, want);
}
