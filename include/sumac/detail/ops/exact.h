/* Template: the exact operators of f32 or f64. */
#include <sumac/detail/estimate.h>
#include <sumac/detail/expansion.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_sum)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_SUM
#define SUMAC_EXACT_INPUTS 1
#define SUMAC_EXACT_FACTORS 1
#define SUMAC_EXACT_ABSOLUTE 0
#include <sumac/detail/ops/exact_terms.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_asum)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_ASUM
#define SUMAC_EXACT_INPUTS 1
#define SUMAC_EXACT_FACTORS 1
#define SUMAC_EXACT_ABSOLUTE 1
#include <sumac/detail/ops/exact_terms.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_sumsq)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_SUMSQ
#define SUMAC_EXACT_INPUTS 1
#define SUMAC_EXACT_FACTORS 2
#define SUMAC_EXACT_ABSOLUTE 0
#include <sumac/detail/ops/exact_terms.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_dot)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_DOT
#define SUMAC_EXACT_INPUTS 2
#define SUMAC_EXACT_FACTORS 2
#define SUMAC_EXACT_ABSOLUTE 0
#include <sumac/detail/ops/exact_terms.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_weighted_asum)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_WEIGHTED_ASUM
#define SUMAC_EXACT_INPUTS 2
#define SUMAC_EXACT_FACTORS 2
#define SUMAC_EXACT_ABSOLUTE 1
#include <sumac/detail/ops/exact_terms.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_weighted_dot)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_WEIGHTED_DOT
#define SUMAC_EXACT_INPUTS 3
#define SUMAC_EXACT_FACTORS 3
#define SUMAC_EXACT_ABSOLUTE 0
#include <sumac/detail/ops/exact_terms.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_mean)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_MEAN
#define SUMAC_EXACT_INPUTS 1
#define SUMAC_EXACT_TERMS SUMAC_TYPED(sumac_exact_sum)
#include <sumac/detail/ops/exact_mean.h>

#define SUMAC_EXACT_NAME SUMAC_TYPED(sumac_exact_weighted_mean)
#define SUMAC_EXACT_BUILTIN SUMAC_BUILTIN_EXACT_WEIGHTED_MEAN
#define SUMAC_EXACT_INPUTS 2
#define SUMAC_EXACT_TERMS SUMAC_TYPED(sumac_exact_dot)
#include <sumac/detail/ops/exact_mean.h>
