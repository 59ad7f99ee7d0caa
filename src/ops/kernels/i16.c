#define SUMAC_SUFFIX i16
#include "src/ops/kernels/instantiate.h"
