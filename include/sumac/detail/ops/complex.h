/* Template: the traits of a complex type; see float.h. */
#if SUMAC_ELEMENT_BITS == 64
typedef double SUMAC_ELEMENT(real);
#else
typedef float SUMAC_ELEMENT(real);
#endif
typedef SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(wide);
typedef sumac_complex_f64 SUMAC_ELEMENT(total);
typedef double SUMAC_ELEMENT(size), SUMAC_ELEMENT(measure);
typedef SUMAC_ELEMENT(real) SUMAC_ELEMENT(magnitude), SUMAC_ELEMENT(norm);
typedef SUMAC_JOIN(sumac_location_f, SUMAC_ELEMENT_BITS) SUMAC_ELEMENT(magnitude_location);

SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(read)(const void *from, sumac_type type) {
  (void)type;
  return (SUMAC_ELEMENT_TYPE){((const float *)from)[0], ((const float *)from)[1]};
}

SUMAC_INLINE sumac_complex_f64 SUMAC_ELEMENT(number)(int x) {
  return (sumac_complex_f64){(double)x, 0};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_ELEMENT(widen)(SUMAC_ELEMENT_TYPE x) {
  return (sumac_complex_f64){x.re, x.im};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_ELEMENT(add)(sumac_complex_f64 a, sumac_complex_f64 b) {
  return (sumac_complex_f64){a.re + b.re, a.im + b.im};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_ELEMENT(multiply)(sumac_complex_f64 a, sumac_complex_f64 b) {
  return sumac_multiply_complex(a, b);
}
SUMAC_INLINE SUMAC_ELEMENT(wide) SUMAC_ELEMENT(store_total)(sumac_complex_f64 x) {
  return (SUMAC_ELEMENT(wide)){(SUMAC_ELEMENT(real))x.re, (SUMAC_ELEMENT(real))x.im};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_ELEMENT(load_total)(SUMAC_ELEMENT(wide) x) {
  return SUMAC_ELEMENT(widen)(x);
}

/* As every size, it has no sign even if it is NaN. */
SUMAC_INLINE double SUMAC_ELEMENT(modulus)(double re, double im) {
#if SUMAC_ELEMENT_BITS == 64
  /* Scaled by a power of two where the squares would leave the range. */
  double reach = sumac_fabs(re) + sumac_fabs(im);
  double scale = SUMAC_IEEE(reach > 0x1p500 ? 0x1p-600 : reach < 0x1p-450 ? 0x1p600 : 1);
  double unscale = SUMAC_IEEE(reach > 0x1p500 ? 0x1p600 : reach < 0x1p-450 ? 0x1p-600 : 1);
  return sumac_without_sign(sumac_sqrt((re * scale) * (re * scale) + (im * scale) * (im * scale)) *
                            unscale);
#else
  return sumac_without_sign(sumac_sqrt(re * re + im * im));
#endif
}

SUMAC_INLINE double SUMAC_ELEMENT(size_of)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_ELEMENT(modulus)(x.re, x.im);
}
SUMAC_INLINE SUMAC_ELEMENT(magnitude) SUMAC_ELEMENT(store_size)(double x) {
  return (SUMAC_ELEMENT(magnitude))x;
}
SUMAC_INLINE double SUMAC_ELEMENT(load_size)(SUMAC_ELEMENT(magnitude) x) { return x; }

SUMAC_INLINE bool SUMAC_ELEMENT(is_nonzero)(SUMAC_ELEMENT_TYPE x) {
  return (x.re != 0) | (x.im != 0);
}

SUMAC_INLINE double SUMAC_ELEMENT(squared_distance)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y) {
  double re = (double)x.re - y.re;
  double im = (double)x.im - y.im;
  return re * re + im * im;
}
SUMAC_INLINE double SUMAC_ELEMENT(square)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_ELEMENT(squared_distance)(x, (SUMAC_ELEMENT_TYPE){0, 0});
}
SUMAC_INLINE double SUMAC_ELEMENT(distance)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y) {
  return SUMAC_ELEMENT(modulus)((double)x.re - y.re, (double)x.im - y.im);
}
