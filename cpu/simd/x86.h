/* The part of the vector layer that AVX2 and AVX-512 spell alike. The includer defines X86(name),
 * an intrinsic of its width, the type `native_integers` and load_half(). */

DEFINE_ORDER(i8, native_integers, X86(min_epi8), X86(max_epi8))
DEFINE_ORDER(u8, native_integers, X86(min_epu8), X86(max_epu8))
DEFINE_ORDER(i16, native_integers, X86(min_epi16), X86(max_epi16))
DEFINE_ORDER(u16, native_integers, X86(min_epu16), X86(max_epu16))
DEFINE_ORDER(i32, native_integers, X86(min_epi32), X86(max_epi32))
DEFINE_ORDER(u32, native_integers, X86(min_epu32), X86(max_epu32))
DEFINE_ORDER(f32, vector_f32, X86(min_ps), X86(max_ps))
DEFINE_ORDER(f64, vector_f64, X86(min_pd), X86(max_pd))

VECTOR_INLINE vector_f32 fused_f32(vector_f32 a, vector_f32 b, vector_f32 c) {
  return X86(fmadd_ps)(a, b, c);
}

VECTOR_INLINE vector_f64 fused_f64(vector_f64 a, vector_f64 b, vector_f64 c) {
  return X86(fmadd_pd)(a, b, c);
}

VECTOR_INLINE vector_f64 square_roots(vector_f64 v) { return X86(sqrt_pd)(v); }

VECTOR_INLINE vector_f64 doubles_at_f32(const float *x) {
  return X86(cvtps_pd)((native_half_floats)load_half(x));
}

VECTOR_INLINE vector_f32 floats_at_f16(const sumac_f16 *x) { return X86(cvtph_ps)(load_half(x)); }

VECTOR_INLINE vector_f32 floats_at_bf16(const sumac_bf16 *x) {
  return (vector_f32)((vector_u32)X86(cvtepu16_epi32)(load_half(x)) << 16);
}
