/* Template: an extreme and where it first occurs. The includer names it and gives these, which are
 * undefined at the end:
 *
 *   SUMAC_LOCATION_WORST    the key that every other beats or ties
 *   SUMAC_LOCATION_AS_GOOD  <= or >=
 *   SUMAC_LOCATION_BY_SIZE  defined if the key is the absolute value */
#ifdef SUMAC_LOCATION_BY_SIZE
#define SUMAC_OP_RESULT SUMAC_ELEMENT(magnitude_location)
#define SUMAC_LOCATION_KEY SUMAC_ELEMENT(size)
#define SUMAC_LOCATION_KEY_OF SUMAC_ELEMENT(size_of)
#define SUMAC_LOCATION_LOAD SUMAC_ELEMENT(load_size)
#define SUMAC_LOCATION_STORE SUMAC_ELEMENT(store_size)
#else
#define SUMAC_OP_SHAPES SUMAC_COMMON_SHAPES
#define SUMAC_OP_RESULT SUMAC_TYPED(sumac_location)
#define SUMAC_LOCATION_KEY SUMAC_ELEMENT(value)
#define SUMAC_LOCATION_KEY_OF SUMAC_ELEMENT(load)
#define SUMAC_LOCATION_LOAD SUMAC_ELEMENT(load)
#define SUMAC_LOCATION_STORE SUMAC_ELEMENT(store)
#endif

typedef struct {
  int64_t index;
  SUMAC_LOCATION_KEY value;
} SUMAC_OPERATOR(found);

/* NaN beats every number. */
SUMAC_INLINE bool SUMAC_OPERATOR(as_good)(SUMAC_LOCATION_KEY a, SUMAC_LOCATION_KEY b) {
  return a SUMAC_LOCATION_AS_GOOD b || SUMAC_IS_NAN(a);
}

SUMAC_INLINE SUMAC_OPERATOR(found) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(found)){-1, SUMAC_LOCATION_WORST};
}

SUMAC_INLINE SUMAC_OPERATOR(found) SUMAC_OPERATOR(lift)(SUMAC_ELEMENT_TYPE x, int64_t index) {
  return (SUMAC_OPERATOR(found)){index, SUMAC_LOCATION_KEY_OF(x)};
}

SUMAC_INLINE SUMAC_OPERATOR(found)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(found) a, SUMAC_OPERATOR(found) b) {
  /* Unsigned, the identity's -1 loses every tie. */
  bool take_b =
      SUMAC_OPERATOR(as_good)(b.value, a.value) &&
      (!SUMAC_OPERATOR(as_good)(a.value, b.value) || (uint64_t)b.index < (uint64_t)a.index);
  return (SUMAC_OPERATOR(found)){take_b ? b.index : a.index,
                                 SUMAC_IEEE(take_b ? b.value : a.value)};
}

/* Backwards, so that ties need no comparison of 64-bit indices. */
SUMAC_INLINE SUMAC_OPERATOR(found)
    SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(found) before, const SUMAC_ELEMENT_TYPE *x,
                           struct sumac_batch batch) {
  SUMAC_LOCATION_KEY best = SUMAC_LOCATION_WORST;
  int where = 0;
  SUMAC_UNROLL
  for (int k = batch.count - 1; k >= 0; k--) {
    SUMAC_LOCATION_KEY key = SUMAC_LOCATION_KEY_OF(x[k]);
    bool take = sumac_batch_keeps(batch, k) && SUMAC_OPERATOR(as_good)(key, best);
    best = SUMAC_IEEE(take ? key : best);
    where = take ? k : where;
  }
  int64_t index = batch.kept ? sumac_batch_index(batch, where) : -1;
  return SUMAC_OPERATOR(combine)(before, (SUMAC_OPERATOR(found)){index, best});
}

SUMAC_INLINE SUMAC_OP_RESULT SUMAC_OPERATOR(finish)(SUMAC_OPERATOR(found) all) {
  return (SUMAC_OP_RESULT){all.index, SUMAC_LOCATION_STORE(all.value)};
}

SUMAC_INLINE SUMAC_OPERATOR(found) SUMAC_OPERATOR(resume)(SUMAC_OP_RESULT result) {
  return (SUMAC_OPERATOR(found)){result.index, SUMAC_LOCATION_LOAD(result.value)};
}

#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(found)
#define SUMAC_OP_USES_INDEX 1
#define SUMAC_OP_BATCH
#define SUMAC_OP_RESUME SUMAC_OPERATOR(resume)
#include <sumac/detail/ops/builtin.h>

#undef SUMAC_LOCATION_KEY
#undef SUMAC_LOCATION_KEY_OF
#undef SUMAC_LOCATION_LOAD
#undef SUMAC_LOCATION_STORE
#undef SUMAC_LOCATION_WORST
#undef SUMAC_LOCATION_AS_GOOD
#undef SUMAC_LOCATION_BY_SIZE
