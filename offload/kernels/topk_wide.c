/* The top-k kernels for any elements and indices. */
#define TOPK_KEY_BITS 64
#define TOPK_KERNELS sumac_topk_wide_kernels
#include "offload/kernels/topk_kernels.h"
