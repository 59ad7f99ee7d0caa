#define SUMAC_SUFFIX u8
#include "src/ops/kernels/instantiate.h"
