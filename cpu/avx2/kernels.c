/* The hand-written kernels for AVX2. */
#include <immintrin.h>

#define VECTOR_ISA SUMAC_ISA_AVX2
#define VECTOR_OVERRIDES sumac_cpu_overrides_avx2
#define VECTOR_BYTES 32
#define VECTOR_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))
#include "cpu/simd/vectors.h"

#define X86(name) _mm256_##name
typedef __m256i native_integers;
typedef __m128 native_half_floats;

VECTOR_INLINE __m128i load_half(const void *x) { return _mm_loadu_si128(x); }

VECTOR_INLINE bool any_set(vector_u8 mask) { return _mm256_movemask_epi8((__m256i)mask) != 0; }

VECTOR_INLINE int first_set(vector_u8 mask) {
  return __builtin_ctz((unsigned)_mm256_movemask_epi8((__m256i)mask));
}

DEFINE_ORDER_BY_COMPARISON(i64)
DEFINE_ORDER_BY_COMPARISON(u64)

#include "cpu/simd/x86.h"

#include "cpu/simd/kernels.h"
