/* The hand-written kernels for NEON. */
#include <arm_neon.h>

#define VECTOR_ISA SUMAC_ISA_NEON
#define VECTOR_OVERRIDES sumac_cpu_overrides_neon
#define VECTOR_BYTES 16
#define VECTOR_TARGET
#include "cpu/simd/vectors.h"

DEFINE_ORDER(i8, int8x16_t, vminq_s8, vmaxq_s8)
DEFINE_ORDER(u8, uint8x16_t, vminq_u8, vmaxq_u8)
DEFINE_ORDER(i16, int16x8_t, vminq_s16, vmaxq_s16)
DEFINE_ORDER(u16, uint16x8_t, vminq_u16, vmaxq_u16)
DEFINE_ORDER(i32, int32x4_t, vminq_s32, vmaxq_s32)
DEFINE_ORDER(u32, uint32x4_t, vminq_u32, vmaxq_u32)
DEFINE_ORDER_BY_COMPARISON(i64)
DEFINE_ORDER_BY_COMPARISON(u64)
DEFINE_ORDER(f32, float32x4_t, vminq_f32, vmaxq_f32)
DEFINE_ORDER(f64, float64x2_t, vminq_f64, vmaxq_f64)

VECTOR_INLINE bool any_set(vector_u8 mask) { return vmaxvq_u32((uint32x4_t)mask) != 0; }

/* The narrowing shift leaves four bits of each byte. */
VECTOR_INLINE int first_set(vector_u8 mask) {
  return __builtin_ctzll(vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16((uint16x8_t)mask, 4)), 0)) /
         4;
}

VECTOR_INLINE vector_f32 fused_f32(vector_f32 a, vector_f32 b, vector_f32 c) {
  return vfmaq_f32(c, a, b);
}

VECTOR_INLINE vector_f64 fused_f64(vector_f64 a, vector_f64 b, vector_f64 c) {
  return vfmaq_f64(c, a, b);
}

VECTOR_INLINE vector_f64 square_roots(vector_f64 v) { return vsqrtq_f64(v); }

VECTOR_INLINE vector_f64 doubles_at_f32(const float *x) { return vcvt_f64_f32(vld1_f32(x)); }

VECTOR_INLINE vector_f32 floats_at_f16(const sumac_f16 *x) {
  return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(&x->bits)));
}

VECTOR_INLINE vector_f32 floats_at_bf16(const sumac_bf16 *x) {
  return (vector_f32)vshll_n_u16(vld1_u16(&x->bits), 16);
}

#include "cpu/simd/kernels.h"
