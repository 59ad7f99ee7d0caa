/* The selection kernels of each ISA. A mask becomes bits, and each byte of those looks up the
 * shuffle that moves its elements to the front. */
#include "cpu/select/kernels.h"

#include "src/core/convert.h"

#include <string.h>

SUMAC_INLINE uint64_t top_bits_portable(const uint8_t *bytes) {
  uint64_t bits = 0;
  for (int group = 0; group < 8; group++) {
    uint64_t eight;
    memcpy(&eight, bytes + 8 * group, sizeof eight);
    bits |= (eight & 0x8040201008040201) * 0x0101010101010101 >> 56 << 8 * group;
  }
  return bits;
}

#define SELECT_ISA portable
#define SELECT_TARGET
#define SELECT_SHUFFLES 0
#include "cpu/select/loops.h"

#if defined(__x86_64__) || defined(__aarch64__)
/* With fewer than one element in this many selected, visiting only those is faster. */
enum { SPARSE = 10 };
enum { AHEAD_BYTES = 2048 };

/* The places of a byte's set bits, lowest first, a byte each. */
#define PLACE(m, bit)                                                                              \
  ((uint64_t)((m) >> (bit) & 1) * (bit) << 8 * __builtin_popcount((m) & ((1 << (bit)) - 1)))
#define ORDER(m)                                                                                   \
  (PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7))
#define ORDERS_4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define ORDERS_16(m) ORDERS_4(m), ORDERS_4((m) + 4), ORDERS_4((m) + 8), ORDERS_4((m) + 12)
#define ORDERS_64(m) ORDERS_16(m), ORDERS_16((m) + 16), ORDERS_16((m) + 32), ORDERS_16((m) + 48)
static const uint64_t orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};
#endif

#if defined(__x86_64__)
#include <immintrin.h>

#define SELECT_ISA simd
#define SELECT_TARGET __attribute__((target(SUMAC_AVX2_FEATURES)))
#define SELECT_SHUFFLES 1

SELECT_TARGET SUMAC_INLINE __m256i load(const void *from) { return _mm256_loadu_si256(from); }
SELECT_TARGET SUMAC_INLINE void store(void *to, __m256i value) { _mm256_storeu_si256(to, value); }

SELECT_TARGET SUMAC_INLINE uint64_t top_bits_simd(const uint8_t *bytes) {
  return (uint32_t)_mm256_movemask_epi8(load(bytes)) |
         (uint64_t)(uint32_t)_mm256_movemask_epi8(load(bytes + 32)) << 32;
}

/* Four of eight 8-byte elements, whose halves' numbers are the low 8 bytes of `halves`. */
SELECT_TARGET SUMAC_INLINE __m256i pick_four(__m256i low, __m256i high, __m128i halves) {
  const __m256i index = _mm256_cvtepu8_epi32(halves);
  return _mm256_blendv_epi8(_mm256_permutevar8x32_epi32(low, index),
                            _mm256_permutevar8x32_epi32(high, index),
                            _mm256_cmpgt_epi32(index, _mm256_set1_epi32(7)));
}

SELECT_TARGET SUMAC_INLINE void shuffle_simd(char *to, const char *from, int64_t size,
                                             uint64_t order) {
  const __m128i places = _mm_cvtsi64_si128((int64_t)order);
  const __m128i doubled = _mm_add_epi8(places, places);
  const __m128i halves = _mm_unpacklo_epi8(doubled, _mm_add_epi8(doubled, _mm_set1_epi8(1)));
  if (size == 1) {
    _mm_storeu_si64(to, _mm_shuffle_epi8(_mm_loadu_si64(from), places));
  } else if (size == 2) {
    _mm_storeu_si128((void *)to, _mm_shuffle_epi8(_mm_loadu_si128((const void *)from), halves));
  } else if (size == 4) {
    store(to, _mm256_permutevar8x32_epi32(load(from), _mm256_cvtepu8_epi32(places)));
  } else {
    const __m256i low = load(from);
    const __m256i high = load(from + 32);
    store(to, pick_four(low, high, halves));
    store(to + 32, pick_four(low, high, _mm_srli_si128(halves, 8)));
  }
}

