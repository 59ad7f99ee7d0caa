/* The top-k kernels for plain lines, with keys of 32 bits. */
#define TOPK_KEY_BITS 32
#define TOPK_PLAIN 1
#define TOPK_KERNELS sumac_topk_plain32
#include "offload/topk/kernels.h"
