/* Template: the minima and maxima of one element type, and their locations. */

#if !SUMAC_T_IS(SUMAC_COMPLEX)
#define SUMAC_OP_NAME SUMAC_TYPED(sumac_min)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MIN
#define SUMAC_EXTREME_WORST SUMAC_T_(highest)
#define SUMAC_EXTREME_BETTER SUMAC_T_(lesser)
#include <sumac/detail/ops/extreme.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_max)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MAX
#define SUMAC_EXTREME_WORST SUMAC_T_(lowest)
#define SUMAC_EXTREME_BETTER SUMAC_T_(greater)
#include <sumac/detail/ops/extreme.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_minmax)
typedef struct {
  SUMAC_T_(value) min, max;
} SUMAC_THIS_(bounds);
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_MINMAX
#define SUMAC_OP_ACCUMULATOR SUMAC_THIS_(bounds)
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_range)
#define SUMAC_OP_RESUME SUMAC_THIS_(resume)
SUMAC_INLINE SUMAC_THIS_(bounds) SUMAC_THIS_(identity)(void) {
  return (SUMAC_THIS_(bounds)){SUMAC_T_(highest)(), SUMAC_T_(lowest)()};
}
SUMAC_INLINE SUMAC_THIS_(bounds) SUMAC_THIS_(lift)(SUMAC_T_(type) x, SUMAC_NO_INDEX) {
  return (SUMAC_THIS_(bounds)){SUMAC_T_(load)(x), SUMAC_T_(load)(x)};
}
SUMAC_INLINE SUMAC_THIS_(bounds)
    SUMAC_THIS_(combine)(SUMAC_THIS_(bounds) a, SUMAC_THIS_(bounds) b) {
  return (SUMAC_THIS_(bounds)){SUMAC_T_(lesser)(a.min, b.min), SUMAC_T_(greater)(a.max, b.max)};
}
SUMAC_INLINE SUMAC_OP_RESULT SUMAC_THIS_(finish)(SUMAC_THIS_(bounds) all) {
  return (SUMAC_OP_RESULT){SUMAC_T_(store)(all.min), SUMAC_T_(store)(all.max)};
}
SUMAC_INLINE SUMAC_THIS_(bounds) SUMAC_THIS_(resume)(SUMAC_OP_RESULT range) {
  return (SUMAC_THIS_(bounds)){SUMAC_T_(load)(range.min), SUMAC_T_(load)(range.max)};
}
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_argmin)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ARGMIN
#define SUMAC_LOCATION_WORST SUMAC_T_(highest)()
#define SUMAC_LOCATION_AS_GOOD <=
#include <sumac/detail/ops/location.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_argmax)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ARGMAX
#define SUMAC_LOCATION_WORST SUMAC_T_(lowest)()
#define SUMAC_LOCATION_AS_GOOD >=
#include <sumac/detail/ops/location.h>
#endif

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_argabsmax)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ARGABSMAX
#define SUMAC_LOCATION_WORST 0
#define SUMAC_LOCATION_AS_GOOD >=
#define SUMAC_LOCATION_BY_SIZE
#include <sumac/detail/ops/location.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_absmax)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_ABSMAX
#define SUMAC_OP_ACCUMULATOR SUMAC_T_(size)
#define SUMAC_OP_RESULT SUMAC_T_(magnitude)
#define SUMAC_OP_RESUME SUMAC_T_(load_size)
SUMAC_INLINE SUMAC_T_(size) SUMAC_THIS_(identity)(void) { return 0; }
SUMAC_INLINE SUMAC_T_(size) SUMAC_THIS_(lift)(SUMAC_T_(type) x, SUMAC_NO_INDEX) {
  return SUMAC_T_(size_of)(x);
}
SUMAC_INLINE SUMAC_T_(size) SUMAC_THIS_(combine)(SUMAC_T_(size) a, SUMAC_T_(size) b) {
  return SUMAC_IEEE(b > a || SUMAC_IS_NAN(b) ? b : a);
}
SUMAC_INLINE SUMAC_T_(magnitude) SUMAC_THIS_(finish)(SUMAC_T_(size) all) {
  return SUMAC_T_(store_size)(all);
}
#include <sumac/detail/ops/builtin.h>

#define SUMAC_OP_NAME SUMAC_TYPED(sumac_distance_max)
#define SUMAC_OP_BUILTIN SUMAC_BUILTIN_DISTANCE_MAX
#define SUMAC_OP_INPUTS 2
#define SUMAC_OP_ACCUMULATOR SUMAC_T_(measure)
#define SUMAC_OP_RESULT SUMAC_T_(norm)
#define SUMAC_SCALAR_IDENTITY 0
#define SUMAC_SCALAR_COMBINE SUMAC_IEEE(b > a || SUMAC_IS_NAN(b) ? b : a)
SUMAC_INLINE SUMAC_T_(measure)
    SUMAC_THIS_(lift)(SUMAC_T_(type) x, SUMAC_T_(type) y, SUMAC_NO_INDEX) {
  return SUMAC_T_(distance)(x, y);
}
#include <sumac/detail/ops/scalar.h>
