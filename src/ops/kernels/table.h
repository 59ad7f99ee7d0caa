/* Template: one element type's row of the table of built-in operators. Only what it names is
 * compiled. An unsigned type leaves out what its signed twin computes with the same bits. */
#include "src/ops/builtins.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): an initialiser, not an expression. */
#define ENTRY(NAME, name) [SUMAC_BUILTIN_##NAME] = &SUMAC_SIBLING(sumac_##name, descriptor)
#define OWN_BITS (!SUMAC_ELEMENT_IS(SUMAC_UNSIGNED))
#define OWN_TOTALS (!SUMAC_ELEMENT_IS(SUMAC_UNSIGNED) || SUMAC_ELEMENT_BITS < 64)
/* Operators with no kernel for a contiguous array alone: a wider type's stand in. */
#define HAS_OTHER_SHAPES (SUMAC_OTHER_SHAPES & SUMAC_SHAPE_ALL)

const sumac_op *const SUMAC_TYPED(sumac_builtins)[SUMAC_BUILTINS] = {
    ENTRY(ABSMAX, absmax),
    ENTRY(ARGABSMAX, argabsmax),
    ENTRY(ASUM, asum),
    ENTRY(MEAN, mean),
    ENTRY(VARIANCE, variance),
    ENTRY(DISTANCE_L1, distance_l1),
    ENTRY(DISTANCE_SQ, distance_sq),
    ENTRY(DISTANCE_MAX, distance_max),
#if OWN_TOTALS
    ENTRY(SUM, sum),
    ENTRY(PROD, prod),
    ENTRY(SUMSQ, sumsq),
    ENTRY(DOT, dot),
#endif
#if OWN_TOTALS && HAS_OTHER_SHAPES
    ENTRY(WEIGHTED_DOT, weighted_dot),
#endif
#if OWN_BITS
    ENTRY(ANY, any),
    ENTRY(ALL, all),
    ENTRY(COUNT, count),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
    ENTRY(DOTC, dotc),
#else
    ENTRY(MIN, min),
    ENTRY(MAX, max),
    ENTRY(MINMAX, minmax),
    ENTRY(ARGMIN, argmin),
    ENTRY(ARGMAX, argmax),
    ENTRY(STATISTICS, statistics),
#if HAS_OTHER_SHAPES
    ENTRY(WEIGHTED_ASUM, weighted_asum),
#endif
#endif
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER)
    ENTRY(NRM2, nrm2),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED)
    ENTRY(AND, and),
    ENTRY(OR, or),
    ENTRY(XOR, xor),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED) && SUMAC_ELEMENT_BITS == 32
    ENTRY(ADD, add),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS >= 32
    ENTRY(EXACT_SUM, exact_sum),
    ENTRY(EXACT_ASUM, exact_asum),
    ENTRY(EXACT_SUMSQ, exact_sumsq),
    ENTRY(EXACT_DOT, exact_dot),
    ENTRY(EXACT_WEIGHTED_ASUM, exact_weighted_asum),
    ENTRY(EXACT_WEIGHTED_DOT, exact_weighted_dot),
#endif
};
