#include "cpu/topk/shortlist.h"

#include "cpu/bind.h"
#include "cpu/select/kernels.h"
#include <string.h>

/* Arrays of keys are padded to a multiple of this with the least key. */
enum { PADDED = 32, VECTOR_BYTES = 32 };

/* AVX-512 takes the loops of AVX2. */
#ifdef __x86_64__
#define WIDE_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))
#endif

#define KEY_BITS 16
#include "cpu/topk/shortlist_loops.h"
#define KEY_BITS 32
#include "cpu/topk/shortlist_loops.h"
#define KEY_BITS 64
#include "cpu/topk/shortlist_loops.h"

const struct sumac_shortlist_kernels *sumac_shortlist_kernels(enum sumac_isa isa, int size) {
  const struct sumac_shortlist_kernels *both = size <= 2   ? kernels_16
                                               : size == 4 ? kernels_32
                                                           : kernels_64;
  return &both[isa == SUMAC_ISA_AVX2 || isa == SUMAC_ISA_AVX512];
}
