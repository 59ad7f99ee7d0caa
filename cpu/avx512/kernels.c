/* The hand-written kernels for AVX-512. */
#include <immintrin.h>

#define VECTOR_ISA SUMAC_ISA_AVX512
#define VECTOR_OVERRIDES sumac_cpu_overrides_avx512
#define VECTOR_BYTES 64
#ifdef __clang__
#define VECTOR_TARGET __attribute__((target(SUMAC_AVX512_FEATURES), min_vector_width(512)))
#else
#define VECTOR_TARGET __attribute__((target(SUMAC_AVX512_FEATURES)))
#endif
#include "cpu/simd/vectors.h"

#define X86(name) _mm512_##name
typedef __m512i native_integers;
typedef __m256 native_half_floats;

VECTOR_INLINE __m256i load_half(const void *x) { return _mm256_loadu_si256(x); }

VECTOR_INLINE bool any_set(vector_u8 mask) { return _mm512_movepi8_mask((__m512i)mask) != 0; }

VECTOR_INLINE int first_set(vector_u8 mask) {
  return __builtin_ctzll(_mm512_movepi8_mask((__m512i)mask));
}

DEFINE_ORDER(i64, __m512i, _mm512_min_epi64, _mm512_max_epi64)
DEFINE_ORDER(u64, __m512i, _mm512_min_epu64, _mm512_max_epu64)

#include "cpu/simd/x86.h"

#include "cpu/simd/kernels.h"
