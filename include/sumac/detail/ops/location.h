/* Template: an extreme and where it first occurs. The includer names it and gives these, which are
 * undefined at the end:
 *
 *   SUMAC_LOCATION_WORST    the key that every other beats or ties
 *   SUMAC_LOCATION_AS_GOOD  <= or >=
 *   SUMAC_LOCATION_BY_SIZE  defined if the key is the absolute value */
#ifdef SUMAC_LOCATION_BY_SIZE
#define SUMAC_OP_RESULT SUMAC_T_(magnitude_location)
#define SUMAC_LOCATION_KEY SUMAC_T_(size)
#define SUMAC_LOCATION_KEY_OF SUMAC_T_(size_of)
#define SUMAC_LOCATION_LOAD SUMAC_T_(load_size)
#define SUMAC_LOCATION_STORE SUMAC_T_(store_size)
#else
#define SUMAC_OP_SHAPES SUMAC_T_COMMON_SHAPES
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_location)
#define SUMAC_LOCATION_KEY SUMAC_T_(value)
#define SUMAC_LOCATION_KEY_OF SUMAC_T_(load)
#define SUMAC_LOCATION_LOAD SUMAC_T_(load)
#define SUMAC_LOCATION_STORE SUMAC_T_(store)
#endif

typedef struct {
  int64_t index;
  SUMAC_LOCATION_KEY value;
} SUMAC_THIS_(found);

/* NaN beats every number. */
SUMAC_INLINE bool SUMAC_THIS_(as_good)(SUMAC_LOCATION_KEY a, SUMAC_LOCATION_KEY b) {
  return a SUMAC_LOCATION_AS_GOOD b || SUMAC_IS_NAN(a);
}

SUMAC_INLINE SUMAC_THIS_(found) SUMAC_THIS_(identity)(void) {
  return (SUMAC_THIS_(found)){-1, SUMAC_LOCATION_WORST};
}

SUMAC_INLINE SUMAC_THIS_(found) SUMAC_THIS_(lift)(SUMAC_T_(type) x, int64_t index) {
  return (SUMAC_THIS_(found)){index, SUMAC_LOCATION_KEY_OF(x)};
}

SUMAC_INLINE SUMAC_THIS_(found) SUMAC_THIS_(combine)(SUMAC_THIS_(found) a, SUMAC_THIS_(found) b) {
  /* Unsigned, the identity's -1 loses every tie. */
  bool take_b = SUMAC_THIS_(as_good)(b.value, a.value) &&
                (!SUMAC_THIS_(as_good)(a.value, b.value) || (uint64_t)b.index < (uint64_t)a.index);
  return (SUMAC_THIS_(found)){take_b ? b.index : a.index, SUMAC_IEEE(take_b ? b.value : a.value)};
}

/* Backwards, so that ties need no comparison of 64-bit indices. */
SUMAC_INLINE SUMAC_THIS_(found)
    SUMAC_THIS_(absorb)(SUMAC_THIS_(found) before, const SUMAC_T_(type) * x,
                        struct sumac_batch batch) {
  SUMAC_LOCATION_KEY best = SUMAC_LOCATION_WORST;
  int where = 0;
  SUMAC_UNROLL
  for (int k = batch.count - 1; k >= 0; k--) {
    SUMAC_LOCATION_KEY key = SUMAC_LOCATION_KEY_OF(x[k]);
    bool take = sumac_batch_keeps(batch, k) && SUMAC_THIS_(as_good)(key, best);
    best = SUMAC_IEEE(take ? key : best);
    where = take ? k : where;
  }
  int64_t index = batch.kept ? sumac_batch_index(batch, where) : -1;
  return SUMAC_THIS_(combine)(before, (SUMAC_THIS_(found)){index, best});
}

SUMAC_INLINE SUMAC_OP_RESULT SUMAC_THIS_(finish)(SUMAC_THIS_(found) all) {
  return (SUMAC_OP_RESULT){all.index, SUMAC_LOCATION_STORE(all.value)};
}

SUMAC_INLINE SUMAC_THIS_(found) SUMAC_THIS_(resume)(SUMAC_OP_RESULT result) {
  return (SUMAC_THIS_(found)){result.index, SUMAC_LOCATION_LOAD(result.value)};
}

#define SUMAC_OP_ACCUMULATOR SUMAC_THIS_(found)
#define SUMAC_OP_USES_INDEX 1
#define SUMAC_OP_BATCH
#define SUMAC_OP_RESUME SUMAC_THIS_(resume)
#include <sumac/detail/ops/builtin.h>

#undef SUMAC_LOCATION_KEY
#undef SUMAC_LOCATION_KEY_OF
#undef SUMAC_LOCATION_LOAD
#undef SUMAC_LOCATION_STORE
#undef SUMAC_LOCATION_WORST
#undef SUMAC_LOCATION_AS_GOOD
#undef SUMAC_LOCATION_BY_SIZE
