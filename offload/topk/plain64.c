/* The top-k kernels for plain lines, with keys of 64 bits. */
#define TOPK_KEY_BITS 64
#define TOPK_PLAIN 1
#define TOPK_KERNELS sumac_topk_plain64
#include "offload/topk/kernels.h"
