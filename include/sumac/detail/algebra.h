/* Template: checks an operator's functions, and gives every operator the same interface whatever
 * its inputs and arguments. Included by <sumac/define_op.h>. */

typedef SUMAC_OP_INPUT SUMAC_INPUT;
typedef SUMAC_OP_ACCUMULATOR SUMAC_ACCUMULATOR;
typedef SUMAC_OP_RESULT SUMAC_RESULT;
#ifdef SUMAC_OP_ARGUMENTS
typedef SUMAC_OP_ARGUMENTS SUMAC_OPERATOR(arguments);
#define SUMAC_OP_PASS_(pointer) , (const SUMAC_OPERATOR(arguments) *)(pointer)
enum { SUMAC_OPERATOR(arguments_size) = sizeof(SUMAC_OPERATOR(arguments)) };
#else
#define SUMAC_OP_PASS_(pointer)
enum { SUMAC_OPERATOR(arguments_size) = 0 };
#endif

/* One element of each input. */
typedef struct {
  SUMAC_INPUT operand[SUMAC_OP_INPUTS];
} SUMAC_POINT;

enum { SUMAC_OPERATOR(commutes) = SUMAC_OP_COMMUTES };
enum { SUMAC_OPERATOR(uses_index) = SUMAC_OP_USES_INDEX };
enum { SUMAC_OPERATOR(inputs) = SUMAC_OP_INPUTS };
enum { SUMAC_OPERATOR(builtin) = SUMAC_OP_BUILTIN };
enum { SUMAC_OPERATOR(type) = SUMAC_OP_TYPE };
#ifdef SUMAC_OP_ADDS
enum { SUMAC_OPERATOR(adds_floats) = !SUMAC_ELEMENT_IS(SUMAC_INTEGER) };
#else
enum { SUMAC_OPERATOR(adds_floats) = 0 };
#endif
#ifdef SUMAC_OP_ESTIMATES
enum { SUMAC_OPERATOR(estimates) = 1 };
#else
enum { SUMAC_OPERATOR(estimates) = 0 };
#endif

SUMAC_ASSERT((SUMAC_OPERATOR(commutes) | 1) == 1, "SUMAC_OP_COMMUTES must be 0 or 1");
SUMAC_ASSERT((SUMAC_OPERATOR(uses_index) | 1) == 1, "SUMAC_OP_USES_INDEX must be 0 or 1");
SUMAC_ASSERT(sizeof(SUMAC_INPUT) <= SUMAC_MAX_ELEMENT_BYTES && __alignof__(SUMAC_INPUT) <= 16,
             "SUMAC_OP_INPUT may have 1024 bytes at most, aligned to 16 at most");
SUMAC_ASSERT(sizeof(SUMAC_ACCUMULATOR) <= SUMAC_MAX_ELEMENT_BYTES &&
                 __alignof__(SUMAC_ACCUMULATOR) <= 16,
             "SUMAC_OP_ACCUMULATOR may have 1024 bytes at most, aligned to 16 at most");
SUMAC_ASSERT(sizeof(SUMAC_RESULT) <= SUMAC_MAX_ELEMENT_BYTES && __alignof__(SUMAC_RESULT) <= 16,
             "SUMAC_OP_RESULT may have 1024 bytes at most, aligned to 16 at most");
SUMAC_ASSERT(SUMAC_OPERATOR(arguments_size) <= SUMAC_MAX_ARGUMENT_BYTES,
             "SUMAC_OP_ARGUMENTS may have 1024 bytes at most");
SUMAC_ASSERT(SUMAC_HAS_TYPE(SUMAC_OPERATOR(identity)(), SUMAC_ACCUMULATOR),
             "NAME_identity must return SUMAC_OP_ACCUMULATOR");
SUMAC_ASSERT(SUMAC_HAS_TYPE(&SUMAC_OPERATOR(combine),
                            SUMAC_ACCUMULATOR (*)(SUMAC_ACCUMULATOR, SUMAC_ACCUMULATOR)),
             "NAME_combine must take two SUMAC_OP_ACCUMULATOR and return one");

#ifndef SUMAC_OP_EXACT
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_OPERATOR(lift_point)(SUMAC_POINT point, int64_t index,
                                                          const void *arguments) {
  (void)arguments;
  SUMAC_AUTO lifted = SUMAC_OPERATOR(lift)(point.operand[0],
#if SUMAC_OP_INPUTS > 1
                                           point.operand[1],
#endif
#if SUMAC_OP_INPUTS > 2
                                           point.operand[2],
#endif
                                           index SUMAC_OP_PASS_(arguments));
  SUMAC_ASSERT(SUMAC_HAS_TYPE(lifted, SUMAC_ACCUMULATOR),
               "NAME_lift must return SUMAC_OP_ACCUMULATOR");
  return lifted;
}

SUMAC_INLINE SUMAC_RESULT SUMAC_OPERATOR(conclude)(SUMAC_ACCUMULATOR all, const void *arguments) {
  (void)arguments;
  SUMAC_AUTO result = SUMAC_OPERATOR(finish)(all SUMAC_OP_PASS_(arguments));
  SUMAC_ASSERT(SUMAC_HAS_TYPE(result, SUMAC_RESULT), "NAME_finish must return SUMAC_OP_RESULT");
  return result;
}

#if SUMAC_OP_COMMUTES && defined(_OPENMP) && !defined(SUMAC_IN_CLASS)
/* clang-format off */
#pragma omp declare reduction(SUMAC_OP_NAME : SUMAC_ACCUMULATOR : \
    omp_out = SUMAC_OPERATOR(combine)(SUMAC_VALUE(omp_out), SUMAC_VALUE(omp_in))) \
    initializer(omp_priv = SUMAC_OPERATOR(identity)())
/* clang-format on */
#endif
#endif

/* Appends the kept elements of a batch, in order. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_OPERATOR(append)(SUMAC_ACCUMULATOR before,
                                                      const SUMAC_POINT *points,
                                                      struct sumac_batch batch,
                                                      const void *arguments) {
#if defined(SUMAC_OP_BATCH) || defined(SUMAC_OP_EXACT)
  (void)arguments;
  return SUMAC_OPERATOR(absorb)(before, (const SUMAC_INPUT *)points, batch);
#else
  /* Apart from `before`, so that batches overlap in the pipeline and rounding errors stay small. */
  SUMAC_ACCUMULATOR part = SUMAC_OPERATOR(identity)();
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    if (!sumac_batch_keeps(batch, k))
      continue;
    SUMAC_ACCUMULATOR
    lifted =
        SUMAC_OPERATOR(lift_point)(SUMAC_VALUE(points[k]), sumac_batch_index(batch, k), arguments);
    part = SUMAC_IEEE(k == 0 ? lifted : SUMAC_OPERATOR(combine)(part, lifted));
  }
  return SUMAC_OPERATOR(combine)(before, part);
#endif
}

/* Whether a result can become an accumulator again, and how. */
#ifdef SUMAC_OP_RESUME
enum { SUMAC_OPERATOR(resumes) = 1 };
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_OPERATOR(resume_at)(const void *results, int64_t i) {
  return SUMAC_OP_RESUME(SUMAC_VALUE(((const SUMAC_RESULT *)results)[i]));
}
#else
enum { SUMAC_OPERATOR(resumes) = 0 };
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_OPERATOR(resume_at)(const void *results, int64_t i) {
  (void)results, (void)i;
  __builtin_unreachable();
}
#endif

#undef SUMAC_OP_PASS_
