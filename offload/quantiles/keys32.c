/* The quantile kernels for elements of up to 32 bits. */
#define QUANTILE_KEY_BITS 32
#include "offload/quantiles/kernels.h"
