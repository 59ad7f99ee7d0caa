/* Number formats that C lacks, or that a GPU cannot do through C's own operators. */
#ifndef SUMAC_DETAIL_NUMBERS_H
#define SUMAC_DETAIL_NUMBERS_H

#include <stdbool.h>
#include <sumac/detail/ieee.h>
#include <sumac/types.h>

/* The layout of _Complex, whose product would call a routine that devices do not have. */
typedef struct sumac_complex_f32 {
  float re, im;
} sumac_complex_f32;
typedef struct sumac_complex_f64 {
  double re, im;
} sumac_complex_f64;

SUMAC_IEEE_BEGIN

SUMAC_INLINE uint32_t sumac_bits_of_float(float value) {
  uint32_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

SUMAC_INLINE float sumac_float_of_bits(uint32_t bits) {
  float value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

SUMAC_INLINE float sumac_float_of_bf16(sumac_bf16 x) {
  return sumac_float_of_bits((uint32_t)x.bits << 16);
}

SUMAC_INLINE sumac_bf16 sumac_bf16_of_float(float value) {
  uint32_t bits = sumac_bits_of_float(value);
  if (sumac_isnanf(value))
    return (sumac_bf16){(uint16_t)(bits >> 16 | 0x40)};
  return (sumac_bf16){(uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
}

#if SUMAC_ON_GPU
SUMAC_INLINE float sumac_float_of_f16(sumac_f16 x) {
  return (float)__builtin_bit_cast(_Float16, x.bits);
}

SUMAC_INLINE sumac_f16 sumac_f16_of_float(float value) {
  return (sumac_f16){__builtin_bit_cast(uint16_t, (_Float16)value)};
}
#else
/* Without branches, so that it vectorises, and without float subnormals, which are slow. */
SUMAC_INLINE float sumac_float_of_f16(sumac_f16 x) {
  uint32_t magnitude = x.bits & 0x7fffU;
  uint32_t rebias = magnitude >= 0x7c00 ? 224U << 23 : 112U << 23;
  uint32_t subnormal = sumac_bits_of_float((float)(int32_t)magnitude * 0x1p-24F);
  uint32_t is_subnormal = 0U - (magnitude < 0x400);
  uint32_t wide = (subnormal & is_subnormal) | (((magnitude << 13) + rebias) & ~is_subnormal);
  return sumac_float_of_bits(wide | (x.bits & 0x8000U) << 16);
}

SUMAC_INLINE sumac_f16 sumac_f16_of_float(float value) {
  uint32_t sign = sumac_bits_of_float(value) >> 16 & 0x8000;
  uint32_t magnitude = sumac_bits_of_float(value) & 0x7fffffff;
  if (magnitude >= 143U << 23)
    return (sumac_f16){(uint16_t)(sign | (sumac_isnanf(value) ? 0x7e00 : 0x7c00))};
  /* One ulp of 0.5 is the smallest f16, so adding 0.5 rounds a subnormal into the low bits. */
  if (magnitude < 113U << 23)
    return (sumac_f16){
        (uint16_t)(sign | (sumac_bits_of_float(__builtin_fabsf(value) + 0.5F) & 0x7ff))};
  return (sumac_f16){
      (uint16_t)(sign | (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13)};
}
#endif

SUMAC_INLINE bool sumac_has_nan(sumac_type type) {
  return (type >= SUMAC_F16 && type <= SUMAC_F64) || type == SUMAC_CF32 || type == SUMAC_CF64;
}

SUMAC_INLINE bool sumac_float_is_nan(const void *element) {
  float value;
  __builtin_memcpy(&value, element, sizeof value);
  return sumac_isnanf(value);
}

SUMAC_INLINE bool sumac_double_is_nan(const void *element) {
  double value;
  __builtin_memcpy(&value, element, sizeof value);
  return sumac_isnan(value);
}

SUMAC_INLINE bool sumac_is_nan(const void *element, sumac_type type) {
  const char *bytes = (const char *)element;
  switch (type) {
  case SUMAC_F16:
    return (((const sumac_f16 *)element)->bits & 0x7fff) > 0x7c00;
  case SUMAC_BF16:
    return (((const sumac_bf16 *)element)->bits & 0x7fff) > 0x7f80;
  case SUMAC_F32:
    return sumac_float_is_nan(bytes);
  case SUMAC_F64:
    return sumac_double_is_nan(bytes);
  case SUMAC_CF32:
    return sumac_float_is_nan(bytes) || sumac_float_is_nan(bytes + sizeof(float));
  case SUMAC_CF64:
    return sumac_double_is_nan(bytes) || sumac_double_is_nan(bytes + sizeof(double));
  default:
    return false;
  }
}

SUMAC_IEEE_END

#endif
