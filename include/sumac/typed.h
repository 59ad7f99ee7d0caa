/* One-line calls on plain arrays: thin forms of the general ones. Part of <sumac/sumac.h>.
 *
 * T is f32, f64, i32, i64, u32, u64, cf32 or cf64. A call applies the operator of its name, whose
 * meaning and result type reduce.h gives. A scalar result always goes to the host address given; an
 * output array follows its own mapping.
 *
 * Every T:
 *   sumac_sum_T(q, x, n, &r)       also prod, mean, asum and sumsq
 *   sumac_variance_T(q, x, n, ddof, &r)                       divides by n - ddof
 *   sumac_sum_2d_T(q, x, width, height, row_stride, &r)       rows start row_stride >= width apart
 *   sumac_segmented_sum_T(q, x, n, offsets, segments, out)    with segments + 1 offsets
 *   sumac_inclusive_sum_T(q, x, n, y)                         y, which may be x, has x's type
 *   sumac_exclusive_sum_T(q, x, n, y, &total)                 so has total, which may be NULL
 *                                                             (in both, integers wrap)
 * Real T:
 *   sumac_min_T(q, x, n, &r)       also max
 *   sumac_min_2d_T(q, x, width, height, row_stride, &r)       also max
 *   sumac_argmin_T(q, x, n, &index, &value)                   also argmax; value may be NULL
 *   sumac_dot_T(q, x, y, n, &r)
 *   sumac_topk_T(q, x, n, k, values, indices)                 largest first; either may be NULL
 *   sumac_median_T(q, x, n, &r)                               r is a double for integers
 * Float and complex T:
 *   sumac_nrm2_T(q, x, n, &r)
 * Complex T:
 *   sumac_dotu_T(q, x, y, n, &r)   also dotc, which conjugates x
 * f32 and f64:
 *   sumac_exact_sum_T(q, x, n, &r)  also exact_asum and exact_sumsq
 *   sumac_exact_dot_T(q, x, y, n, &r)
 *
 * In C, the same names without _T choose by the type of x. */
#ifndef SUMAC_TYPED_H
#define SUMAC_TYPED_H

#include <sumac/queue.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types. */
#define SUMAC_FLAT_(name, T, R)                                                                    \
  SUMAC_API sumac_status sumac_##name(sumac_queue *q, const T *x, int64_t n, R *result);
#define SUMAC_PAIR_(name, T, R)                                                                    \
  SUMAC_API sumac_status sumac_##name(sumac_queue *q, const T *x, const T *y, int64_t n, R *result);
#define SUMAC_2D_(name, T, R)                                                                      \
  SUMAC_API sumac_status sumac_##name(sumac_queue *q, const T *x, int64_t width, int64_t height,   \
                                      int64_t row_stride, R *result);
#define SUMAC_LOCATE_(name, T)                                                                     \
  SUMAC_API sumac_status sumac_##name(sumac_queue *q, const T *x, int64_t n, int64_t *index,       \
                                      T *value);

