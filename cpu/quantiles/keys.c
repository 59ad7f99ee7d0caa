/* The loops of quantiles, for each width of key and each ISA. An ISA supplies one step, which moves
 * the keys of a vector that are no more than `span` above `low` to the front of another, and gives
 * their number. Keys of `size` bytes come in the low bits of those two. */
#include "cpu/quantiles/keys.h"

#include <string.h>

/* One key is this one's vector. */
SUMAC_INLINE int sift_portable(void *to, const void *from, uint64_t low, uint64_t span, int size) {
  const uint64_t key = sumac_read_bits(from, 0, size);
  memcpy(to, size == 4 ? (const void *)&(uint32_t){(uint32_t)key} : &key, (size_t)size);
  return (size == 4 ? (uint32_t)(key - low) : key - low) <= span;
}

#define KEYS_ISA portable
#define KEYS_TARGET
#define KEYS_VECTOR_BYTES (KEY_BITS / 8)
#include "cpu/quantiles/widths.h"

#if defined(__x86_64__) || defined(__aarch64__)
/* For each set of four words, the bytes that a shuffle takes to bring those to the front. */
enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };
_Alignas(16) static const uint32_t to_front[16][4] = {
    {A}, {A},    {B},    {A, B},    {C},    {A, C},    {B, C},    {A, B, C},
    {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
#endif

#if defined(__x86_64__)
#include <immintrin.h>

#define KEYS_ISA avx2
#define KEYS_TARGET __attribute__((target(SUMAC_AVX2_FEATURES ",popcnt")))
#define KEYS_VECTOR_BYTES 32

KEYS_TARGET SUMAC_INLINE int sift_avx2(void *to, const void *from, uint64_t low, uint64_t span,
                                       int size) {
  const __m256i keys = _mm256_loadu_si256(from);
  /* It compares only signed numbers, so both sides get their top bits inverted. */
  const uint64_t top = UINT64_C(1) << (8 * size - 1);
  const __m256i is_outside =
      size == 4
          ? _mm256_cmpgt_epi32(_mm256_sub_epi32(keys, _mm256_set1_epi32((int)(low ^ top))),
                               _mm256_set1_epi32((int)(span ^ top)))
          : _mm256_cmpgt_epi64(_mm256_sub_epi64(keys, _mm256_set1_epi64x((int64_t)(low ^ top))),
                               _mm256_set1_epi64x((int64_t)(span ^ top)));
  const unsigned words = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(is_outside)) ^ 0xffU;
  const __m256i fronts =
      _mm256_shuffle_epi8(keys, _mm256_loadu2_m128i((const void *)to_front[words >> 4],
                                                    (const void *)to_front[words & 15]));
  _mm_storeu_si128(to, _mm256_castsi256_si128(fronts));
  _mm_storeu_si128((void *)((uint32_t *)to + __builtin_popcount(words & 15)),
                   _mm256_extracti128_si256(fronts, 1));
  return __builtin_popcount(words) / (size / 4);
}

#include "cpu/quantiles/widths.h"

#define KEYS_ISA avx512
#define KEYS_TARGET __attribute__((target(SUMAC_AVX512_FEATURES ",popcnt")))
#define KEYS_VECTOR_BYTES 64

KEYS_TARGET SUMAC_INLINE int sift_avx512(void *to, const void *from, uint64_t low, uint64_t span,
                                         int size) {
  const __m512i keys = _mm512_loadu_si512(from);
  const unsigned is_inside =
      size == 4 ? _mm512_cmple_epu32_mask(_mm512_sub_epi32(keys, _mm512_set1_epi32((int)low)),
                                          _mm512_set1_epi32((int)span))
                : _mm512_cmple_epu64_mask(_mm512_sub_epi64(keys, _mm512_set1_epi64((int64_t)low)),
                                          _mm512_set1_epi64((int64_t)span));
  _mm512_storeu_si512(to, size == 4 ? _mm512_maskz_compress_epi32((__mmask16)is_inside, keys)
                                    : _mm512_maskz_compress_epi64((__mmask8)is_inside, keys));
  return __builtin_popcount(is_inside);
}

#include "cpu/quantiles/widths.h"
#elif defined(__aarch64__)
#include <arm_neon.h>

#define KEYS_ISA neon
#define KEYS_TARGET
#define KEYS_VECTOR_BYTES 16

SUMAC_INLINE int sift_neon(void *to, const void *from, uint64_t low, uint64_t span, int size) {
  const uint8x16_t keys = vld1q_u8(from);
  const uint32x4_t is_inside =
      size == 4
          ? vcleq_u32(vreinterpretq_u32_u8(keys) - (uint32_t)low, vdupq_n_u32((uint32_t)span))
          : vreinterpretq_u32_u64(vcleq_u64(vreinterpretq_u64_u8(keys) - low, vdupq_n_u64(span)));
  /* One sum has the set of words, and above that their number. */
  const uint32_t words = vaddvq_u32(is_inside & (uint32x4_t){17, 18, 20, 24});
  vst1q_u8(to, vqtbl1q_u8(keys, vld1q_u8((const uint8_t *)to_front[words & 15])));
  return (int)(words >> 4) / (size / 4);
}

#include "cpu/quantiles/widths.h"
#endif

const struct sumac_key_loops *sumac_key_loops(enum sumac_isa isa,
                                              const struct sumac_question *question) {
  static const struct sumac_key_loops *const all[SUMAC_ISAS][2] = {
      [SUMAC_ISA_PORTABLE] = {&loops_portable_32, &loops_portable_64},
#if defined(__x86_64__)
      [SUMAC_ISA_AVX2] = {&loops_avx2_32, &loops_avx2_64},
      [SUMAC_ISA_AVX512] = {&loops_avx512_32, &loops_avx512_64},
#elif defined(__aarch64__)
      [SUMAC_ISA_NEON] = {&loops_neon_32, &loops_neon_64},
#endif
  };
  return all[isa][question->size == 8];
}
