/* Vectors of doubles whose powers of two are kept apart, as in <sumac/detail/ops/scaled.h>. */
#pragma once

/* Real numbers leave `im` alone. */
struct factors {
  vector_f64 re, im;
};

/* Each rescaling adds this to a lane's exponent, besides its scale. */
enum { EXPONENT_BIAS = 1023 };

VECTOR_INLINE struct factors ones(void) { return (struct factors){1 + (vector_f64){0}, {0}}; }

VECTOR_INLINE vector_f64 leading_powers(vector_f64 v) {
  return (vector_f64)((vector_u64)v & 0x7ffULL << 52);
}

/* As sumac_rescale() and sumac_rescale_complex(). */
VECTOR_INLINE struct factors rescale_lanes(struct factors x, bool is_complex,
                                           vector_u64 *exponents) {
  vector_f64 powers = leading_powers(x.re);
  if (is_complex)
    powers = greater_f64(powers, leading_powers(x.im));
  powers = lesser_f64(greater_f64(powers, 0x1p-1022 + (vector_f64){0}), 0x1p1022 + (vector_f64){0});
  *exponents += (vector_u64)powers >> 52;
  const vector_f64 inverses = (vector_f64)((2ULL * EXPONENT_BIAS << 52) - (vector_u64)powers);
  return (struct factors){x.re * inverses, x.im * inverses};
}

VECTOR_INLINE struct factors multiply_lanes(struct factors a, struct factors b, bool is_complex) {
  if (!is_complex)
    return (struct factors){a.re * b.re, a.im};
  return (struct factors){fused_f64(a.re, b.re, -(a.im * b.im)),
                          fused_f64(a.re, b.im, a.im * b.re)};
}
