/* Template: the minima and maxima of one element type, and their locations. */

#if !SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_min)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MIN
#define SUMAC_EXTREME_WORST SUMAC_ELEMENT(highest)
#define SUMAC_EXTREME_BETTER SUMAC_ELEMENT(lesser)
#include <sumac/detail/ops/extreme.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_max)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MAX
#define SUMAC_EXTREME_WORST SUMAC_ELEMENT(lowest)
#define SUMAC_EXTREME_BETTER SUMAC_ELEMENT(greater)
#include <sumac/detail/ops/extreme.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_minmax)
typedef struct {
  SUMAC_ELEMENT(value) min, max;
} SUMAC_OPERATOR(bounds);
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MINMAX
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(bounds)
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_range)
#define SUMAC_OP_RESUME SUMAC_OPERATOR(resume)
SUMAC_INLINE SUMAC_OPERATOR(bounds) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(bounds)){SUMAC_ELEMENT(highest)(), SUMAC_ELEMENT(lowest)()};
}
SUMAC_INLINE SUMAC_OPERATOR(bounds) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  return (SUMAC_OPERATOR(bounds)){SUMAC_ELEMENT(load)(x), SUMAC_ELEMENT(load)(x)};
}
SUMAC_INLINE SUMAC_OPERATOR(bounds)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(bounds) a, SUMAC_OPERATOR(bounds) b) {
  return (SUMAC_OPERATOR(bounds)){SUMAC_ELEMENT(lesser)(a.min, b.min),
                                  SUMAC_ELEMENT(greater)(a.max, b.max)};
}
SUMAC_INLINE SUMAC_OP_RESULT SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(bounds) all) {
  return (SUMAC_OP_RESULT){SUMAC_ELEMENT(store)(all.min), SUMAC_ELEMENT(store)(all.max)};
}
SUMAC_INLINE SUMAC_OPERATOR(bounds) SUMAC_OPERATOR(resume)(SUMAC_OP_RESULT range) {
  return (SUMAC_OPERATOR(bounds)){SUMAC_ELEMENT(load)(range.min), SUMAC_ELEMENT(load)(range.max)};
}
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_argmin)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ARGMIN
#define SUMAC_LOCATION_WORST SUMAC_ELEMENT(highest)()
#define SUMAC_LOCATION_AS_GOOD <=
#include <sumac/detail/ops/location.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_argmax)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ARGMAX
#define SUMAC_LOCATION_WORST SUMAC_ELEMENT(lowest)()
#define SUMAC_LOCATION_AS_GOOD >=
#include <sumac/detail/ops/location.h>
#endif

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_argabsmax)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ARGABSMAX
#define SUMAC_LOCATION_WORST 0
#define SUMAC_LOCATION_AS_GOOD >=
#define SUMAC_LOCATION_BY_SIZE
#include <sumac/detail/ops/location.h>

#if SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#define SUMAC_GREATER_SIZE(a, b) ((b) > (a) ? (b) : (a))
#define SUMAC_AS_SIZE(x) (x)
#elif SUMAC_ON_GPU
#define SUMAC_GREATER_SIZE(a, b) SUMAC_IEEE((b) > (a) || SUMAC_IS_NAN(b) ? (b) : (a))
#define SUMAC_AS_SIZE(x) SUMAC_IEEE(SUMAC_IS_NAN(x) ? (__typeof__(x))sumac_nan() : (x))
#else
#define SUMAC_GREATER_SIZE(a, b)                                                                   \
  SUMAC_CHOOSE(SUMAC_HAS_TYPE(a, float), sumac_greater_float(a, b), sumac_greater_double(a, b))
#define SUMAC_AS_SIZE(x) SUMAC_IEEE(SUMAC_IS_NAN(x) ? (__typeof__(x))sumac_fabs(x) : (x))
#endif

/* NVIDIA's absolute value of a double leaves a NaN its sign, and a CPU may merge the result. */
#if SUMAC_ON_GPU
#define SUMAC_LIFT_SIZE(x) (sizeof(x) == 8 ? SUMAC_AS_SIZE(x) : (x))
#else
#define SUMAC_LIFT_SIZE(x) (x)
#endif

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_absmax)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ABSMAX
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(size)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(magnitude)
#define SUMAC_OP_RESUME SUMAC_OPERATOR(resume)
SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_OPERATOR(resume)(SUMAC_ELEMENT(magnitude) result) {
  const SUMAC_ELEMENT(size) size = SUMAC_ELEMENT(load_size)(result);
  return SUMAC_AS_SIZE(size);
}
SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_OPERATOR(identity)(void) { return 0; }
SUMAC_INLINE SUMAC_ELEMENT(size) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_NO_INDEX) {
  const SUMAC_ELEMENT(size) size = SUMAC_ELEMENT(size_of)(x);
  return SUMAC_LIFT_SIZE(size);
}
SUMAC_INLINE SUMAC_ELEMENT(size)
    SUMAC_OPERATOR(combine)(SUMAC_ELEMENT(size) a, SUMAC_ELEMENT(size) b) {
  return SUMAC_GREATER_SIZE(a, b);
}
SUMAC_INLINE SUMAC_ELEMENT(magnitude) SUMAC_OPERATOR(finish)(SUMAC_ELEMENT(size) all) {
  return SUMAC_ELEMENT(store_size)(all);
}
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_distance_max)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_DISTANCE_MAX
#define SUMAC_OP_INPUTS 2
#define SUMAC_OP_ACCUMULATOR SUMAC_ELEMENT(measure)
#define SUMAC_OP_RESULT SUMAC_ELEMENT(norm)
#define SUMAC_OP_RESUME SUMAC_OPERATOR(resume)
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE SUMAC_GREATER_SIZE(a, b)
SUMAC_INLINE SUMAC_ELEMENT(measure)
    SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y, SUMAC_NO_INDEX) {
  const SUMAC_ELEMENT(measure) distance = SUMAC_ELEMENT(distance)(x, y);
  return SUMAC_LIFT_SIZE(distance);
}
SUMAC_INLINE SUMAC_ELEMENT(measure) SUMAC_OPERATOR(resume)(SUMAC_ELEMENT(norm) result) {
  return SUMAC_AS_SIZE(result);
}
#include <sumac/detail/ops/scalar.h>

#undef SUMAC_GREATER_SIZE
#undef SUMAC_AS_SIZE
#undef SUMAC_LIFT_SIZE
