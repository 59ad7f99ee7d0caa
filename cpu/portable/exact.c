/* Exact sums with the vectors that the compiler's baseline has. */
#include <stdint.h>

#define EXACT_KERNELS sumac_cpu_exact_portable
#define EXACT_TARGET
/* Without an FMA, multiplying mantissas as integers costs no more than splitting the factors. */
#if defined(__FP_FAST_FMA) || defined(__aarch64__)
#define EXACT_HAS_FMA 1
#else
#define EXACT_HAS_FMA 0
#endif

typedef double doubles __attribute__((vector_size(16)));
typedef uint64_t bits64 __attribute__((vector_size(16)));
typedef uint32_t bits32 __attribute__((vector_size(16)));

static inline bits32 larger(bits32 a, bits32 b) { return b ^ ((a ^ b) & (bits32)(a > b)); }

static inline bits32 smaller(bits32 a, bits32 b) { return a ^ ((a ^ b) & (bits32)(a > b)); }

static inline doubles fused(doubles a, doubles b, doubles c) {
  return (doubles){__builtin_fma(a[0], b[0], c[0]), __builtin_fma(a[1], b[1], c[1])};
}

static inline doubles widen(const float *x) { return (doubles){x[0], x[1]}; }

#include "cpu/exact/kernel.h"
