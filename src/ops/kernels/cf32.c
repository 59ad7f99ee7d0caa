/* Complex variance is built on the real one. */
#define SUMAC_SUFFIX f32
#include <sumac/detail/ops/type.h>

#define SUMAC_SUFFIX cf32
#define SUMAC_COMMON_SHAPES (SUMAC_SHAPE_ALL | SUMAC_SHAPE_COMPACT)
#include "src/ops/kernels/instantiate.h"
