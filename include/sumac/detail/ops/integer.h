/* Template: the traits of an integer type; see float.h. Totals are unsigned, so that they wrap. */
#if SUMAC_T_BITS == 64
typedef SUMAC_T_(type) SUMAC_T_(value);
typedef uint64_t SUMAC_T_(size);
/* A double would lose the low bits, which are all that differs between large neighbours. */
typedef SUMAC_T_(type) SUMAC_T_(origin);
#else
/* A GPU has no narrower registers. */
#if SUMAC_T_IS(SUMAC_SIGNED)
typedef int32_t SUMAC_T_(value);
#else
typedef uint32_t SUMAC_T_(value);
#endif
typedef uint32_t SUMAC_T_(size);
typedef double SUMAC_T_(origin);
#endif
#if SUMAC_T_IS(SUMAC_SIGNED)
typedef int64_t SUMAC_T_(wide);
#else
typedef uint64_t SUMAC_T_(wide);
#endif
typedef uint64_t SUMAC_T_(total), SUMAC_T_(measure), SUMAC_T_(norm);
typedef double SUMAC_T_(real);
typedef SUMAC_PASTE(SUMAC_JOIN(sumac_element_u, SUMAC_T_BITS), type) SUMAC_T_(magnitude);
typedef SUMAC_JOIN(sumac_location_u, SUMAC_T_BITS) SUMAC_T_(magnitude_location);

SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(load)(SUMAC_T_(type) x) { return (SUMAC_T_(value))x; }
SUMAC_INLINE SUMAC_T_(type) SUMAC_T_(store)(SUMAC_T_(value) x) { return (SUMAC_T_(type))x; }

SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(highest)(void) {
  return (SUMAC_T_(value))(UINT64_MAX >> (64 - SUMAC_T_BITS + (SUMAC_T_IS(SUMAC_SIGNED) != 0)));
}
SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(lowest)(void) {
  return SUMAC_T_IS(SUMAC_SIGNED) ? ~SUMAC_T_(highest)() : 0;
}

SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(lesser)(SUMAC_T_(value) a, SUMAC_T_(value) b) {
  return b < a ? b : a;
}
SUMAC_INLINE SUMAC_T_(value) SUMAC_T_(greater)(SUMAC_T_(value) a, SUMAC_T_(value) b) {
  return b > a ? b : a;
}

SUMAC_INLINE SUMAC_T_(size) SUMAC_T_(gap)(SUMAC_T_(value) a, SUMAC_T_(value) b) {
  return (SUMAC_T_(size))SUMAC_T_(greater)(a, b) - (SUMAC_T_(size))SUMAC_T_(lesser)(a, b);
}

SUMAC_INLINE SUMAC_T_(size) SUMAC_T_(size_of)(SUMAC_T_(type) x) {
  return SUMAC_T_(gap)(SUMAC_T_(load)(x), 0);
}
SUMAC_INLINE SUMAC_T_(magnitude) SUMAC_T_(store_size)(SUMAC_T_(size) x) {
  return (SUMAC_T_(magnitude))x;
}
SUMAC_INLINE SUMAC_T_(size) SUMAC_T_(load_size)(SUMAC_T_(magnitude) x) { return x; }

SUMAC_INLINE bool SUMAC_T_(is_nonzero)(SUMAC_T_(type) x) { return x != 0; }

SUMAC_INLINE uint64_t SUMAC_T_(widen)(SUMAC_T_(type) x) { return (uint64_t)(SUMAC_T_(wide))x; }
SUMAC_INLINE uint64_t SUMAC_T_(square)(SUMAC_T_(type) x) {
  return SUMAC_T_(widen)(x) * SUMAC_T_(widen)(x);
}
SUMAC_INLINE uint64_t SUMAC_T_(distance)(SUMAC_T_(type) x, SUMAC_T_(type) y) {
  return SUMAC_T_(gap)(SUMAC_T_(load)(x), SUMAC_T_(load)(y));
}
SUMAC_INLINE double SUMAC_T_(difference)(SUMAC_T_(origin) to, SUMAC_T_(origin) from) {
#if SUMAC_T_BITS == 64
  double gap = (double)SUMAC_T_(gap)(to, from);
  return SUMAC_IEEE(to < from ? -gap : gap);
#else
  return to - from;
#endif
}

#include <sumac/detail/ops/real.h>
