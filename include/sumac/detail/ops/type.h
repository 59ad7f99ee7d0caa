/* Template: every built-in operator of one element type. Parameters, undefined at the end:
 *
 *   SUMAC_SUFFIX         the type's, such as f32
 *   SUMAC_COMMON_SHAPES  the kernels of sum, min, max, their locations, dot and statistics
 *   SUMAC_TRUTH_SHAPES   those of any, all and count
 *   SUMAC_OTHER_SHAPES   those of the rest. Without these three there are no kernels
 *   SUMAC_THEN_INCLUDE   optional: a header to include while the type's traits are defined */
#include <sumac/detail/ops/common.h>

#ifndef SUMAC_COMMON_SHAPES
#define SUMAC_COMMON_SHAPES SUMAC_SHAPE_NONE
#define SUMAC_TRUTH_SHAPES SUMAC_SHAPE_NONE
#define SUMAC_OTHER_SHAPES SUMAC_SHAPE_NONE
#endif

#define SUMAC_DOUBLE_SHAPES                                                                        \
  (SUMAC_OTHER_SHAPES == SUMAC_SHAPE_NONE                                                          \
       ? SUMAC_SHAPE_NONE                                                                          \
       : SUMAC_SHAPE_IN_DOUBLE |                                                                   \
             (SUMAC_ELEMENT_BITS == 64 ? SUMAC_OTHER_SHAPES : SUMAC_SHAPE_CONTIGUOUS))

#define SUMAC_ELEMENT_NUMBER SUMAC_TYPED(SUMAC_NUMBER)
#define SUMAC_ELEMENT_BITS SUMAC_TYPED(SUMAC_BITS)
#define SUMAC_ELEMENT_IS(kind) (SUMAC_TYPED(SUMAC_KIND) & (kind))

SUMAC_IEEE_BEGIN
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT)
#include <sumac/detail/ops/float.h>
#elif SUMAC_ELEMENT_IS(SUMAC_INTEGER)
#include <sumac/detail/ops/integer.h>
#else
#include <sumac/detail/ops/complex.h>
#endif

#include <sumac/detail/ops/extremes.h>
#include <sumac/detail/ops/logic.h>
#include <sumac/detail/ops/moments.h>
#include <sumac/detail/ops/product.h>
#include <sumac/detail/ops/sums.h>
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) && SUMAC_ELEMENT_BITS >= 32
#include <sumac/detail/ops/exact.h>
#include <sumac/detail/ops/logsumexp.h>
#endif
#if SUMAC_ELEMENT_IS(SUMAC_FLOAT) ? SUMAC_ELEMENT_BITS >= 32                                       \
                                  : SUMAC_ELEMENT_IS(SUMAC_INTEGER) && SUMAC_ELEMENT_BITS == 64
#include <sumac/detail/ops/weighted_moments.h>
#endif
SUMAC_IEEE_END

#ifdef SUMAC_THEN_INCLUDE
#include SUMAC_THEN_INCLUDE
#endif

#undef SUMAC_SUFFIX
#undef SUMAC_COMMON_SHAPES
#undef SUMAC_TRUTH_SHAPES
#undef SUMAC_OTHER_SHAPES
#undef SUMAC_DOUBLE_SHAPES
#undef SUMAC_THEN_INCLUDE
#undef SUMAC_ELEMENT_NUMBER
#undef SUMAC_ELEMENT_BITS
#undef SUMAC_ELEMENT_IS
