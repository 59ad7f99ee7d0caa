/* Adding to a sumac_exact, and rounding it. */
#include "src/core/error.h"

#include <sumac/detail/long_sum.h>

static sumac_status refuse_null(const char *argument) {
  return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", argument);
}

sumac_status sumac_exact_add(sumac_exact *sum, double value) {
  if (!sum)
    return refuse_null("sum");
  sumac_long_sum_relieve(sum->words, sumac_long_sum_add(sum->words, sumac_digits_of(value)));
  return SUMAC_OK;
}

sumac_status sumac_exact_add_product(sumac_exact *sum, double a, double b) {
  if (!sum)
    return refuse_null("sum");
  sumac_long_sum_relieve(sum->words, sumac_long_sum_add(sum->words, sumac_digits_of_product(a, b)));
  return SUMAC_OK;
}

sumac_status sumac_exact_merge(sumac_exact *sum, const sumac_exact *other) {
  if (!sum || !other)
    return refuse_null(sum ? "other" : "sum");
  /* No count of terms gets near this, but merging a sum with itself doubles it each time. */
  const int64_t limit = (int64_t)1 << 60;
  const int64_t last =
      sum->words[SUMAC_LONG_SUM_LIMBS - 1] + other->words[SUMAC_LONG_SUM_LIMBS - 1];
  if (last > limit || last < -limit)
    return sumac_fail(SUMAC_ERROR_DATA, "other: the merged sum would be beyond 2^3196");
  sumac_long_sum_merge(sum->words, other->words);
  return SUMAC_OK;
}

sumac_status sumac_exact_round_f32(const sumac_exact *sum, float *result) {
  if (!sum || !result)
    return refuse_null(sum ? "result" : "sum");
  sumac_exact copy = *sum;
  *result = sumac_long_sum_round_f32(copy.words);
  return SUMAC_OK;
}

sumac_status sumac_exact_round_f64(const sumac_exact *sum, double *result) {
  if (!sum || !result)
    return refuse_null(sum ? "result" : "sum");
  sumac_exact copy = *sum;
  *result = sumac_long_sum_round_f64(copy.words);
  return SUMAC_OK;
}
