/* The quantile kernels for elements of 64 bits. */
#define QUANTILE_KEY_BITS 64
#include "offload/quantiles/kernels.h"
