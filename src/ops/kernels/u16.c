#define SUMAC_SUFFIX u16
#include "src/ops/kernels/instantiate.h"
