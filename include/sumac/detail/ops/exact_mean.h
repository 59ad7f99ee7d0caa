/* Template: the device side of an exact mean, and its estimate. The includer gives these, which are
 * undefined at the end:
 *
 *   SUMAC_EXACT_NAME, SUMAC_EXACT_BUILTIN, SUMAC_EXACT_INPUTS  as for any operator
 *   SUMAC_EXACT_TERMS  the exact operator that adds up its terms */
#define SUMAC_SUM_(member) SUMAC_PASTE(SUMAC_EXACT_TERMS, member)

/* The weight of element k; zero if it does not count. */
SUMAC_INLINE double SUMAC_PASTE(SUMAC_EXACT_NAME, weight)(const SUMAC_ELEMENT_TYPE *x,
                                                          uint32_t kept, int k) {
  return SUMAC_IEEE(!(kept >> k & 1) ? 0 : SUMAC_EXACT_INPUTS == 2 ? x[2 * k + 1] : 1);
}

#define SUMAC_OP_NAME SUMAC_PASTE(SUMAC_EXACT_NAME, estimate)
#define SUMAC_OP_BUILTIN SUMAC_EXACT_BUILTIN
#define SUMAC_OP_INPUTS SUMAC_EXACT_INPUTS
#define SUMAC_OP_ACCUMULATOR sumac_mean_estimate
#define SUMAC_OP_RESULT double
#define SUMAC_OP_ARGUMENTS int64_t /* whether it rounds to a float */
#define SUMAC_OP_SHAPES (SUMAC_COMMON_SHAPES & (SUMAC_SHAPE_AXES | SUMAC_SHAPE_SEGMENTS))
#define SUMAC_OP_ESTIMATES
SUMAC_INLINE sumac_mean_estimate SUMAC_OPERATOR(identity)(void) {
  return (sumac_mean_estimate){{0, 0, 0}, {0, 0, 0}};
}
SUMAC_INLINE sumac_mean_estimate SUMAC_OPERATOR(of_batch)(const SUMAC_ELEMENT_TYPE *x,
                                                          struct sumac_batch batch) {
  sumac_estimate weight = {SUMAC_EXACT_INPUTS == 1 ? (double)__builtin_popcount(batch.kept) : 0, 0,
                           0};
  SUMAC_UNROLL
  for (int k = 0; SUMAC_EXACT_INPUTS == 2 && k < batch.count; k++)
    weight = sumac_estimate_term(weight, SUMAC_PASTE(SUMAC_EXACT_NAME, weight)(x, batch.kept, k));
  return (sumac_mean_estimate){SUMAC_SUM_(estimate_absorb)((sumac_estimate){0, 0, 0}, x, batch),
                               weight};
}
/* A count is exact in one double. */
SUMAC_INLINE sumac_mean_estimate SUMAC_OPERATOR(combine)(sumac_mean_estimate a,
                                                         sumac_mean_estimate b) {
  return (sumac_mean_estimate){sumac_join_estimates(a.sum, b.sum),
                               SUMAC_EXACT_INPUTS == 1
                                   ? (sumac_estimate){a.weight.high + b.weight.high, 0, 0}
                                   : sumac_join_estimates(a.weight, b.weight)};
}
SUMAC_INLINE double SUMAC_OPERATOR(finish)(sumac_mean_estimate all, const int64_t *to_float) {
  return sumac_round_mean_estimate(all, *to_float);
}
#include <sumac/detail/ops/batched.h>

#define SUMAC_OP_NAME SUMAC_EXACT_NAME
#define SUMAC_OP_BUILTIN SUMAC_EXACT_BUILTIN
#define SUMAC_OP_INPUTS SUMAC_EXACT_INPUTS

enum {
  SUMAC_OPERATOR(weights) = SUMAC_EXACT_INPUTS == 1 ? 1 : SUMAC_SIBLING(sumac_exact_sum, length)
};

typedef struct {
  double terms[SUMAC_SUM_(length)], weights[SUMAC_OPERATOR(weights)];
  int64_t *words;
} SUMAC_OPERATOR(expansion);

SUMAC_ASSERT(sizeof(SUMAC_OPERATOR(expansion)) <= SUMAC_MAX_EXPANSION_BYTES,
             "team memory is short");

SUMAC_INLINE SUMAC_OPERATOR(expansion) SUMAC_OPERATOR(identity)(void) {
  return (SUMAC_OPERATOR(expansion)){{0}, {0}, NULL};
}

SUMAC_INLINE SUMAC_OPERATOR(expansion)
    SUMAC_OPERATOR(flush)(SUMAC_OPERATOR(expansion) mean, int64_t *words) {
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_SUM_(length); i++)
    sumac_spill_shifted(words, mean.terms[i], 1, SUMAC_MEAN_SUM_SHIFT);
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_OPERATOR(weights); i++)
    sumac_spill_shifted(words, mean.weights[i], 1, SUMAC_MEAN_WEIGHT_SHIFT);
  return (SUMAC_OPERATOR(expansion)){{0}, {0}, words};
}

SUMAC_INLINE SUMAC_OPERATOR(expansion)
    SUMAC_OPERATOR(combine)(SUMAC_OPERATOR(expansion) a, SUMAC_OPERATOR(expansion) b) {
  SUMAC_OPERATOR(expansion) tried = a;
  if (!(sumac_feed_all(tried.terms, b.terms, SUMAC_SUM_(length)) ||
        sumac_feed_all(tried.weights, b.weights, SUMAC_OPERATOR(weights))))
    return tried;
  SUMAC_OPERATOR(flush)(b, a.words);
  return a;
}

/* As that of exact_terms.h. */
SUMAC_INLINE SUMAC_OPERATOR(expansion)
    SUMAC_OPERATOR(absorb)(SUMAC_OPERATOR(expansion) before, const SUMAC_ELEMENT_TYPE *x,
                           struct sumac_batch batch) {
  SUMAC_OPERATOR(expansion) tried = before;
  bool failed = false;
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    double factors[SUMAC_EXACT_INPUTS];
    SUMAC_SUM_(factors)(x, batch, k, factors);
    failed |= SUMAC_SUM_(feed)(tried.terms, factors);
    if (SUMAC_EXACT_INPUTS == 2)
      failed |= sumac_feed(tried.weights, SUMAC_OPERATOR(weights),
                           SUMAC_OPERATOR(weight)(x, batch.kept, k));
  }
  if (SUMAC_EXACT_INPUTS == 1)
    tried.weights[0] += __builtin_popcount(batch.kept);
  if (__builtin_expect(!failed, 1))
    return tried;

  volatile SUMAC_ELEMENT_TYPE held[SUMAC_MAX_BATCH * SUMAC_OP_INPUTS];
  SUMAC_UNROLL
  for (int i = 0; i < batch.count * SUMAC_OP_INPUTS; i++)
    held[i] = x[i];
  SUMAC_ROLLED
  for (int k = 0; k < batch.count; k++) {
    if (!sumac_batch_keeps(batch, k))
      continue;
    const double weight = SUMAC_IEEE(SUMAC_EXACT_INPUTS == 2 ? held[2 * k + 1] : 1);
    sumac_spill_shifted(before.words, held[k * SUMAC_OP_INPUTS], weight, SUMAC_MEAN_SUM_SHIFT);
    /* An infinite weight counts as NaN. */
    sumac_spill_shifted(before.words, weight + (weight - weight), 1, SUMAC_MEAN_WEIGHT_SHIFT);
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
#undef SUMAC_EXACT_TERMS
#undef SUMAC_SUM_
