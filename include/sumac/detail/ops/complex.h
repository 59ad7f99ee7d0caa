/* Template: the traits of a complex type; see float.h. */
#if SUMAC_T_BITS == 64
typedef double SUMAC_T_(real);
#else
typedef float SUMAC_T_(real);
#endif
typedef SUMAC_T_(type) SUMAC_T_(wide);
typedef sumac_complex_f64 SUMAC_T_(total);
typedef double SUMAC_T_(size), SUMAC_T_(measure);
typedef SUMAC_T_(real) SUMAC_T_(magnitude), SUMAC_T_(norm);
typedef SUMAC_JOIN(sumac_location_f, SUMAC_T_BITS) SUMAC_T_(magnitude_location);

SUMAC_INLINE sumac_complex_f64 SUMAC_T_(number)(int x) { return (sumac_complex_f64){x, 0}; }
SUMAC_INLINE sumac_complex_f64 SUMAC_T_(widen)(SUMAC_T_(type) x) {
  return (sumac_complex_f64){x.re, x.im};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_T_(add)(sumac_complex_f64 a, sumac_complex_f64 b) {
  return (sumac_complex_f64){a.re + b.re, a.im + b.im};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_T_(multiply)(sumac_complex_f64 a, sumac_complex_f64 b) {
  return sumac_multiply_complex(a, b);
}
SUMAC_INLINE SUMAC_T_(wide) SUMAC_T_(store_total)(sumac_complex_f64 x) {
  return (SUMAC_T_(wide)){(SUMAC_T_(real))x.re, (SUMAC_T_(real))x.im};
}
SUMAC_INLINE sumac_complex_f64 SUMAC_T_(load_total)(SUMAC_T_(wide) x) { return SUMAC_T_(widen)(x); }

SUMAC_INLINE double SUMAC_T_(modulus)(double re, double im) {
#if SUMAC_T_BITS == 64
  /* Scaled by a power of two where the squares would leave the range. */
  double reach = sumac_fabs(re) + sumac_fabs(im);
  double scale = SUMAC_IEEE(reach > 0x1p500 ? 0x1p-600 : reach < 0x1p-450 ? 0x1p600 : 1);
  double unscale = SUMAC_IEEE(reach > 0x1p500 ? 0x1p600 : reach < 0x1p-450 ? 0x1p-600 : 1);
  return sumac_sqrt((re * scale) * (re * scale) + (im * scale) * (im * scale)) * unscale;
#else
  return sumac_sqrt(re * re + im * im);
#endif
}

SUMAC_INLINE double SUMAC_T_(size_of)(SUMAC_T_(type) x) { return SUMAC_T_(modulus)(x.re, x.im); }
SUMAC_INLINE SUMAC_T_(magnitude) SUMAC_T_(store_size)(double x) { return (SUMAC_T_(magnitude))x; }
SUMAC_INLINE double SUMAC_T_(load_size)(SUMAC_T_(magnitude) x) { return x; }

SUMAC_INLINE bool SUMAC_T_(is_nonzero)(SUMAC_T_(type) x) { return (x.re != 0) | (x.im != 0); }

SUMAC_INLINE double SUMAC_T_(squared_distance)(SUMAC_T_(type) x, SUMAC_T_(type) y) {
  double re = (double)x.re - y.re;
  double im = (double)x.im - y.im;
  return re * re + im * im;
}
SUMAC_INLINE double SUMAC_T_(square)(SUMAC_T_(type) x) {
  return SUMAC_T_(squared_distance)(x, (SUMAC_T_(type)){0, 0});
}
SUMAC_INLINE double SUMAC_T_(distance)(SUMAC_T_(type) x, SUMAC_T_(type) y) {
  return SUMAC_T_(modulus)((double)x.re - y.re, (double)x.im - y.im);
}
