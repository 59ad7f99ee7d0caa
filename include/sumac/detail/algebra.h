/* Template: checks an operator's functions, and gives every operator the same interface whatever
 * its inputs and arguments. Included by <sumac/define_op.h>. */

typedef SUMAC_OP_INPUT SUMAC_OP_(input);
typedef SUMAC_OP_ACCUMULATOR SUMAC_OP_(accumulator);
typedef SUMAC_OP_RESULT SUMAC_OP_(result);
#ifdef SUMAC_OP_ARGUMENTS
typedef SUMAC_OP_ARGUMENTS SUMAC_OP_(arguments);
#define SUMAC_OP_PASS_(pointer) , (const SUMAC_OP_(arguments) *)(pointer)
enum { SUMAC_OP_(arguments_size) = sizeof(SUMAC_OP_(arguments)) };
#else
#define SUMAC_OP_PASS_(pointer)
enum { SUMAC_OP_(arguments_size) = 0 };
#endif

/* One element of each input. */
typedef struct {
  SUMAC_OP_(input) operand[SUMAC_OP_INPUTS];
} SUMAC_OP_(point);

enum { SUMAC_OP_(commutes) = SUMAC_OP_COMMUTES };
enum { SUMAC_OP_(uses_index) = SUMAC_OP_USES_INDEX };
enum { SUMAC_OP_(inputs) = SUMAC_OP_INPUTS };
enum { SUMAC_OP_(builtin) = SUMAC_OP_BUILTIN };
enum { SUMAC_OP_(type) = SUMAC_OP_TYPE };

_Static_assert((SUMAC_OP_(commutes) | 1) == 1, "SUMAC_OP_COMMUTES must be 0 or 1");
_Static_assert((SUMAC_OP_(uses_index) | 1) == 1, "SUMAC_OP_USES_INDEX must be 0 or 1");
_Static_assert(sizeof(SUMAC_OP_(input)) <= SUMAC_MAX_ELEMENT_BYTES &&
                   _Alignof(SUMAC_OP_(input)) <= 16,
               "SUMAC_OP_INPUT may have 1024 bytes at most, aligned to 16 at most");
_Static_assert(sizeof(SUMAC_OP_(accumulator)) <= SUMAC_MAX_ELEMENT_BYTES &&
                   _Alignof(SUMAC_OP_(accumulator)) <= 16,
               "SUMAC_OP_ACCUMULATOR may have 1024 bytes at most, aligned to 16 at most");
_Static_assert(sizeof(SUMAC_OP_(result)) <= SUMAC_MAX_ELEMENT_BYTES &&
                   _Alignof(SUMAC_OP_(result)) <= 16,
               "SUMAC_OP_RESULT may have 1024 bytes at most, aligned to 16 at most");
_Static_assert(SUMAC_OP_(arguments_size) <= SUMAC_MAX_ARGUMENT_BYTES,
               "SUMAC_OP_ARGUMENTS may have 1024 bytes at most");
_Static_assert(_Generic(SUMAC_OP_(identity)(), SUMAC_OP_(accumulator): 1, default: 0),
               "NAME_identity must return SUMAC_OP_ACCUMULATOR");
_Static_assert(_Generic(&SUMAC_OP_(combine),
                   SUMAC_OP_(accumulator) (*)(SUMAC_OP_(accumulator), SUMAC_OP_(accumulator)): 1,
                   default: 0),
               "NAME_combine must take two SUMAC_OP_ACCUMULATOR and return one");

#ifndef SUMAC_OP_EXACT
SUMAC_INLINE SUMAC_OP_(accumulator)
    SUMAC_OP_(lift_point)(SUMAC_OP_(point) point, int64_t index, const void *arguments) {
  (void)arguments;
  __auto_type lifted = SUMAC_OP_(lift)(point.operand[0],
#if SUMAC_OP_INPUTS > 1
                                       point.operand[1],
#endif
#if SUMAC_OP_INPUTS > 2
                                       point.operand[2],
#endif
                                       index SUMAC_OP_PASS_(arguments));
  _Static_assert(_Generic(lifted, SUMAC_OP_(accumulator): 1, default: 0),
                 "NAME_lift must return SUMAC_OP_ACCUMULATOR");
  return lifted;
}

SUMAC_INLINE SUMAC_OP_(result)
    SUMAC_OP_(conclude)(SUMAC_OP_(accumulator) all, const void *arguments) {
  (void)arguments;
  __auto_type result = SUMAC_OP_(finish)(all SUMAC_OP_PASS_(arguments));
  _Static_assert(_Generic(result, SUMAC_OP_(result): 1, default: 0),
                 "NAME_finish must return SUMAC_OP_RESULT");
  return result;
}

#if SUMAC_OP_COMMUTES && defined(_OPENMP)
/* clang-format off */
#pragma omp declare reduction(SUMAC_OP_NAME : SUMAC_OP_(accumulator) : \
    omp_out = SUMAC_OP_(combine)(SUMAC_VALUE(omp_out), SUMAC_VALUE(omp_in))) \
    initializer(omp_priv = SUMAC_OP_(identity)())
/* clang-format on */
#endif
#endif

/* Appends the kept elements of a batch, in order. */
SUMAC_INLINE SUMAC_OP_(accumulator)
    SUMAC_OP_(append)(SUMAC_OP_(accumulator) before, const SUMAC_OP_(point) * points,
                      struct sumac_batch batch, const void *arguments) {
#if defined(SUMAC_OP_BATCH) || defined(SUMAC_OP_EXACT)
  (void)arguments;
  return SUMAC_OP_(absorb)(before, (const SUMAC_OP_(input) *)points, batch);
#else
  /* Apart from `before`, so that batches overlap in the pipeline and rounding errors stay small. */
  SUMAC_OP_(accumulator) part = SUMAC_OP_(identity)();
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    if (!sumac_batch_keeps(batch, k))
      continue;
    SUMAC_OP_(accumulator)
    lifted = SUMAC_OP_(lift_point)(SUMAC_VALUE(points[k]), sumac_batch_index(batch, k), arguments);
    part = SUMAC_IEEE(k == 0 ? lifted : SUMAC_OP_(combine)(part, lifted));
  }
  return SUMAC_OP_(combine)(before, part);
#endif
}

/* Whether a result can become an accumulator again, and how. */
#ifdef SUMAC_OP_RESUME
enum { SUMAC_OP_(resumes) = 1 };
SUMAC_INLINE SUMAC_OP_(accumulator) SUMAC_OP_(resume_at)(const void *results, int64_t i) {
  return SUMAC_OP_RESUME(SUMAC_VALUE(((const SUMAC_OP_(result) *)results)[i]));
}
#else
enum { SUMAC_OP_(resumes) = 0 };
SUMAC_INLINE SUMAC_OP_(accumulator) SUMAC_OP_(resume_at)(const void *results, int64_t i) {
  (void)results, (void)i;
  __builtin_unreachable();
}
#endif

#undef SUMAC_OP_PASS_