#define SUMAC_ANY_TYPE_(S, T, wide, average, norm, real)                                           \
  SUMAC_FLAT_(sum_##S, T, wide)                                                                    \
  SUMAC_FLAT_(prod_##S, T, wide)                                                                   \
  SUMAC_FLAT_(mean_##S, T, average)                                                                \
  SUMAC_FLAT_(asum_##S, T, norm)                                                                   \
  SUMAC_FLAT_(sumsq_##S, T, norm)                                                                  \
  SUMAC_2D_(sum_2d_##S, T, wide)                                                                   \
  SUMAC_API sumac_status sumac_variance_##S(sumac_queue *q, const T *x, int64_t n, int64_t ddof,   \
                                            real *result);                                         \
  SUMAC_API sumac_status sumac_segmented_sum_##S(                                                  \
      sumac_queue *q, const T *x, int64_t n, const int64_t *offsets, int64_t segments, wide *out); \
  SUMAC_API sumac_status sumac_inclusive_sum_##S(sumac_queue *q, const T *x, int64_t n, T *y);     \
  SUMAC_API sumac_status sumac_exclusive_sum_##S(sumac_queue *q, const T *x, int64_t n, T *y,      \
                                                 T *total);

#define SUMAC_REAL_TYPE_(S, T, wide, norm, real)                                                   \
  SUMAC_ANY_TYPE_(S, T, wide, real, norm, real)                                                    \
  SUMAC_FLAT_(min_##S, T, T)                                                                       \
  SUMAC_FLAT_(max_##S, T, T)                                                                       \
  SUMAC_FLAT_(median_##S, T, real)                                                                 \
  SUMAC_2D_(min_2d_##S, T, T)                                                                      \
  SUMAC_2D_(max_2d_##S, T, T)                                                                      \
  SUMAC_LOCATE_(argmin_##S, T)                                                                     \
  SUMAC_LOCATE_(argmax_##S, T)                                                                     \
  SUMAC_PAIR_(dot_##S, T, wide)                                                                    \
  SUMAC_API sumac_status sumac_topk_##S(sumac_queue *q, const T *x, int64_t n, int64_t k,          \
                                        T *values, int64_t *indices);

#define SUMAC_FLOAT_TYPE_(S, T)                                                                    \
  SUMAC_REAL_TYPE_(S, T, T, T, T)                                                                  \
  SUMAC_FLAT_(nrm2_##S, T, T)                                                                      \
  SUMAC_FLAT_(exact_sum_##S, T, T)                                                                 \
  SUMAC_FLAT_(exact_asum_##S, T, T)                                                                \
  SUMAC_FLAT_(exact_sumsq_##S, T, T)                                                               \
  SUMAC_PAIR_(exact_dot_##S, T, T)

#define SUMAC_COMPLEX_TYPE_(S, T, real)                                                            \
  SUMAC_ANY_TYPE_(S, T, T, T, real, real)                                                          \
  SUMAC_FLAT_(nrm2_##S, T, real)                                                                   \
  SUMAC_PAIR_(dotu_##S, T, T)                                                                      \
  SUMAC_PAIR_(dotc_##S, T, T)
/* NOLINTEND(bugprone-macro-parentheses) */

SUMAC_FLOAT_TYPE_(f32, float)
SUMAC_FLOAT_TYPE_(f64, double)
SUMAC_REAL_TYPE_(i32, int32_t, int64_t, uint64_t, double)
SUMAC_REAL_TYPE_(i64, int64_t, int64_t, uint64_t, double)
SUMAC_REAL_TYPE_(u32, uint32_t, uint64_t, uint64_t, double)
SUMAC_REAL_TYPE_(u64, uint64_t, uint64_t, uint64_t, double)
SUMAC_COMPLEX_TYPE_(cf32, sumac_cf32, float)
SUMAC_COMPLEX_TYPE_(cf64, sumac_cf64, double)

#undef SUMAC_FLAT_
#undef SUMAC_PAIR_
#undef SUMAC_2D_
#undef SUMAC_LOCATE_
#undef SUMAC_ANY_TYPE_
#undef SUMAC_REAL_TYPE_
#undef SUMAC_FLOAT_TYPE_
#undef SUMAC_COMPLEX_TYPE_

#ifndef __cplusplus
/* clang-format off */
#define SUMAC_FLOATS_(f) float: f##_f32, double: f##_f64
#define SUMAC_COMPLEXES_(f) sumac_cf32: f##_cf32, sumac_cf64: f##_cf64
#define SUMAC_REALS_(f) \
  SUMAC_FLOATS_(f), int32_t: f##_i32, int64_t: f##_i64, uint32_t: f##_u32, uint64_t: f##_u64
#define SUMAC_INEXACTS_(f) SUMAC_FLOATS_(f), SUMAC_COMPLEXES_(f)
#define SUMAC_NUMBERS_(f) SUMAC_REALS_(f), SUMAC_COMPLEXES_(f)
#define SUMAC_CHOOSE_(types, f, q, x, ...) _Generic(*(x), types(f))(q, x, __VA_ARGS__)
/* clang-format on */
#define sumac_sum(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_sum, __VA_ARGS__)
#define sumac_prod(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_prod, __VA_ARGS__)
#define sumac_mean(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_mean, __VA_ARGS__)
#define sumac_asum(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_asum, __VA_ARGS__)
#define sumac_sumsq(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_sumsq, __VA_ARGS__)
#define sumac_variance(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_variance, __VA_ARGS__)
#define sumac_sum_2d(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_sum_2d, __VA_ARGS__)
#define sumac_segmented_sum(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_segmented_sum, __VA_ARGS__)
#define sumac_inclusive_sum(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_inclusive_sum, __VA_ARGS__)
#define sumac_exclusive_sum(...) SUMAC_CHOOSE_(SUMAC_NUMBERS_, sumac_exclusive_sum, __VA_ARGS__)
#define sumac_min(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_min, __VA_ARGS__)
#define sumac_max(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_max, __VA_ARGS__)
#define sumac_min_2d(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_min_2d, __VA_ARGS__)
#define sumac_max_2d(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_max_2d, __VA_ARGS__)
#define sumac_argmin(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_argmin, __VA_ARGS__)
#define sumac_argmax(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_argmax, __VA_ARGS__)
#define sumac_dot(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_dot, __VA_ARGS__)
#define sumac_topk(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_topk, __VA_ARGS__)
#define sumac_median(...) SUMAC_CHOOSE_(SUMAC_REALS_, sumac_median, __VA_ARGS__)
#define sumac_nrm2(...) SUMAC_CHOOSE_(SUMAC_INEXACTS_, sumac_nrm2, __VA_ARGS__)
#define sumac_dotu(...) SUMAC_CHOOSE_(SUMAC_COMPLEXES_, sumac_dotu, __VA_ARGS__)
#define sumac_dotc(...) SUMAC_CHOOSE_(SUMAC_COMPLEXES_, sumac_dotc, __VA_ARGS__)
#define sumac_exact_sum(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_exact_sum, __VA_ARGS__)
#define sumac_exact_asum(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_exact_asum, __VA_ARGS__)
#define sumac_exact_sumsq(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_exact_sumsq, __VA_ARGS__)
#define sumac_exact_dot(...) SUMAC_CHOOSE_(SUMAC_FLOATS_, sumac_exact_dot, __VA_ARGS__)
#endif

#endif
