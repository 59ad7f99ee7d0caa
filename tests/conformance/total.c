#include "total.h"

#include <math.h>

enum { TERM_BITS = 192, PLAIN_BITS = 256, EXACT_BITS = 3 * 2098 + 64 };

void total_create(total *sum, bool exact) {
  mpfr_init2(sum->rest, exact ? EXACT_BITS : PLAIN_BITS);
  mpfr_init2(sum->term, TERM_BITS);
  total_clear(sum);
}

void total_destroy(total *sum) {
  mpfr_clear(sum->rest);
  mpfr_clear(sum->term);
}

void total_clear(total *sum) {
  sum->fixed = 0;
  mpfr_set_zero(sum->rest, 1);
  sum->magnitude = 0;
  sum->all_whole = true;
}

static bool to_grid(double value, int64_t *steps) {
  if (!(fabs(value) < GRID_LIMIT))
    return false;
  const double scaled = value * (1 << GRID_BITS);
  *steps = (int64_t)scaled;
  return (double)*steps == scaled;
}

void total_add(total *sum, double a, double b, double c) {
  int64_t i = 0;
  int64_t j = 0;
  int64_t k = 0;
  sum->magnitude += fabs(a * b * c);
  if (to_grid(a, &i) && to_grid(b, &j) && to_grid(c, &k)) {
    sum->fixed += (__int128)(i * j) * k;
    sum->all_whole &= ((i | j | k) & ((1 << GRID_BITS) - 1)) == 0;
    return;
  }
  sum->all_whole = false;
  mpfr_set_d(sum->term, a, MPFR_RNDN);
  if (b != 1)
    mpfr_mul_d(sum->term, sum->term, b, MPFR_RNDN);
  if (c != 1)
    mpfr_mul_d(sum->term, sum->term, c, MPFR_RNDN);
  mpfr_add(sum->rest, sum->rest, sum->term, MPFR_RNDN);
}

static void get_total(mpfr_t result, const total *sum) {
  mpfr_set_si_2exp(result, (long)(sum->fixed >> 64), 64, MPFR_RNDN);
  mpfr_add_ui(result, result, (unsigned long)sum->fixed, MPFR_RNDN);
  mpfr_mul_2si(result, result, -3L * GRID_BITS, MPFR_RNDN);
  mpfr_add(result, result, sum->rest, MPFR_RNDN);
}

static const double FIXED_UNIT = 0x1p-72;

double total_f64(const total *sum) {
  if (mpfr_zero_p(sum->rest))
    return (double)sum->fixed * FIXED_UNIT;
  mpfr_t all;
  mpfr_init2(all, mpfr_get_prec(sum->rest));
  get_total(all, sum);
  const double rounded = mpfr_get_d(all, MPFR_RNDN);
  mpfr_clear(all);
  return rounded;
}

float total_f32(const total *sum) {
  MPFR_DECL_INIT(all, EXACT_BITS);
  get_total(all, sum);
  return mpfr_get_flt(all, MPFR_RNDN);
}

long double total_long(const total *sum) {
  if (mpfr_zero_p(sum->rest))
    return (long double)sum->fixed * FIXED_UNIT;
  MPFR_DECL_INIT(all, PLAIN_BITS);
  get_total(all, sum);
  return mpfr_get_ld(all, MPFR_RNDN);
}

double total_quotient(const total *sum, const total *weight, bool to_float) {
  MPFR_DECL_INIT(above, EXACT_BITS);
  MPFR_DECL_INIT(below, EXACT_BITS);
  MPFR_DECL_INIT(cut, 100);
  MPFR_DECL_INIT(odd, 101);
  get_total(above, sum);
  get_total(below, weight);
  if (mpfr_zero_p(below) || mpfr_zero_p(above))
    return mpfr_regular_p(below) ? 0 : NAN;
  /* A last bit that stands for the remainder keeps the second rounding right. */
  const int is_above = mpfr_div(cut, above, below, MPFR_RNDD) != 0;
  mpfr_set(odd, cut, MPFR_RNDN);
  if (is_above)
    mpfr_nextabove(odd);
  return to_float ? mpfr_get_flt(odd, MPFR_RNDN) : mpfr_get_d(odd, MPFR_RNDN);
}

long double total_comoment(const total *products, const total *a, const total *b,
                           const total *weight) {
  const long double part = total_long(a) * total_long(b) / total_long(weight);
  const long double quick = total_long(products) - part;
  if (!(fabsl(quick) < fabsl(part) / 64))
    return quick;
  MPFR_DECL_INIT(one, 2L * PLAIN_BITS);
  MPFR_DECL_INIT(other, 2L * PLAIN_BITS);
  MPFR_DECL_INIT(factor, 2L * PLAIN_BITS);
  get_total(one, products);
  get_total(factor, weight);
  mpfr_mul(one, one, factor, MPFR_RNDN);
  get_total(other, a);
  get_total(factor, b);
  mpfr_fms(one, other, factor, one, MPFR_RNDN);
  return -mpfr_get_ld(one, MPFR_RNDN) / total_long(weight);
}

double total_sqrt(const total *sum) {
  if (mpfr_zero_p(sum->rest))
    return sqrt(total_f64(sum));
  MPFR_DECL_INIT(all, PLAIN_BITS);
  MPFR_DECL_INIT(root, 63);
  get_total(all, sum);
  mpfr_sqrt(root, all, MPFR_RNDN);
  return mpfr_get_d(root, MPFR_RNDN);
}

double total_spread(const total *squares, const total *re, const total *im, int64_t count) {
  const double a = total_f64(re);
  const double b = total_f64(im);
  const double quick = total_f64(squares) - (a * a + b * b) / (double)count;
  if (quick >= squares->magnitude / 8)
    return quick;
  MPFR_DECL_INIT(spread, 2L * PLAIN_BITS);
  MPFR_DECL_INIT(part, 2L * PLAIN_BITS);
  get_total(spread, squares);
  mpfr_mul_si(spread, spread, count, MPFR_RNDN);
  for (int i = 0; i < 2; i++) {
    get_total(part, i ? im : re);
    mpfr_sqr(part, part, MPFR_RNDN);
    mpfr_sub(spread, spread, part, MPFR_RNDN);
  }
  return mpfr_get_d(spread, MPFR_RNDN) / (double)count;
}
