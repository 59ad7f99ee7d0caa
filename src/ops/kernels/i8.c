#define SUMAC_SUFFIX i8
#include "src/ops/kernels/instantiate.h"
