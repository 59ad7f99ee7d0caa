/* Products that keep a power of two apart, so that none overflows or underflows on the way. */
#ifndef SUMAC_DETAIL_OPS_SCALED_H
#define SUMAC_DETAIL_OPS_SCALED_H

#include <sumac/detail/numbers.h>

/* value * 2^exponent. The value is any double: it is rescaled only when a product needs that. */
typedef struct sumac_scaled {
  double value;
  int64_t exponent;
} sumac_scaled;

typedef struct sumac_scaled_complex {
  sumac_complex_f64 value;
  int64_t exponent;
} sumac_scaled_complex;

/* So many floats, or complex floats, multiply within the range of a double. */
enum { SUMAC_FLOAT_FACTORS = 6 };

SUMAC_IEEE_BEGIN

SUMAC_INLINE int sumac_exponent_of(double x) {
  uint64_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return (int)(bits >> 52 & 0x7ff) - 1023;
}

/* For an exponent from -1022 to 1023. */
SUMAC_INLINE double sumac_power_of_two(int exponent) {
  const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double power;
  __builtin_memcpy(&power, &bits, sizeof power);
  return power;
}

/* Dividing by 2 to this power is exact, and leaves a finite x other than 0 between 2^-52 and 4. */
SUMAC_INLINE int sumac_scale_of(double x) {
  const int exponent = sumac_exponent_of(x);
  return exponent < -1022 ? -1022 : exponent > 1022 ? 1022 : exponent;
}

/* Whether a product is so far from the ends of the range that none of its terms lost a bit there.
 */
SUMAC_INLINE bool sumac_is_moderate(double product) {
  return (unsigned)(sumac_exponent_of(product) + 900) <= 2 * 900;
}

/* The product of any batch of such factors is moderate. */
SUMAC_INLINE bool sumac_is_near_one(double factor) {
  return (unsigned)(sumac_exponent_of(factor) + 50) <= 2 * 50;
}

SUMAC_INLINE sumac_scaled sumac_rescale(sumac_scaled x) {
  const int scale = sumac_scale_of(x.value);
  return (sumac_scaled){x.value * sumac_power_of_two(-scale), x.exponent + scale};
}

SUMAC_INLINE sumac_scaled sumac_multiply_scaled(sumac_scaled a, sumac_scaled b) {
  if (__builtin_expect(!sumac_is_moderate(a.value * b.value), 0)) {
    a = sumac_rescale(a);
    b = sumac_rescale(b);
  }
  return (sumac_scaled){a.value * b.value, a.exponent + b.exponent};
}

/* In two steps, of which only the second can round a result that is in range. */
SUMAC_INLINE double sumac_unscale(sumac_scaled x) {
  enum { BEYOND_RANGE = 2000 };
  if (x.exponent == 0)
    return x.value;
  x = sumac_rescale(x);
  const int exponent = x.exponent < -BEYOND_RANGE  ? -BEYOND_RANGE
                       : x.exponent > BEYOND_RANGE ? BEYOND_RANGE
                                                   : (int)x.exponent;
  return x.value * sumac_power_of_two(exponent / 2) * sumac_power_of_two(exponent - exponent / 2);
}

SUMAC_INLINE sumac_complex_f64 sumac_multiply_complex(sumac_complex_f64 a, sumac_complex_f64 b) {
  return (sumac_complex_f64){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

SUMAC_INLINE double sumac_reach_of(sumac_complex_f64 x) {
  return sumac_fabs(x.re) + sumac_fabs(x.im);
}

SUMAC_INLINE sumac_scaled_complex sumac_rescale_complex(sumac_scaled_complex x) {
  const int re = sumac_scale_of(x.value.re);
  const int im = sumac_scale_of(x.value.im);
  const int scale = re > im ? re : im;
  const double factor = sumac_power_of_two(-scale);
  return (sumac_scaled_complex){{x.value.re * factor, x.value.im * factor}, x.exponent + scale};
}

SUMAC_INLINE sumac_scaled_complex sumac_multiply_scaled_complex(sumac_scaled_complex a,
                                                                sumac_scaled_complex b) {
  /* The zero in 1 + 0i would make NaN of an infinity. */
  if (a.value.re == 1 && a.value.im == 0)
    return (sumac_scaled_complex){b.value, a.exponent + b.exponent};
  if (b.value.re == 1 && b.value.im == 0)
    return (sumac_scaled_complex){a.value, a.exponent + b.exponent};
  sumac_complex_f64 product = sumac_multiply_complex(a.value, b.value);
  if (__builtin_expect(!sumac_is_moderate(sumac_reach_of(product)), 0)) {
    a = sumac_rescale_complex(a);
    b = sumac_rescale_complex(b);
    product = sumac_multiply_complex(a.value, b.value);
  }
  return (sumac_scaled_complex){product, a.exponent + b.exponent};
}

SUMAC_INLINE sumac_complex_f64 sumac_unscale_complex(sumac_scaled_complex x) {
  return (sumac_complex_f64){sumac_unscale((sumac_scaled){x.value.re, x.exponent}),
                             sumac_unscale((sumac_scaled){x.value.im, x.exponent})};
}

SUMAC_IEEE_END

#endif
