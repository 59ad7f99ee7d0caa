/* The element types, as the preprocessor needs to know them. BITS is that of one real part. */
#ifndef SUMAC_DETAIL_OPS_ELEMENTS_H
#define SUMAC_DETAIL_OPS_ELEMENTS_H

#include <sumac/detail/numbers.h>

#define SUMAC_FLOAT 1
#define SUMAC_SIGNED 2
#define SUMAC_UNSIGNED 4
#define SUMAC_COMPLEX 8
#define SUMAC_INTEGER (SUMAC_SIGNED | SUMAC_UNSIGNED)

typedef sumac_f16 sumac_element_f16_type;
#define SUMAC_NUMBER_f16 SUMAC_F16
#define SUMAC_KIND_f16 SUMAC_FLOAT
#define SUMAC_BITS_f16 16

typedef sumac_bf16 sumac_element_bf16_type;
#define SUMAC_NUMBER_bf16 SUMAC_BF16
#define SUMAC_KIND_bf16 SUMAC_FLOAT
#define SUMAC_BITS_bf16 16

typedef float sumac_element_f32_type;
#define SUMAC_NUMBER_f32 SUMAC_F32
#define SUMAC_KIND_f32 SUMAC_FLOAT
#define SUMAC_BITS_f32 32

typedef double sumac_element_f64_type;
#define SUMAC_NUMBER_f64 SUMAC_F64
#define SUMAC_KIND_f64 SUMAC_FLOAT
#define SUMAC_BITS_f64 64

typedef int8_t sumac_element_i8_type;
#define SUMAC_NUMBER_i8 SUMAC_I8
#define SUMAC_KIND_i8 SUMAC_SIGNED
#define SUMAC_BITS_i8 8

typedef int16_t sumac_element_i16_type;
#define SUMAC_NUMBER_i16 SUMAC_I16
#define SUMAC_KIND_i16 SUMAC_SIGNED
#define SUMAC_BITS_i16 16

typedef int32_t sumac_element_i32_type;
#define SUMAC_NUMBER_i32 SUMAC_I32
#define SUMAC_KIND_i32 SUMAC_SIGNED
#define SUMAC_BITS_i32 32

typedef int64_t sumac_element_i64_type;
#define SUMAC_NUMBER_i64 SUMAC_I64
#define SUMAC_KIND_i64 SUMAC_SIGNED
#define SUMAC_BITS_i64 64

typedef uint8_t sumac_element_u8_type;
#define SUMAC_NUMBER_u8 SUMAC_U8
#define SUMAC_KIND_u8 SUMAC_UNSIGNED
#define SUMAC_BITS_u8 8

typedef uint16_t sumac_element_u16_type;
#define SUMAC_NUMBER_u16 SUMAC_U16
#define SUMAC_KIND_u16 SUMAC_UNSIGNED
#define SUMAC_BITS_u16 16

typedef uint32_t sumac_element_u32_type;
#define SUMAC_NUMBER_u32 SUMAC_U32
#define SUMAC_KIND_u32 SUMAC_UNSIGNED
#define SUMAC_BITS_u32 32

typedef uint64_t sumac_element_u64_type;
#define SUMAC_NUMBER_u64 SUMAC_U64
#define SUMAC_KIND_u64 SUMAC_UNSIGNED
#define SUMAC_BITS_u64 64

typedef sumac_complex_f32 sumac_element_cf32_type;
#define SUMAC_NUMBER_cf32 SUMAC_CF32
#define SUMAC_KIND_cf32 SUMAC_COMPLEX
#define SUMAC_BITS_cf32 32

typedef sumac_complex_f64 sumac_element_cf64_type;
#define SUMAC_NUMBER_cf64 SUMAC_CF64
#define SUMAC_KIND_cf64 SUMAC_COMPLEX
#define SUMAC_BITS_cf64 64

#endif
