/* Template: one element type's kernels, and its row of the table. */
#define HAS_LANES                                                                                  \
  (SUMAC_ELEMENT_IS(SUMAC_INTEGER) || (SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS >= 32))
/* An unsigned type has its signed twin's, and a cf64 is wider than a lane. */
#define HAS_TRUTH                                                                                  \
  (!SUMAC_ELEMENT_IS(SUMAC_UNSIGNED) &&                                                            \
   !(SUMAC_ELEMENT_IS(SUMAC_COMPLEX) && SUMAC_ELEMENT_BITS == 64))

#if HAS_TRUTH
#include "cpu/simd/truth.h"
#endif

#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER)
VECTOR_INLINE void T_(fold_mean)(const struct sumac_run *run, OP_(mean, parts) * parts,
                                 sumac_fold_kernel *sum) {
  parts->count += run->count;
  sum(run, &parts->sum);
}
#endif

#if HAS_LANES
#include "cpu/simd/lanes.h"

#include "cpu/simd/extremes.h"
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#include "cpu/simd/float_sums.h"
#include "cpu/simd/moments.h"
#include "cpu/simd/products.h"
#include "cpu/simd/row_sums.h"

#include "cpu/simd/exponentials.h"
#include "cpu/simd/logsumexp.h"
#include "cpu/simd/moment_lanes.h"
#include "cpu/simd/moment_results.h"
#include "cpu/simd/spreads.h"
#else
#include "cpu/simd/integer_moments.h"
#include "cpu/simd/integer_sums.h"
#include "cpu/simd/moment_lanes.h"
#include "cpu/simd/moment_results.h"
#if SUMAC_ELEMENT_BITS <= 16
#include "cpu/simd/integer_products.h"
#elif HAS_WEIGHTS
#include "cpu/simd/spreads.h"
#endif
#endif

/* Block by block, so that the second kernel reads from the nearest cache. */
VECTOR_KERNEL void T_(statistics)(const struct sumac_run *run, void *all) {
  OP_(statistics, parts) *parts = all;
  for (int64_t first = 0; first < run->count; first += STAGE) {
    struct sumac_run block = stage_of(run, first);
    block.input[0] = (const ELEMENT *)run->input[0] + first;
    T_(variance)(&block, &parts->spread);
    T_(minmax)(&block, &parts->bounds);
  }
}
#elif SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#include "cpu/simd/halves.h"
#else
#include "cpu/simd/complex.h"
#if SUMAC_ELEMENT_BITS == 32
#include "cpu/simd/complex_columns.h"
#endif
#include "cpu/simd/products.h"
#endif

#if HAS_LANES
#include "cpu/simd/columns.h"
#include "cpu/simd/scans.h"

#include "cpu/simd/column_scans.h"
#include "cpu/simd/moment_scans.h"
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#include "cpu/simd/logsumexp_scans.h"
#include "cpu/simd/product_scans.h"
#endif
#endif
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX) || (SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64)
#include "cpu/simd/norms.h"
#endif

#define FOLD(NAME, name) [SUMAC_BUILTIN_##NAME].fold = T_(name)
#define IN_DOUBLE(NAME, name) [SUMAC_BUILTIN_##NAME].fold_in_double = T_(name##_in_double)
#define COLUMNS(NAME, name) [SUMAC_BUILTIN_##NAME].fold_columns = T_(name##_columns)
#define SCAN(NAME, name) [SUMAC_BUILTIN_##NAME].scan = T_(scan_##name)
#define COLUMN_SCAN(NAME, name) [SUMAC_BUILTIN_##NAME].scan_columns = T_(scan_##name##_columns)
#define SCANS(NAME, name)                                                                          \
  COLUMN_SCAN(NAME, name), [SUMAC_BUILTIN_##NAME].scan_segments = T_(scan_##name##_segments)
#define COSTLY(NAME, name)                                                                         \
  FOLD(NAME, name), COLUMNS(NAME, name), SCANS(NAME, name),                                        \
      [SUMAC_BUILTIN_##NAME].finish = T_(finish_##name)

static const struct sumac_cpu_override T_(row)[SUMAC_BUILTINS] = {
    FOLD(MEAN, mean),
    FOLD(VARIANCE, variance),
    FOLD(ABSMAX, absmax),
    FOLD(ARGABSMAX, argabsmax),
    FOLD(DISTANCE_MAX, distance_max),
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER) || SUMAC_ELEMENT_BITS <= 16
    FOLD(SUM, sum),
    FOLD(PROD, prod),
    FOLD(ASUM, asum),
    FOLD(DISTANCE_L1, distance_l1),
#endif
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER) || SUMAC_ELEMENT_BITS == 8
    FOLD(SUMSQ, sumsq),
    FOLD(DOT, dot),
    FOLD(DISTANCE_SQ, distance_sq),
#endif
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER)
    FOLD(NRM2, nrm2),
