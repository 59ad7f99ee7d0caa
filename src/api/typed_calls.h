/* Template: the one-liners of the type whose suffix is SUMAC_SUFFIX, which it undefines. */
#include <sumac/detail/ops/common.h>

#define ELEMENT SUMAC_TYPED(element)
#define WIDE SUMAC_TYPED(wide)
#define NORM SUMAC_TYPED(norm)
#define REAL SUMAC_TYPED(real)
#define TYPE SUMAC_TYPED(SUMAC_NUMBER)
#define IS(kind) (SUMAC_TYPED(SUMAC_KIND) & (kind))

/* NOLINTBEGIN(bugprone-macro-parentheses): a parameter is a type. */
#define FLAT(name, NAME, Result)                                                                   \
  sumac_status SUMAC_TYPED(name)(sumac_queue * q, const ELEMENT *x, int64_t n, Result *result) {   \
    return reduce(LINE(NAME, result, .input = {x}));                                               \
  }
#define PAIR(name, NAME)                                                                           \
  sumac_status SUMAC_TYPED(name)(sumac_queue * q, const ELEMENT *x, const ELEMENT *y, int64_t n,   \
                                 WIDE *result) {                                                   \
    return reduce(LINE(NAME, result, .input = {x, y}));                                            \
  }
#define PITCHED(name, NAME, Result)                                                                \
  sumac_status SUMAC_TYPED(name)(sumac_queue * q, const ELEMENT *x, int64_t width, int64_t height, \
                                 int64_t row_stride, Result *result) {                             \
    return reduce_2d(q, SUMAC_BUILTIN_##NAME, sumac_pitched(x, TYPE, width, height, row_stride),   \
                     result);                                                                      \
  }
#define LOCATE(name, NAME)                                                                         \
  sumac_status SUMAC_TYPED(name)(sumac_queue * q, const ELEMENT *x, int64_t n, int64_t *index,     \
                                 ELEMENT *value) {                                                 \
    return reduce(LINE(NAME, index, .input = {x}, .value = value));                                \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

FLAT(sumac_sum, SUM, WIDE)
FLAT(sumac_prod, PROD, WIDE)
FLAT(sumac_asum, ASUM, NORM)
FLAT(sumac_sumsq, SUMSQ, NORM)
PITCHED(sumac_sum_2d, SUM, WIDE)

sumac_status SUMAC_TYPED(sumac_variance)(sumac_queue *q, const ELEMENT *x, int64_t n, int64_t ddof,
                                         REAL *result) {
  return reduce(LINE(VARIANCE, result, .input = {x}, .ddof = ddof));
}

sumac_status SUMAC_TYPED(sumac_segmented_sum)(sumac_queue *q, const ELEMENT *x, int64_t n,
                                              const int64_t *offsets, int64_t segments, WIDE *out) {
  return segmented_sum(q, sumac_vector(x, TYPE, n), offsets, segments, out);
}

sumac_status SUMAC_TYPED(sumac_inclusive_sum)(sumac_queue *q, const ELEMENT *x, int64_t n,
                                              ELEMENT *y) {
  return scan_sum(q, sumac_vector(x, TYPE, n), y, false, NULL);
}

sumac_status SUMAC_TYPED(sumac_exclusive_sum)(sumac_queue *q, const ELEMENT *x, int64_t n,
                                              ELEMENT *y, ELEMENT *total) {
  return scan_sum(q, sumac_vector(x, TYPE, n), y, true, total);
}

#if IS(SUMAC_INTEGER)
FLAT(sumac_mean, MEAN, REAL)
#else
FLAT(sumac_mean, MEAN, WIDE)
FLAT(sumac_nrm2, NRM2, REAL)
#endif

#if IS(SUMAC_FLOAT)
FLAT(sumac_exact_sum, EXACT_SUM, ELEMENT)
FLAT(sumac_exact_asum, EXACT_ASUM, ELEMENT)
FLAT(sumac_exact_sumsq, EXACT_SUMSQ, ELEMENT)
PAIR(sumac_exact_dot, EXACT_DOT)
#endif

#if IS(SUMAC_COMPLEX)
PAIR(sumac_dotu, DOT)
PAIR(sumac_dotc, DOTC)
#else
FLAT(sumac_min, MIN, ELEMENT)
FLAT(sumac_max, MAX, ELEMENT)
PITCHED(sumac_min_2d, MIN, ELEMENT)
PITCHED(sumac_max_2d, MAX, ELEMENT)
LOCATE(sumac_argmin, ARGMIN)
LOCATE(sumac_argmax, ARGMAX)
PAIR(sumac_dot, DOT)

sumac_status SUMAC_TYPED(sumac_topk)(sumac_queue *q, const ELEMENT *x, int64_t n, int64_t k,
                                     ELEMENT *values, int64_t *indices) {
  return top_k(q, sumac_vector(x, TYPE, n), k, values, indices);
}

sumac_status SUMAC_TYPED(sumac_median)(sumac_queue *q, const ELEMENT *x, int64_t n, REAL *result) {
  return median(q, sumac_vector(x, TYPE, n), sumac_result_at(result, SUMAC_TYPE_OF(result)));
}
#endif

#undef SUMAC_SUFFIX
