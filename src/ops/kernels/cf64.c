/* Complex variance is built on the real one. */
#define SUMAC_SUFFIX f64
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX cf64
#define SUMAC_COMMON_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#define SUMAC_TRUTH_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#define SUMAC_OTHER_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#include "src/ops/kernels/instantiate.h"
