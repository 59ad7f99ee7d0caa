/* The top-k kernels for elements of at most 32 bits, whose indices span fewer than 2^32. */
#define TOPK_KEY_BITS 32
#define TOPK_KERNELS sumac_topk_narrow_kernels
#include "offload/kernels/topk_kernels.h"