SELECT_TARGET SUMAC_INLINE void count_up_simd(char *to, int64_t first, int64_t size,
                                              uint64_t order) {
  const __m128i places = _mm_cvtsi64_si128((int64_t)order);
  if (size == 4) {
    store(to, _mm256_add_epi32(_mm256_cvtepu8_epi32(places), _mm256_set1_epi32((int)first)));
  } else {
    const __m256i base = _mm256_set1_epi64x(first);
    store(to, _mm256_add_epi64(_mm256_cvtepu8_epi64(places), base));
    store(to + 32, _mm256_add_epi64(_mm256_cvtepu8_epi64(_mm_srli_si128(places, 4)), base));
  }
}

#include "cpu/select/loops.h"
#elif defined(__aarch64__)
#include <arm_neon.h>

#define SELECT_ISA simd
#define SELECT_TARGET
#define SELECT_SHUFFLES 1

SUMAC_INLINE uint64_t top_bits_simd(const uint8_t *bytes) {
  const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  const uint8x16_t low = vpaddq_u8(vld1q_u8(bytes) & weights, vld1q_u8(bytes + 16) & weights);
  const uint8x16_t high = vpaddq_u8(vld1q_u8(bytes + 32) & weights, vld1q_u8(bytes + 48) & weights);
  const uint8x16_t all = vpaddq_u8(low, high);
  return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(all, all)), 0);
}

SUMAC_INLINE void shuffle_simd(char *to, const char *from, int64_t size, uint64_t order) {
  const uint8_t *bytes = (const uint8_t *)from;
  if (size == 1) {
    vst1_u8((uint8_t *)to, vtbl1_u8(vld1_u8(bytes), vcreate_u8(order)));
    return;
  }
  const uint8_t width = (uint8_t)size;
  const uint8x16_t starts = vreinterpretq_u8_u64(vdupq_n_u64(order)) * width;
  const uint8x16_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  for (uint8_t at = 0; at < 8 * width; at += 16) {
    const uint8x16_t index = vqtbl1q_u8(starts, (lanes + at) / width) + lanes % width;
    vst1q_u8((uint8_t *)to + at, size == 2   ? vqtbl1q_u8(vld1q_u8(bytes), index)
                                 : size == 4 ? vqtbl2q_u8(vld1q_u8_x2(bytes), index)
                                             : vqtbl4q_u8(vld1q_u8_x4(bytes), index));
  }
}

SUMAC_INLINE void count_up_simd(char *to, int64_t first, int64_t size, uint64_t order) {
  const uint16x8_t places = vmovl_u8(vcreate_u8(order));
  const uint32x4_t fours[2] = {vmovl_u16(vget_low_u16(places)), vmovl_high_u16(places)};
  const uint64x2_t base = vdupq_n_u64((uint64_t)first);
  for (int i = 0; i < 2; i++) {
    if (size == 4) {
      vst1q_u32((uint32_t *)to + 4 * i, fours[i] + (uint32_t)first);
    } else {
      vst1q_u64((uint64_t *)to + 4 * i, vaddw_u32(base, vget_low_u32(fours[i])));
      vst1q_u64((uint64_t *)to + 4 * i + 2, vaddw_high_u32(base, fours[i]));
    }
  }
}

#include "cpu/select/loops.h"
#else
#define kernels_simd kernels_portable
#endif

/* AVX-512 takes the kernels of AVX2. */
const struct sumac_select_kernels *sumac_cpu_select_kernels(enum sumac_isa isa) {
  return isa == SUMAC_ISA_PORTABLE ? &kernels_portable : &kernels_simd;
}
