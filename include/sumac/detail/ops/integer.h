/* Template: the traits of an integer type; see float.h. Totals are unsigned, so that they wrap. */
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED)
typedef int32_t SUMAC_ELEMENT(word);
typedef int64_t SUMAC_ELEMENT(wide);
#else
typedef uint32_t SUMAC_ELEMENT(word);
typedef uint64_t SUMAC_ELEMENT(wide);
#endif
#if SUMAC_ELEMENT_BITS == 64
typedef SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(value);
typedef uint64_t SUMAC_ELEMENT(size);
/* A double would lose the low bits, which are all that differs between large neighbours. */
typedef SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(origin);
#else
typedef SUMAC_ELEMENT(word) SUMAC_ELEMENT(value); /* a GPU has no narrower registers */
typedef uint32_t SUMAC_ELEMENT(size);
typedef double SUMAC_ELEMENT(origin);
#endif
typedef uint64_t SUMAC_ELEMENT(total), SUMAC_ELEMENT(measure), SUMAC_ELEMENT(norm);
typedef double SUMAC_ELEMENT(real);
typedef SUMAC_PASTE(SUMAC_JOIN(sumac_element_u, SUMAC_ELEMENT_BITS), type) SUMAC_ELEMENT(magnitude);
typedef SUMAC_JOIN(sumac_location_u, SUMAC_ELEMENT_BITS) SUMAC_ELEMENT(magnitude_location);

SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_ELEMENT(load)(SUMAC_ELEMENT_TYPE x) {
  return (SUMAC_ELEMENT(value))x;
}
SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(store)(SUMAC_ELEMENT(value) x) {
  return (SUMAC_ELEMENT_TYPE)x;
}

SUMAC_INLINE SUMAC_ELEMENT_TYPE SUMAC_ELEMENT(read)(const void *from, sumac_type type) {
  return (SUMAC_ELEMENT_TYPE)sumac_read_integer(from, type);
}

SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_ELEMENT(highest)(void) {
  return (SUMAC_ELEMENT(value))(UINT64_MAX >>
                                (64 - SUMAC_ELEMENT_BITS + (SUMAC_ELEMENT_IS(SUMAC_SIGNED) != 0)));
}
SUMAC_INLINE SUMAC_ELEMENT(value) SUMAC_ELEMENT(lowest)(void) {
  return SUMAC_ELEMENT_IS(SUMAC_SIGNED) ? ~SUMAC_ELEMENT(highest)() : 0;
}

SUMAC_INLINE SUMAC_ELEMENT(value)
    SUMAC_ELEMENT(lesser)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
  return b < a ? b : a;
}
SUMAC_INLINE SUMAC_ELEMENT(value)
    SUMAC_ELEMENT(greater)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
  return b > a ? b : a;
}

/* Whether the compiler can tell that both fit 32 bits, as where a device kernel reads a narrower
 * type. It would not spare the upper words by itself. */
SUMAC_INLINE bool SUMAC_ELEMENT(are_words)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
#if SUMAC_ON_GPU && SUMAC_ELEMENT_BITS == 64
  const bool fit = a == (SUMAC_ELEMENT(word))a && b == (SUMAC_ELEMENT(word))b;
  return __builtin_constant_p(fit) && fit;
#else
  (void)a, (void)b;
  return false;
#endif
}

SUMAC_INLINE SUMAC_ELEMENT(size)
    SUMAC_ELEMENT(gap)(SUMAC_ELEMENT(value) a, SUMAC_ELEMENT(value) b) {
  const SUMAC_ELEMENT(word) one = (SUMAC_ELEMENT(word))a, other = (SUMAC_ELEMENT(word))b;
  if (SUMAC_ELEMENT(are_words)(a, b))
    return (uint32_t)(one > other ? one : other) - (uint32_t)(one > other ? other : one);
  return (SUMAC_ELEMENT(size))SUMAC_ELEMENT(greater)(a, b) -
         (SUMAC_ELEMENT(size))SUMAC_ELEMENT(lesser)(a, b);
}

SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_ELEMENT(size_of)(SUMAC_ELEMENT_TYPE x) {
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED)
  if (x < 0)
    return -(SUMAC_ELEMENT(size))SUMAC_ELEMENT(load)(x);
#endif
  return (SUMAC_ELEMENT(size))SUMAC_ELEMENT(load)(x);
}
SUMAC_INLINE SUMAC_ELEMENT(magnitude) SUMAC_ELEMENT(store_size)(SUMAC_ELEMENT(size) x) {
  return (SUMAC_ELEMENT(magnitude))x;
}
SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_ELEMENT(load_size)(SUMAC_ELEMENT(magnitude) x) { return x; }

SUMAC_INLINE bool SUMAC_ELEMENT(is_nonzero)(SUMAC_ELEMENT_TYPE x) { return x != 0; }

SUMAC_INLINE uint64_t SUMAC_ELEMENT(widen)(SUMAC_ELEMENT_TYPE x) {
  return (uint64_t)(SUMAC_ELEMENT(wide))x;
}
SUMAC_INLINE uint64_t SUMAC_ELEMENT(square)(SUMAC_ELEMENT_TYPE x) {
  return SUMAC_ELEMENT(widen)(x) * SUMAC_ELEMENT(widen)(x);
}
SUMAC_INLINE uint64_t SUMAC_ELEMENT(distance)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y) {
  return SUMAC_ELEMENT(gap)(SUMAC_ELEMENT(load)(x), SUMAC_ELEMENT(load)(y));
}
SUMAC_INLINE double SUMAC_ELEMENT(difference)(SUMAC_ELEMENT(origin) to,
                                              SUMAC_ELEMENT(origin) from) {
#if SUMAC_ELEMENT_BITS == 64
  if (SUMAC_ELEMENT(are_words)(to, from))
    return (double)(SUMAC_ELEMENT(word))to - (double)(SUMAC_ELEMENT(word))from;
  double gap = (double)SUMAC_ELEMENT(gap)(to, from);
  return SUMAC_IEEE(to < from ? -gap : gap);
#else
  return to - from;
#endif
}

#include <sumac/detail/ops/real.h>
