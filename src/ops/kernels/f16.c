#define SUMAC_SUFFIX f16
#include "src/ops/kernels/instantiate.h"
