#include "true_sums.h"

#include <math.h>
#include <mpfr.h>

enum { PRECISION = 6500 };

static mpfr_t sum, term;

__attribute__((constructor)) static void make_room(void) {
  mpfr_init2(sum, PRECISION);
  mpfr_init2(term, 3 * 53);
}

void begin_true_sum(void) { mpfr_set_zero(sum, 1); }

void add_true_term(double a, double b, double c) {
  mpfr_set_d(term, a, MPFR_RNDN);
  mpfr_mul_d(term, term, b, MPFR_RNDN);
  mpfr_mul_d(term, term, c, MPFR_RNDN);
  mpfr_add(sum, sum, term, MPFR_RNDN);
}

double round_true_sum(sumac_type type, int64_t divisor) {
  static const struct {
    int bits, least, beyond; /* the exponents of the smallest number, and of the first too large */
  } formats[] = {[SUMAC_F16] = {11, -24, 16},
                 [SUMAC_BF16] = {8, -133, 128},
                 [SUMAC_F32] = {24, -149, 128},
                 [SUMAC_F64] = {53, -1074, 1024}};
  mpfr_div_si(sum, sum, divisor, MPFR_RNDN);
  if (!mpfr_regular_p(sum))
    return mpfr_nan_p(sum) ? NAN : mpfr_get_d(sum, MPFR_RNDN);
  const int unit = (int)fmax((double)mpfr_get_exp(sum) - formats[type].bits, formats[type].least);
  mpfr_div_2si(sum, sum, unit, MPFR_RNDN);
  mpfr_roundeven(sum, sum);
  const double units = mpfr_get_d(sum, MPFR_RNDN);
  return units != 0 && ilogb(units) + unit >= formats[type].beyond ? copysign(INFINITY, units)
                                                                   : ldexp(units, unit);
}
