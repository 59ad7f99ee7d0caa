/* Template: operations on vectors of a type that has its own lanes. */

VECTOR_INLINE VECTOR T_(load)(const ELEMENT *x) {
  VECTOR v;
  memcpy(&v, x, sizeof v);
  return v;
}

/* Subtraction keeps the sign of a zero. */
VECTOR_INLINE VECTOR T_(spread)(ELEMENT x) { return x - (VECTOR){0}; }

VECTOR_INLINE VECTOR T_(swap)(VECTOR v, int bytes) {
  return (VECTOR)swap_groups((vector_u32)v, bytes);
}

#if SUMAC_T_IS(SUMAC_FLOAT)
#if SUMAC_T_BITS == 64
VECTOR_INLINE vector_f64 doubles_at_f64(const double *x) { return load_f64(x); }
#endif

VECTOR_INLINE VECTOR T_(sizes)(VECTOR v) { return (VECTOR)((BITS)v & ~SIGN_BIT); }

/* As the operators have them: NaN wins, and -0 is below +0. */
VECTOR_INLINE VECTOR T_(minima)(VECTOR a, VECTOR b) {
  return (VECTOR)((BITS)T_(lesser)(a, b) | (BITS)T_(lesser)(b, a));
}
VECTOR_INLINE VECTOR T_(maxima)(VECTOR a, VECTOR b) { return -T_(minima)(-a, -b); }
#else
VECTOR_INLINE VECTOR T_(minima)(VECTOR a, VECTOR b) { return T_(lesser)(a, b); }
VECTOR_INLINE VECTOR T_(maxima)(VECTOR a, VECTOR b) { return T_(greater)(a, b); }
#endif
