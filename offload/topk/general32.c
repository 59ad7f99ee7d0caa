/* The top-k kernels for any lines, with keys of 32 bits. */
#define TOPK_KEY_BITS 32
#define TOPK_PLAIN 0
#define TOPK_KERNELS sumac_topk_general32
#include "offload/topk/kernels.h"
