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

#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#if SUMAC_ELEMENT_BITS == 64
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

/* A watch is shown pairs of vectors. It suspects every NaN among them, and may be wrong the other
 * way. */
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && VECTOR_BYTES == 64
/* The lanes that had none. A masked comparison is one instruction for both vectors. */
#if SUMAC_ELEMENT_BITS == 32
typedef __mmask16 T_(nan_watch);
#define COMPARE _mm512_mask_cmp_ps_mask
#else
typedef __mmask8 T_(nan_watch);
#define COMPARE _mm512_mask_cmp_pd_mask
#endif

VECTOR_INLINE T_(nan_watch) T_(new_watch)(void) { return (1 << LANES) - 1; }
VECTOR_INLINE T_(nan_watch) T_(watch)(T_(nan_watch) watch, VECTOR a, VECTOR b) {
  return COMPARE(watch, a, b, _CMP_ORD_Q);
}
#undef COMPARE
VECTOR_INLINE T_(nan_watch) T_(join_watches)(T_(nan_watch) a, T_(nan_watch) b) { return a & b; }
VECTOR_INLINE bool T_(suspects_nan)(T_(nan_watch) watch) { return watch != T_(new_watch)(); }
#else
/* A sum, which opposite infinities make NaN too. */
typedef VECTOR T_(nan_watch);

VECTOR_INLINE T_(nan_watch) T_(new_watch)(void) { return (VECTOR){0}; }
VECTOR_INLINE T_(nan_watch) T_(join_watches)(T_(nan_watch) a, T_(nan_watch) b) {
  return SUMAC_ELEMENT_IS(SUMAC_FLOAT) ? a + b : a;
}
VECTOR_INLINE T_(nan_watch) T_(watch)(T_(nan_watch) watch, VECTOR a, VECTOR b) {
  return T_(join_watches)(watch, T_(join_watches)(a, b));
}
VECTOR_INLINE bool T_(suspects_nan)(T_(nan_watch) watch) {
  VECTOR same = watch;
  return any_set((vector_u8)(watch != same));
}
#endif
