#define SUMAC_SUFFIX bf16
#include "src/ops/kernels/instantiate.h"
