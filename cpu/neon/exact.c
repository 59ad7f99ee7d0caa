/* Exact sums with NEON. */
#include <stdint.h>

#if defined(__aarch64__)
#include <arm_neon.h>

#define EXACT_KERNELS sumac_cpu_exact_neon
#define EXACT_TARGET
#define EXACT_HAS_FMA 1

typedef double doubles __attribute__((vector_size(16)));
typedef uint64_t bits64 __attribute__((vector_size(16)));
typedef uint32_t bits32 __attribute__((vector_size(16)));

EXACT_TARGET static inline bits32 larger(bits32 a, bits32 b) { return vmaxq_u32(a, b); }

EXACT_TARGET static inline bits32 smaller(bits32 a, bits32 b) { return vminq_u32(a, b); }

EXACT_TARGET static inline doubles fused(doubles a, doubles b, doubles c) {
  return vfmaq_f64(c, a, b);
}

EXACT_TARGET static inline doubles widen(const float *x) { return vcvt_f64_f32(vld1_f32(x)); }

#include "cpu/exact/kernel.h"
#endif
