/* Exact sums with AVX-512. */
#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>

#define EXACT_KERNELS sumac_cpu_exact_avx512
#define EXACT_TARGET __attribute__((target("avx512f,avx512dq")))
#define EXACT_HAS_FMA 1

typedef double doubles __attribute__((vector_size(64)));
typedef uint64_t bits64 __attribute__((vector_size(64)));
typedef uint32_t bits32 __attribute__((vector_size(64)));

EXACT_TARGET static inline bits32 larger(bits32 a, bits32 b) {
  return (bits32)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

EXACT_TARGET static inline bits32 smaller(bits32 a, bits32 b) {
  return (bits32)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

EXACT_TARGET static inline doubles fused(doubles a, doubles b, doubles c) {
  return _mm512_fmadd_pd(a, b, c);
}

EXACT_TARGET static inline doubles widen(const float *x) {
  return _mm512_cvtps_pd(_mm256_loadu_ps(x));
}

#include "cpu/exact/kernel.h"
#endif
