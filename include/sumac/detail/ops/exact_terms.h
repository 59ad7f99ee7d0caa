/* Template: the device side of one exact operator. The includer gives these, which are undefined at
 * the end:
 *
 *   SUMAC_EXACT_NAME, SUMAC_EXACT_BUILTIN, SUMAC_EXACT_INPUTS  as for any operator
 *   SUMAC_EXACT_FACTORS   of each term; with fewer inputs than that, the last input repeats
 *   SUMAC_EXACT_ABSOLUTE  1 to take the absolute value of the first factor */

/* A product of two floats is exact in a double, which leaves one factor fewer. */
#define SUMAC_EXACT_DOUBLES                                                                        \
  (SUMAC_EXACT_FACTORS - (SUMAC_ELEMENT_BITS == 32 && SUMAC_EXACT_FACTORS > 1))

/* The factors of element k as doubles; zeros if it does not count. */
SUMAC_INLINE void SUMAC_PASTE(SUMAC_EXACT_NAME, factors)(const SUMAC_ELEMENT_TYPE *x,
                                                         struct sumac_batch batch, int k,
                                                         double *factors) {
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_EXACT_FACTORS; i++) {
    int input = i < SUMAC_EXACT_INPUTS ? i : SUMAC_EXACT_INPUTS - 1;
    factors[i] = SUMAC_IEEE(sumac_batch_keeps(batch, k) ? x[k * SUMAC_EXACT_INPUTS + input] : 0);
  }
#if SUMAC_EXACT_ABSOLUTE
  factors[0] = sumac_fabs(factors[0]);
#endif
#if SUMAC_EXACT_DOUBLES < SUMAC_EXACT_FACTORS
  factors[SUMAC_EXACT_DOUBLES - 1] *= factors[SUMAC_EXACT_DOUBLES];
#endif
}

#include <sumac/detail/ops/exact_estimate.h>

#define SUMAC_OP_NAME SUMAC_EXACT_NAME
#define SUMAC_OP_BUILTIN SUMAC_EXACT_BUILTIN
#define SUMAC_OP_INPUTS SUMAC_EXACT_INPUTS

/* Each term of the expansion holds about 48 bits. These are enough that data spanning 15 decades
 * never spills. The low part of a product starts one term down. */
enum {
  SUMAC_OPERATOR(depth) = SUMAC_EXACT_FACTORS == 3   ? 6
                          : SUMAC_EXACT_FACTORS == 2 ? 4
                          : SUMAC_ELEMENT_BITS == 64 ? 3
                                                     : 2,
  SUMAC_OPERATOR(length) = SUMAC_OPERATOR(depth) + SUMAC_EXACT_DOUBLES - 1
};

typedef struct {
  double terms[SUMAC_OPERATOR(length)];
  int64_t *words;
} SUMAC_OPERATOR(expansion);

SUMAC_ASSERT(sizeof(SUMAC_OPERATOR(expansion)) <= SUMAC_MAX_EXPANSION_BYTES,
             "team memory is short");

SUMAC_INLINE SUMAC_OPERATOR(expansion) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(expansion)){{0}, NULL};
}

/* Moves the terms to the long accumulator at `words`. */
SUMAC_INLINE SUMAC_OPERATOR(expansion)
    SUMAC_OPERATOR(flush)(SUMAC_OPERATOR(expansion) sum, int64_t *words) {
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_OPERATOR(length); i++)
    sumac_spill(words, sum.terms[i]);
  return (SUMAC_OPERATOR(expansion)){{0}, words};
}

SUMAC_INLINE SUMAC_OPERATOR(expansion)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(expansion) a, SUMAC_OPERATOR(expansion) b) {
  SUMAC_OPERATOR(expansion) tried = a;
  if (!sumac_feed_all(tried.terms, b.terms, SUMAC_OPERATOR(length)))
    return tried;
  SUMAC_OPERATOR(flush)(b, a.words);
  return a;
}

SUMAC_INLINE bool SUMAC_OPERATOR(feed)(double *terms, const double *factors) {
  const int depth = SUMAC_OPERATOR(depth);
#if SUMAC_EXACT_DOUBLES == 1
  return sumac_feed(terms, depth, factors[0]);
#else
  double parts[4];
  bool failed = sumac_two_product(factors[0], factors[1], parts);
#if SUMAC_EXACT_DOUBLES == 3
  failed |= sumac_two_product(parts[1], factors[2], parts + 2);
  failed |= sumac_two_product(parts[0], factors[2], parts);
  failed |= sumac_feed(terms + 1, depth, parts[2]);
  failed |= sumac_feed(terms + 2, depth, parts[3]);
#endif
  failed |= sumac_feed(terms, depth, parts[0]);
  failed |= sumac_feed(terms + 1, depth, parts[1]);
  return failed;
#endif
}

/* The batch goes through a copy of the expansion without a branch. If any of it was left over, the
 * copy is dropped and everything spills, so that an outlier does not stay to crowd the terms. */
SUMAC_INLINE SUMAC_OPERATOR(expansion)
    SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(expansion) before, const SUMAC_ELEMENT_TYPE *x,
                           struct sumac_batch batch) {
  SUMAC_OPERATOR(expansion) tried = before;
  bool failed = false;
  double factors[SUMAC_EXACT_FACTORS];
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    SUMAC_OPERATOR(factors)(x, batch, k, factors);
    failed |= SUMAC_OPERATOR(feed)(tried.terms, factors);
  }
  if (__builtin_expect(!failed, 1))
    return tried;

  /* Through memory, so that the fast path holds the elements and not their wider factors. */
  volatile SUMAC_ELEMENT_TYPE held[SUMAC_MAX_BATCH * SUMAC_OP_INPUTS];
  SUMAC_UNROLL
  for (int i = 0; i < batch.count * SUMAC_OP_INPUTS; i++)
    held[i] = x[i];
  SUMAC_ROLLED
  for (int k = 0; k < batch.count; k++) {
    SUMAC_ELEMENT_TYPE element[SUMAC_OP_INPUTS];
    for (int i = 0; i < SUMAC_OP_INPUTS; i++)
      element[i] = held[k * SUMAC_OP_INPUTS + i];
    SUMAC_OPERATOR(factors)(element, (struct sumac_batch){.kept = batch.kept >> k}, 0, factors);
#if SUMAC_EXACT_DOUBLES == 1
    sumac_spill(before.words, factors[0]);
#elif SUMAC_EXACT_DOUBLES == 2
    sumac_spill_shifted(before.words, factors[0], factors[1], 0);
#else
    sumac_spill_triple(before.words, factors[0], factors[1], factors[2]);
#endif
  }
  return SUMAC_OPERATOR(flush)(before, before.words);
}

#define SUMAC_OP_EXACT
#define SUMAC_OP_SHAPES (SUMAC_COMMON_SHAPES & ~SUMAC_SHAPE_SCAN)
#define SUMAC_OP_ACCUMULATOR SUMAC_OPERATOR(expansion)
#define SUMAC_OP_RESULT SUMAC_ELEMENT_TYPE
#include <sumac/detail/ops/builtin.h>

#undef SUMAC_EXACT_NAME
#undef SUMAC_EXACT_BUILTIN
#undef SUMAC_EXACT_INPUTS
#undef SUMAC_EXACT_FACTORS
#undef SUMAC_EXACT_ABSOLUTE
#undef SUMAC_EXACT_DOUBLES