#endif
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS < 64
    IN_DOUBLE(SUM, sum),
    IN_DOUBLE(MEAN, mean),
    IN_DOUBLE(SUMSQ, sumsq),
    IN_DOUBLE(NRM2, sumsq),
    IN_DOUBLE(DOT, dot),
    IN_DOUBLE(DISTANCE_SQ, distance_sq),
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
    IN_DOUBLE(DOTC, dotc),
#else
    IN_DOUBLE(ASUM, asum),
    IN_DOUBLE(DISTANCE_L1, distance_l1),
    IN_DOUBLE(DISTANCE_MAX, distance_max),
#endif
#endif
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX)
    FOLD(DOTC, dotc),
    COLUMNS(ARGABSMAX, argabsmax),
#if SUMAC_ELEMENT_BITS == 32
    COLUMNS(SUM, sum),
    COLUMNS(DOT, dot),
    COLUMNS(DOTC, dotc),
    COLUMNS(ASUM, asum),
    COLUMNS(ABSMAX, absmax),
    COLUMNS(SUMSQ, sumsq),
    COLUMNS(DISTANCE_L1, distance_l1),
    COLUMNS(DISTANCE_SQ, distance_sq),
    COLUMNS(DISTANCE_MAX, distance_max),
    COLUMNS(NRM2, sumsq),
#endif
#else
    FOLD(MIN, min),
    FOLD(MAX, max),
    FOLD(MINMAX, minmax),
    FOLD(ARGMIN, argmin),
    FOLD(ARGMAX, argmax),
    FOLD(STATISTICS, statistics),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_COMPLEX) || (SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS == 64)
    COLUMN_SCAN(NRM2, nrm2),
#endif
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 64
    COLUMNS(NRM2, nrm2),
#endif
#if !SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS >= 32
    [SUMAC_BUILTIN_NRM2].finish_after = SUMAC_JOIN(roots_after_f, SUMAC_ELEMENT_BITS),
#endif
#if HAS_TRUTH
    FOLD(COUNT, count),
    FOLD(ANY, any),
    FOLD(ALL, all),
#endif
#if HAS_LANES && SUMAC_ELEMENT_IS(SUMAC_FLOAT)
    [SUMAC_BUILTIN_SUM].fold_rows = T_(sum_rows),
    [SUMAC_BUILTIN_SUM].finish = T_(finish_sums),
    [SUMAC_BUILTIN_MINMAX].fold_numbers = T_(minmax_of_numbers),
    COLUMNS(PROD, prod),
    SCANS(PROD, prod),
    COLUMN_SCAN(MINMAX, minmax),
    SCAN(SUM, sum),
    COSTLY(WEIGHTED_MEAN, weighted_mean),
    COSTLY(STDDEV, stddev),
    COSTLY(WEIGHTED_VARIANCE, weighted_variance),
    COSTLY(WEIGHTED_STATISTICS, weighted_statistics),
    COSTLY(COVARIANCE, covariance),
    COSTLY(WEIGHTED_COVARIANCE, weighted_covariance),
    COSTLY(LOGSUMEXP, logsumexp),
#endif
#if HAS_LANES
    COLUMNS(MEAN, mean),
    COLUMNS(MINMAX, minmax),
    COLUMNS(VARIANCE, variance),
    COLUMNS(STATISTICS, statistics),
    COLUMNS(ARGMIN, argmin),
    COLUMNS(ARGMAX, argmax),
    COLUMNS(ARGABSMAX, argabsmax),
    COLUMN_SCAN(ARGMIN, argmin),
    COLUMN_SCAN(ARGMAX, argmax),
    COLUMN_SCAN(ARGABSMAX, argabsmax),
    SCAN(MIN, min),
    SCAN(MAX, max),
    SCANS(MEAN, mean),
    SCANS(VARIANCE, variance),
    SCANS(STATISTICS, statistics),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_INTEGER) && HAS_WEIGHTS
    FOLD(WEIGHTED_STATISTICS, weighted_statistics),
    COLUMNS(WEIGHTED_STATISTICS, weighted_statistics),
    SCANS(WEIGHTED_STATISTICS, weighted_statistics),
#endif
#if HAS_LANES && SUMAC_ELEMENT_BITS <= 16
    COLUMNS(SUM, sum),
    COLUMNS(ASUM, asum),
    COLUMNS(DISTANCE_L1, distance_l1),
#if HAS_TRUTH
    COLUMNS(COUNT, count),
#endif
#endif
#if SUMAC_ELEMENT_BITS == 8
    COLUMNS(SUMSQ, sumsq),
    COLUMNS(DOT, dot),
    COLUMNS(DISTANCE_SQ, distance_sq),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED)
    SCAN(AND, and),
    SCAN(OR, or),
    SCAN(XOR, xor),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED) && SUMAC_ELEMENT_BITS == 64
    SCAN(SUM, sum),
#endif
#if SUMAC_ELEMENT_IS(SUMAC_SIGNED) && SUMAC_ELEMENT_BITS == 32
    SCAN(ADD, add),
#endif
};

#undef HAS_LANES
#undef HAS_TRUTH
#undef FOLD
#undef IN_DOUBLE
#undef COLUMNS
#undef SCAN
#undef SCANS
#undef COSTLY
#undef COLUMN_SCAN
