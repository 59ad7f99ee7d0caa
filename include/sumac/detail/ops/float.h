/* Template: the traits of a real floating-point type. Each kind of type has the same ones:
 *
 *   value      an element as it is compared and subtracted
 *   total      a sum on the way; `wide` is the result that it becomes
 *   size       an absolute value as it is compared; `magnitude` is the result
 *   measure    a sum of sizes on the way; `norm` is the result
 *   real       the result of a variance */
#if SUMAC_ELEMENT_BITS == 64
typedef double SUMAC_ELEMENT(value);
typedef uint64_t SUMAC_ELEMENT(bits);
#else
typedef float SUMAC_ELEMENT(value);
typedef uint32_t SUMAC_ELEMENT(bits);
#endif
typedef SUMAC_ELEMENT(value) SUMAC_ELEMENT(wide), SUMAC_ELEMENT(size), SUMAC_ELEMENT(norm),
    SUMAC_ELEMENT(real);
typedef double SUMAC_ELEMENT(total), SUMAC_ELEMENT(measure), SUMAC_ELEMENT(origin);
typedef SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(magnitude);
typedef SUMAC_TYPED(sumac_location) SUMAC_ELEMENT(magnitude_location);

#if SUMAC_ELEMENT_BITS == 16
SUMAC_INLINE float SUMAC_ELEMENT(load)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_TYPED(sumac_float_of)(x);
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(store)(float x) {
  return SUMAC_PASTE(SUMAC_TYPED(sumac), of_float)(x);
}
#else
SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_ELEMENT(load)(SUMAC_ELEMENT_TYPE x) { return x; }
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(store)(SUMAC_ELEMENT(value) x) { return x; }
#endif

/* An element of a narrower type of the same kind, as one of this type. */
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(read)(const void *from, sumac_type type) {
  return SUMAC_ELEMENT(store)(type == SUMAC_F32 ? *(const float *)from
                              : type == SUMAC_F16
                                  ? sumac_float_of_f16((sumac_f16){*(const uint16_t *)from})
                                  : sumac_float_of_bf16((sumac_bf16){*(const uint16_t *)from}));
}

SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_ELEMENT(highest)(void) { return sumac_infinity(); }
SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_ELEMENT(lowest)(void) {
  return SUMAC_IEEE(-sumac_infinity());
}

/* NaN wins, and -0 is below +0. */
SUMAC_INLINE SUMAC_ELEMENT(value)
    SUMAC_ELEMENT(lesser)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
#if SUMAC_ELEMENT_BITS < 64 && defined(__NVPTX__) && __CUDA_ARCH__ >= 800 && !SUMAC_FINITE_MATH
  float least;
  __asm__("min.NaN.f32 %0, %1, %2;" : "=f"(least) : "f"(a), "f"(b));
  return least;
#else
  /* The two orders disagree only for zeros and NaN. Their OR is then -0, or still a NaN. */
  union {
    SUMAC_ELEMENT(value) value;
    SUMAC_ELEMENT(bits) bits;
  } one = {SUMAC_IEEE(a < b ? a : b)}, other = {SUMAC_IEEE(b < a ? b : a)};
  one.bits |= other.bits;
  return one.value;
#endif
}

SUMAC_INLINE SUMAC_ELEMENT(value)
    SUMAC_ELEMENT(greater)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
  return SUMAC_IEEE(-SUMAC_ELEMENT(lesser)(-a, -b));
}

SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_ELEMENT(size_of)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_CHOOSE(SUMAC_HAS_TYPE(SUMAC_ELEMENT(load)(x), float),
                      SUMAC_IEEE(__builtin_fabsf((float)SUMAC_ELEMENT(load)(x))),
                      sumac_fabs(SUMAC_ELEMENT(load)(x)));
}
SUMAC_INLINE SUMAC_ELEMENT(magnitude) SUMAC_ELEMENT(store_size)(SUMAC_ELEMENT(size) x) {
  return SUMAC_ELEMENT(store)(x);
}
SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_ELEMENT(load_size)(SUMAC_ELEMENT(magnitude) x) {
  return SUMAC_ELEMENT(load)(x);
}

SUMAC_INLINE bool SUMAC_ELEMENT(is_nonzero)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_ELEMENT(load)(x) != 0;
}

SUMAC_INLINE double SUMAC_ELEMENT(widen)(SUMAC_ELEMENT_TYPE x) { return SUMAC_ELEMENT(load)(x); }
SUMAC_INLINE double SUMAC_ELEMENT(square)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_ELEMENT(widen)(x) * SUMAC_ELEMENT(widen)(x);
}
SUMAC_INLINE double SUMAC_ELEMENT(distance)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y) {
  return sumac_fabs(SUMAC_ELEMENT(widen)(x) - SUMAC_ELEMENT(widen)(y));
}
SUMAC_INLINE double SUMAC_ELEMENT(difference)(double to, double from) { return to - from; }

#include <sumac/detail/ops/real.h>
