/* A GPU thread's exact sum: a few doubles in registers, each holding the rounding errors of the one
 * before. What does not fit spills into a long accumulator in team memory. */
#ifndef SUMAC_DETAIL_EXPANSION_H
#define SUMAC_DETAIL_EXPANSION_H

#include <sumac/detail/long_mean.h>
#include <sumac/detail/ops/common.h>
#include <sumac/offload/lane.h>

/* For <sumac/define_expression.h>, which must choose its kernels in the preprocessor. */
#define SUMAC_IS_EXACT_sumac_exact_sum_f32 1
#define SUMAC_IS_EXACT_sumac_exact_sum_f64 1
#define SUMAC_IS_EXACT_sumac_exact_asum_f32 1
#define SUMAC_IS_EXACT_sumac_exact_asum_f64 1
#define SUMAC_IS_EXACT_sumac_exact_sumsq_f32 1
#define SUMAC_IS_EXACT_sumac_exact_sumsq_f64 1
#define SUMAC_IS_EXACT_sumac_exact_dot_f32 1
#define SUMAC_IS_EXACT_sumac_exact_dot_f64 1
#define SUMAC_IS_EXACT_sumac_exact_mean_f32 1
#define SUMAC_IS_EXACT_sumac_exact_mean_f64 1
#define SUMAC_IS_EXACT_sumac_exact_weighted_mean_f32 1
#define SUMAC_IS_EXACT_sumac_exact_weighted_mean_f64 1
#define SUMAC_IS_EXACT_sumac_exact_weighted_dot_f32 1
#define SUMAC_IS_EXACT_sumac_exact_weighted_dot_f64 1
#define SUMAC_IS_EXACT_sumac_exact_weighted_asum_f32 1
#define SUMAC_IS_EXACT_sumac_exact_weighted_asum_f64 1

SUMAC_IEEE_BEGIN

/* Adds x to `count` terms. True if some of it was left over, which includes any overflow, infinity
 * and NaN; the terms are then of no use. */
SUMAC_INLINE bool sumac_feed(double *terms, int count, double x) {
  SUMAC_UNROLL
  for (int i = 0; i < count - 1; i++) {
    const sumac_compensated added = sumac_two_sum(terms[i], x);
    terms[i] = added.sum;
    x = added.error;
  }
  /* Of the last addition, all that matters is whether it was exact. Taking away the larger operand
   * is always exact, so one of these shows any error. */
  const double before = terms[count - 1];
  const double sum = terms[count - 1] = before + x;
  return (sum - before != x) | (sum - x != before);
}

/* The same for another expansion of as many terms. */
SUMAC_INLINE bool sumac_feed_all(double *terms, const double *others, int count) {
  bool failed = false;
  SUMAC_UNROLL
  for (int i = 0; i < count; i++)
    failed |= sumac_feed(terms + i, count - i, others[i]);
  return failed;
}

/* a * b = parts[0] + parts[1]. True if underflow may have spoilt that. */
SUMAC_INLINE bool sumac_two_product(double a, double b, double *parts) {
  /* -ffp-contract=fast overrides every pragma, and would fuse a plain product into the next sum. */
  parts[0] = sumac_fma(a, b, 0);
  parts[1] = sumac_fma(a, b, SUMAC_IEEE(-parts[0]));
  return (sumac_fabs(parts[0]) < 0x1p-960) & (a != 0) & (b != 0);
}

SUMAC_INLINE void sumac_spill_digits(int64_t *words, struct sumac_term_digits term) {
  SUMAC_UNROLL
  for (int i = 0; i < (int)(sizeof term.digit / sizeof *term.digit); i++)
    if (i < term.count && term.digit[i] != 0)
      sumac_atomic_add_i64(&words[term.first + i], term.digit[i]);
}

/* Out of line: they are rare, and would be copied for each element of a batch. */
__attribute__((noinline, unused)) static void sumac_spill(int64_t *words, double a) {
  if (a != 0)
    sumac_spill_digits(words, sumac_digits_of(a));
}

__attribute__((noinline, unused)) static void sumac_spill_shifted(int64_t *words, double a,
                                                                  double b, int shift) {
  sumac_spill_digits(words, sumac_digits_of_shifted(a, b, shift));
}

__attribute__((noinline, unused)) static void sumac_spill_triple(int64_t *words, double a, double b,
                                                                 double c) {
  sumac_spill_digits(words, sumac_digits_of_triple(a, b, c));
}

SUMAC_IEEE_END

#endif
