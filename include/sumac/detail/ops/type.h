/* Template: every built-in operator of one element type. Parameters, undefined at the end:
 *
 *   SUMAC_T               the type's suffix, such as f32
 *   SUMAC_T_COMMON_SHAPES the kernels of sum, min, max, their locations, dot and statistics
 *   SUMAC_T_TRUTH_SHAPES  those of any, all and count
 *   SUMAC_T_OTHER_SHAPES  those of the rest. Without these three there are no kernels
 *   SUMAC_T_THEN          optional: a header to include while the type's traits are defined */
#include <sumac/detail/ops/common.h>

#ifndef SUMAC_T_COMMON_SHAPES
#define SUMAC_T_COMMON_SHAPES SUMAC_SHAPE_NONE
#define SUMAC_T_TRUTH_SHAPES SUMAC_SHAPE_NONE
#define SUMAC_T_OTHER_SHAPES SUMAC_SHAPE_NONE
#endif

#define SUMAC_T_NUMBER SUMAC_TYPED(SUMAC_NUMBER)
#define SUMAC_T_BITS SUMAC_TYPED(SUMAC_BITS)
#define SUMAC_T_IS(kind) (SUMAC_TYPED(SUMAC_KIND) & (kind))

SUMAC_IEEE_BEGIN
#if SUMAC_T_IS(SUMAC_FLOAT)
#include <sumac/detail/ops/float.h>
#elif SUMAC_T_IS(SUMAC_INTEGER)
#include <sumac/detail/ops/integer.h>
#else
#include <sumac/detail/ops/complex.h>
#endif

#include <sumac/detail/ops/extremes.h>
#include <sumac/detail/ops/logic.h>
#include <sumac/detail/ops/moments.h>
#include <sumac/detail/ops/product.h>
#include <sumac/detail/ops/sums.h>
#if SUMAC_T_IS(SUMAC_FLOAT) && SUMAC_T_BITS >= 32
#include <sumac/detail/ops/exact.h>
#endif
SUMAC_IEEE_END

#ifdef SUMAC_T_THEN
#include SUMAC_T_THEN
#endif

#undef SUMAC_T
#undef SUMAC_T_COMMON_SHAPES
#undef SUMAC_T_TRUTH_SHAPES
#undef SUMAC_T_OTHER_SHAPES
#undef SUMAC_T_THEN
#undef SUMAC_T_NUMBER
#undef SUMAC_T_BITS
#undef SUMAC_T_IS
