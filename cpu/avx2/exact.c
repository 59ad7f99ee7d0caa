/* Exact sums with AVX2 and FMA. */
#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>

#define EXACT_KERNELS sumac_cpu_exact_avx2
#define EXACT_TARGET __attribute__((target("avx2,fma")))
#define EXACT_HAS_FMA 1

typedef double doubles __attribute__((vector_size(32)));
typedef uint64_t bits64 __attribute__((vector_size(32)));
typedef uint32_t bits32 __attribute__((vector_size(32)));

EXACT_TARGET static inline bits32 larger(bits32 a, bits32 b) {
  return (bits32)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

EXACT_TARGET static inline bits32 smaller(bits32 a, bits32 b) {
  return (bits32)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

EXACT_TARGET static inline doubles fused(doubles a, doubles b, doubles c) {
  return _mm256_fmadd_pd(a, b, c);
}

EXACT_TARGET static inline doubles widen(const float *x) {
  return _mm256_cvtps_pd(_mm_loadu_ps(x));
}

#include "cpu/exact/kernel.h"
#endif
