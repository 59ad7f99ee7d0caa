/* Template: the traits of a real floating-point type. Each kind of type has the same ones:
 *
 *   value      an element as it is compared and subtracted
 *   total      a sum on the way; `wide` is the result that it becomes
 *   size       an absolute value as it is compared; `magnitude` is the result
 *   measure    a sum of sizes on the way; `norm` is the result
 *   real       the result of a variance */
#if SUMAC_T_BITS == 64
typedef double SUMAC_T_(value);
typedef uint64_t SUMAC_T_(bits);
#else
typedef float SUMAC_T_(value);
typedef uint32_t SUMAC_T_(bits);
#endif
typedef SUMAC_T_(value) SUMAC_T_(wide), SUMAC_T_(size), SUMAC_T_(norm), SUMAC_T_(real);
typedef double SUMAC_T_(total), SUMAC_T_(measure), SUMAC_T_(origin);
typedef SUMAC_T_(type) SUMAC_T_(magnitude);
typedef SUMAC_TYPED(sumac_location) SUMAC_T_(magnitude_location);

#if SUMAC_T_BITS == 16
SUMAC_INLINE float SUMAC_T_(load)(SUMAC_T_(type) x) { return SUMAC_TYPED(sumac_float_of)(x); }
SUMAC_INLINE SUMAC_T_(type) SUMAC_T_(store)(float x) {
  return SUMAC_PASTE(SUMAC_TYPED(sumac), of_float)(x);
}
#else
SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(load)(SUMAC_T_(type) x) { return x; }
SUMAC_INLINE SUMAC_T_(type) SUMAC_T_(store)(SUMAC_T_(value) x) { return x; }
#endif

SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(highest)(void) { return sumac_infinity(); }
SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(lowest)(void) { return SUMAC_IEEE(-sumac_infinity()); }

/* NaN wins, and -0 is below +0. */
SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(lesser)(SUMAC_T_(value) a, SUMAC_T_(value) b) {
#if SUMAC_T_BITS < 64 && defined(__NVPTX__) && __CUDA_ARCH__ >= 800 && !SUMAC_FINITE_MATH
  float least;
  __asm__("min.NaN.f32 %0, %1, %2;" : "=f"(least) : "f"(a), "f"(b));
  return least;
#else
  /* The two orders disagree only for zeros and NaN. Their OR is then -0, or still a NaN. */
  union {
    SUMAC_T_(value) value;
    SUMAC_T_(bits) bits;
  } one = {SUMAC_IEEE(a < b ? a : b)}, other = {SUMAC_IEEE(b < a ? b : a)};
  one.bits |= other.bits;
  return one.value;
#endif
}

SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(greater)(SUMAC_T_(value) a, SUMAC_T_(value) b) {
  return SUMAC_IEEE(-SUMAC_T_(lesser)(-a, -b));
}

SUMAC_INLINE SUMAC_T_(size) SUMAC_T_(size_of)(SUMAC_T_(type) x) {
  return _Generic(SUMAC_T_(load)(x),
      float: SUMAC_IEEE(__builtin_fabsf((float)SUMAC_T_(load)(x))),
      default: sumac_fabs(SUMAC_T_(load)(x)));
}
SUMAC_INLINE SUMAC_T_(magnitude) SUMAC_T_(store_size)(SUMAC_T_(size) x) {
  return SUMAC_T_(store)(x);
}
SUMAC_INLINE SUMAC_T_(size) SUMAC_T_(load_size)(SUMAC_T_(magnitude) x) { return SUMAC_T_(load)(x); }

SUMAC_INLINE bool SUMAC_T_(is_nonzero)(SUMAC_T_(type) x) { return SUMAC_T_(load)(x) != 0; }

SUMAC_INLINE double SUMAC_T_(widen)(SUMAC_T_(type) x) { return SUMAC_T_(load)(x); }
SUMAC_INLINE double SUMAC_T_(square)(SUMAC_T_(type) x) {
  return SUMAC_T_(widen)(x) * SUMAC_T_(widen)(x);
}
SUMAC_INLINE double SUMAC_T_(distance)(SUMAC_T_(type) x, SUMAC_T_(type) y) {
  return sumac_fabs(SUMAC_T_(widen)(x) - SUMAC_T_(widen)(y));
}
SUMAC_INLINE double SUMAC_T_(difference)(double to, double from) { return to - from; }

#include <sumac/detail/ops/real.h>
