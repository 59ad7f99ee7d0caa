/* Complex variance is built on the real one. */
#define SUMAC_T f32
#include <sumac/detail/ops/type.h>

#define SUMAC_T cf32
#define SUMAC_T_COMMON_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#define SUMAC_T_TRUTH_SHAPES SUMAC_SHAPE_CONTIGUOUS
#define SUMAC_T_OTHER_SHAPES SUMAC_SHAPE_CONTIGUOUS
#define SUMAC_T_THEN "src/ops/kernels/table.h"
#include <sumac/detail/ops/type.h>
