#define SUMAC_SUFFIX i32
#define SUMAC_COMMON_SHAPES SUMAC_SHAPE_ALL
#include "src/ops/kernels/instantiate.h"
