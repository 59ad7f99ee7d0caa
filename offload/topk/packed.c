/* The top-k kernels for plain lines whose keys and positions share a word. */
#define TOPK_KEY_BITS 32
#define TOPK_PLAIN 1
#define TOPK_PACKED 1
#define TOPK_KERNELS sumac_topk_packed
#include "offload/topk/kernels.h"
