/* Exact sums against MPFR, in every floating-point mode. */
#include "cases.h"
#include "support/fp_mode.h"
#include "support/harness.h"

#include <math.h>
#include <mpfr.h>
#include <string.h>
#include <sumac/detail/long_sum.h>

struct rounded {
  double wide;
  float narrow;
};

static double first_factor(const struct exact_case *c, int64_t i) {
  return c->absolute ? fabs(c->values[0][i]) : c->values[0][i];
}

static struct rounded true_sum(const struct exact_case *c) {
  mpfr_t sum;
  mpfr_t term;
  mpfr_init2(sum, 6500);
  mpfr_init2(term, 160);
  mpfr_set_zero(sum, 1);
  for (int64_t i = 0; i < c->n; i++) {
    mpfr_set_d(term, first_factor(c, i), MPFR_RNDN);
    for (int k = 1; k < c->factors; k++)
      assert_int_equal(mpfr_mul_d(term, term, c->values[k][i], MPFR_RNDN), 0);
    assert_int_equal(mpfr_add(sum, sum, term, MPFR_RNDN), 0);
  }
  struct rounded result = {NAN, NAN};
  if (!mpfr_nan_p(sum))
    result = (struct rounded){mpfr_get_d(sum, MPFR_RNDN), mpfr_get_flt(sum, MPFR_RNDN)};
  mpfr_clear(sum);
  mpfr_clear(term);
  return result;
}

static void check_bits(const void *result, const void *expected, size_t size, int64_t number) {
  if (memcmp(result, expected, size) != 0)
    fail_msg("case %lld differs as f%d", (long long)number, 8 * (int)size);
}

static sumac_status add_term(sumac_exact *sum, const struct exact_case *c, int64_t i) {
  if (c->factors == 1)
    return sumac_exact_add(sum, first_factor(c, i));
  if (c->factors == 2)
    return sumac_exact_add_product(sum, first_factor(c, i), c->values[1][i]);
  sumac_long_sum_add(sum->words,
                     sumac_digits_of_triple(first_factor(c, i), c->values[1][i], c->values[2][i]));
  return SUMAC_OK;
}

static void accumulators_split_saved_and_merged(void **state) {
  (void)state;
  rng r = {2};
  for (int64_t number = 0; number < scaled(3000); number++) {
    const struct exact_case *const c = draw_case(number);
    const struct rounded expected = true_sum(c);
    set_fp_mode((int)random_below(&r, FP_MODE_COUNT));
    sumac_exact parts[3] = {{{0}}};
    for (int64_t i = 0; i < c->n; i++)
      assert_ok(add_term(&parts[random_below(&r, 3)], c, i));
    unsigned char bytes[SUMAC_EXACT_SAVED_BYTES];
    size_t length;
    sumac_exact sum;
    assert_ok(sumac_exact_save(&parts[0], bytes, sizeof bytes, &length));
    assert_ok(sumac_exact_load(&sum, bytes, length));
    assert_ok(sumac_exact_merge(&sum, &parts[1]));
    assert_ok(sumac_exact_merge(&sum, &parts[2]));
    struct rounded result;
    assert_ok(sumac_exact_round_f64(&sum, &result.wide));
    assert_ok(sumac_exact_round_f32(&sum, &result.narrow));
    set_fp_mode(0);
    check_bits(&result.wide, &expected.wide, sizeof(double), number);
    check_bits(&result.narrow, &expected.narrow, sizeof(float), number);
  }
}

/* Half a last place, and a nudge of either sign from far below, at every place of both formats. */
static void ties_and_near_ties(void **state) {
  (void)state;
  static struct exact_case c = {.type = SUMAC_F64, .factors = 2, .n = 3};
  rng r = {3};
  for (int64_t number = 0; number < 2098 * 12; number++) {
    const int exponent = (int)(number / 12) - 1074;
    const int precision = number % 2 ? 24 : 53;
    const int least = number % 2 ? -149 : -1074;
    const int last_place = exponent - precision + 1 > least ? exponent - precision + 1 : least;
    const double sign = one_in(&r, 2) ? 1 : -1;
    const double last = number / 2 % 2 ? ldexp(1, last_place) : 0;
    c.values[0][0] = one_in(&r, 2) ? ldexp(1, exponent) + last : ldexp(1, exponent) - last;
    c.values[1][0] = exponent == 1023 && one_in(&r, 2) ? 2 * sign : sign;
    c.values[0][1] = ldexp(1, last_place);
    c.values[1][1] = one_in(&r, 2) ? 0.5 : -0.5;
    c.values[0][2] = ldexp((double)(number / 4 % 3) - 1, last_place);
    c.values[1][2] = ldexp(1, -(int)random_between(&r, 2, 150));
    sumac_exact sum = {{0}};
    for (int64_t i = 0; i < c.n; i++)
      assert_ok(add_term(&sum, &c, i));
    const struct rounded expected = true_sum(&c);
    struct rounded result;
    assert_ok(sumac_exact_round_f64(&sum, &result.wide));
    assert_ok(sumac_exact_round_f32(&sum, &result.narrow));
    check_bits(&result.wide, &expected.wide, sizeof(double), number);
    check_bits(&result.narrow, &expected.narrow, sizeof(float), number);
  }
}

static void operators_on_this_back_end(void **state) {
  (void)state;
  rng r = {4};
  for (int64_t number = 0; number < scaled(backend_is_emulated() ? 300 : 3000); number++) {
    const struct exact_case *const c = draw_case(number);
    if (c->absolute && c->factors == 3)
      continue;
    const bool dot = c->factors == 3 || (c->factors == 2 && !c->absolute && one_in(&r, 2));
    const sumac_op *const op = dot           ? SUMAC_EXACT_DOT
                               : c->absolute ? SUMAC_EXACT_ASUM
                                             : SUMAC_EXACT_SUM;
    sumac_options options = {0};
    if (dot)
      options.y = sumac_vector(c->input[1], c->type, c->n);
    if (c->factors == 2 + dot)
      options.weights = sumac_vector(c->input[1 + dot], c->type, c->n);
    const struct rounded expected = true_sum(c);
    union {
      double wide;
      float narrow;
    } result = {0};
    set_fp_mode((int)random_below(&r, FP_MODE_COUNT));
    const sumac_status status = sumac_reduce(NULL, op, sumac_vector(c->input[0], c->type, c->n),
                                             sumac_scalar(&result, c->type), &options);
    set_fp_mode(0);
    assert_ok(status);
    if (c->type == SUMAC_F32)
      check_bits(&result, &expected.narrow, sizeof(float), number);
    else
      check_bits(&result, &expected.wide, sizeof(double), number);
  }
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(accumulators_split_saved_and_merged),
      cmocka_unit_test(ties_and_near_ties),
      cmocka_unit_test(operators_on_this_back_end),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
