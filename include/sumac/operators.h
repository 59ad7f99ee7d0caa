/* The built-in operators, for users' own pragmas, warp code and fused expressions.
 *
 * An operator is named sumac_OP_T. T is f32, f64, i32, i64, u32, u64, cf32 or cf64, and OP one of
 *
 *   sum prod mean variance asum sumsq absmax argabsmax dot any all count
 *   distance_l1 distance_sq distance_max
 *   add min max minmax argmin argmax statistics                (real T; add keeps T and wraps)
 *   nrm2 (not integers)   dotc (complex)   and or xor (integers)
 *   stddev covariance logsumexp weighted_mean compensated_sum  (f32 and f64)
 *   exact_sum exact_asum exact_sumsq exact_dot exact_mean      (f32 and f64)
 *
 * Each has the functions and the _accumulator type that <sumac/define_op.h> describes, the
 * collectives of <sumac/warp.h>, and a `declare reduction` of its own name. The exact ones serve
 * only as SUMAC_EXPRESSION_OP. Variance, stddev, statistics and covariance take a pointer to ddof
 * as their arguments.
 * Complex elements are sumac_complex_f32 and sumac_complex_f64: {re, im}.
 *
 * sumac_sum_TxN adds N values at once, for N from 2 to 8 and T of f32, f64 or i64. Its input and
 * its result are a sumac_TxN, which is struct { T at[N]; }.
 *
 * C++ gets neither those nor the collectives. */
#ifndef SUMAC_OPERATORS_H
#define SUMAC_OPERATORS_H

/* C++ compilers warn of the templates' C idioms. */
#ifdef __cplusplus
#pragma GCC system_header
#endif

/* For <sumac/define_expression.h>. */
#define SUMAC_BITS_OF_END_sumac_min_f32 32
#define SUMAC_BITS_OF_END_sumac_max_f32 32
#define SUMAC_BITS_OF_END_sumac_min_f64 64
#define SUMAC_BITS_OF_END_sumac_max_f64 64

#define SUMAC_SUFFIX f32
#define SUMAC_THEN_INCLUDE "several_sums.h"
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX f64
#define SUMAC_THEN_INCLUDE "several_sums.h"
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX u32
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX u64
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX i32
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX i64
#define SUMAC_THEN_INCLUDE "several_sums.h"
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX cf32
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX cf64
#include <sumac/detail/ops/type.h>

#endif
