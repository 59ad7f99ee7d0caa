/* The top-k kernels for any lines, with keys of 64 bits. */
#define TOPK_KEY_BITS 64
#define TOPK_PLAIN 0
#define TOPK_KERNELS sumac_topk_general64
#include "offload/topk/kernels.h"
