/* Statuses, element types and result structs. Part of <sumac/sumac.h>. */
#ifndef SUMAC_TYPES_H
#define SUMAC_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define SUMAC_VERSION_MAJOR 2
#define SUMAC_VERSION_MINOR 0
#define SUMAC_VERSION_PATCH 0

#ifdef __cplusplus
#include <complex>
#include <type_traits>
typedef std::complex<float> sumac_cf32;
typedef std::complex<double> sumac_cf64;
#define SUMAC_API extern "C" __attribute__((visibility("default")))
#else
typedef float _Complex sumac_cf32;
typedef double _Complex sumac_cf64;
#define SUMAC_API __attribute__((visibility("default")))
#endif

/* An IEEE binary16 and a bfloat16. They are structs so that neither passes for a uint16_t. */
typedef struct sumac_f16 {
  uint16_t bits;
} sumac_f16;
typedef struct sumac_bf16 {
  uint16_t bits;
} sumac_bf16;

typedef enum sumac_status {
  SUMAC_OK = 0,
  /* A null pointer, a bad count, shape or axis, or operands that overlap. */
  SUMAC_ERROR_ARGUMENT = 1,
  /* The operator lacks this type, shape or option, or has no kernels for this device. */
  SUMAC_ERROR_UNSUPPORTED = 2,
  /* An operand is only partly mapped, or operands are on different devices. */
  SUMAC_ERROR_PLACEMENT = 3,
  /* The device or ISA that was asked for is not there. */
  SUMAC_ERROR_UNAVAILABLE = 4,
  /* A SUMAC_ variable has an unknown value. */
  SUMAC_ERROR_ENVIRONMENT = 5,
  /* Out of host or device memory. */
  SUMAC_ERROR_MEMORY = 6,
  /* The data is at fault: bad offsets, more results than the output holds, damaged bytes. */
  SUMAC_ERROR_DATA = 7,
  /* An operator was compiled, or bytes were saved, by a release that this one cannot read. */
  SUMAC_ERROR_VERSION = 8,
  /* A failure in mid-run. This is the one status after which outputs are unspecified. */
  SUMAC_ERROR_FAULT = 9,
  /* Another MPI rank failed. */
  SUMAC_ERROR_REMOTE = 10
} sumac_status;

/* The enumerator's name, such as "SUMAC_ERROR_MEMORY". */
SUMAC_API const char *sumac_status_name(sumac_status status);

/* Why this thread's latest failed call failed; "" if none has. Valid until the next failure. */
SUMAC_API const char *sumac_last_error(void);

/* The version of the loaded library, such as "2.0.0". */
SUMAC_API const char *sumac_version(void);

/* One of the numbers below, SUMAC_STRUCT(T), or the type of one of the result structs. */
typedef int32_t sumac_type;
enum {
  SUMAC_NO_TYPE = 0,
  SUMAC_F16 = 1,
  SUMAC_BF16 = 2,
  SUMAC_F32 = 3,
  SUMAC_F64 = 4,
  SUMAC_I8 = 5,
  SUMAC_I16 = 6,
  SUMAC_I32 = 7,
  SUMAC_I64 = 8,
  SUMAC_U8 = 9, /* also bool */
  SUMAC_U16 = 10,
  SUMAC_U32 = 11,
  SUMAC_U64 = 12,
  SUMAC_CF32 = 13,
  SUMAC_CF64 = 14,
  SUMAC_INDICES = 15, /* the points of sumac_indices(), which occupy no memory */
  SUMAC_STRUCT_BASE = 0x10000
};

/* The type of any other element, known to Sumac by its size alone. */
#define SUMAC_STRUCT(T) ((sumac_type)(SUMAC_STRUCT_BASE + sizeof(T)))

/* Bytes in one element; 0 for SUMAC_INDICES and for a number that is no type. */
SUMAC_API size_t sumac_type_size(sumac_type type);

/* "f32", "cf64", "sumac_range_f32" and so on; "struct" for any SUMAC_STRUCT. */
SUMAC_API const char *sumac_type_name(sumac_type type);

/* The results that are not one number, for an element type T:
 *   sumac_range_T       of SUMAC_MINMAX
 *   sumac_location_T    of SUMAC_ARGMIN, SUMAC_ARGMAX and SUMAC_ARGABSMAX
 *   sumac_statistics_T  of SUMAC_STATISTICS
 *   sumac_covariance_T  of SUMAC_COVARIANCE, where T is f32 or f64
 * SUMAC_TYPE_OF() and sumac_result_type() give each a type of its own, so a call refuses any
 * other struct in its place. */
#define SUMAC_RESULT_STRUCTS_(suffix, element, real)                                               \
  typedef struct sumac_range_##suffix {                                                            \
    element min, max;                                                                              \
  } sumac_range_##suffix;                                                                          \
  typedef struct sumac_location_##suffix {                                                         \
    int64_t index;                                                                                 \
    element value;                                                                                 \
  } sumac_location_##suffix;                                                                       \
  typedef struct sumac_statistics_##suffix {                                                       \
    int64_t count;                                                                                 \
    real mean, variance;                                                                           \
    element min, max;                                                                              \
  } sumac_statistics_##suffix;
SUMAC_RESULT_STRUCTS_(f16, sumac_f16, float)
SUMAC_RESULT_STRUCTS_(bf16, sumac_bf16, float)
SUMAC_RESULT_STRUCTS_(f32, float, float)
SUMAC_RESULT_STRUCTS_(f64, double, double)
SUMAC_RESULT_STRUCTS_(i8, int8_t, double)
SUMAC_RESULT_STRUCTS_(i16, int16_t, double)
SUMAC_RESULT_STRUCTS_(i32, int32_t, double)
SUMAC_RESULT_STRUCTS_(i64, int64_t, double)
SUMAC_RESULT_STRUCTS_(u8, uint8_t, double)
SUMAC_RESULT_STRUCTS_(u16, uint16_t, double)
SUMAC_RESULT_STRUCTS_(u32, uint32_t, double)
SUMAC_RESULT_STRUCTS_(u64, uint64_t, double)
#undef SUMAC_RESULT_STRUCTS_
typedef struct sumac_covariance_f32 {
  float covariance, correlation;
} sumac_covariance_f32;
typedef struct sumac_covariance_f64 {
  double covariance, correlation;
} sumac_covariance_f64;

/* The type of a result struct is its SUMAC_STRUCT with these bits added. The kinds are 1 for a
 * range, 2 for a location, 3 for statistics and 4 for a covariance. */
#define SUMAC_RESULT_TAG_(kind, element) ((kind) << 28 | (element) << 24)

/* The compiler's own 16-bit floats, where it has them. */
#if defined(__FLT16_MAX__) && !defined(__CUDACC__) &&                                              \
    (!defined(__cplusplus) || defined(__clang__) || defined(__x86_64__) || __GNUC__ >= 13)
__extension__ typedef _Float16 sumac_native_f16_;
#else
typedef struct {
  char absent;
} sumac_native_f16_;
#endif
#if !defined(__CUDACC__) && (defined(__BFLT16_MAX__) || defined(__aarch64__) ||                    \
                             (defined(__clang__) && __clang_major__ >= 17))
__extension__ typedef __bf16 sumac_native_bf16_;
#else
typedef struct {
  char absent;
} sumac_native_bf16_;
#endif

/* clang-format off */
#define SUMAC_RESULT_TYPES_(ROW, suffix, element)                                                  \
  ROW(sumac_range_##suffix, SUMAC_RESULT_TAG_(1, element) | SUMAC_STRUCT(sumac_range_##suffix))    \
  ROW(sumac_location_##suffix,                                                                     \
      SUMAC_RESULT_TAG_(2, element) | SUMAC_STRUCT(sumac_location_##suffix))                       \
  ROW(sumac_statistics_##suffix,                                                                   \
      SUMAC_RESULT_TAG_(3, element) | SUMAC_STRUCT(sumac_statistics_##suffix))

#define SUMAC_TYPES_(ROW, boolean)                                                                 \
  ROW(sumac_f16, SUMAC_F16)                                                                        \
  ROW(sumac_native_f16_, SUMAC_F16)                                                                \
  ROW(sumac_bf16, SUMAC_BF16)                                                                      \
  ROW(sumac_native_bf16_, SUMAC_BF16)                                                              \
  ROW(float, SUMAC_F32)                                                                            \
  ROW(double, SUMAC_F64)                                                                           \
  ROW(signed char, SUMAC_I8)                                                                       \
  ROW(short, SUMAC_I16)                                                                            \
  ROW(int, SUMAC_I32)                                                                              \
  ROW(long, SUMAC_I64)                                                                             \
  ROW(long long, SUMAC_I64)                                                                        \
  ROW(boolean, SUMAC_U8)                                                                           \
  ROW(char, (char)-1 < 0 ? SUMAC_I8 : SUMAC_U8)                                                    \
  ROW(unsigned char, SUMAC_U8)                                                                     \
  ROW(unsigned short, SUMAC_U16)                                                                   \
  ROW(unsigned, SUMAC_U32)                                                                         \
  ROW(unsigned long, SUMAC_U64)                                                                    \
  ROW(unsigned long long, SUMAC_U64)                                                               \
  ROW(sumac_cf32, SUMAC_CF32)                                                                      \
  ROW(sumac_cf64, SUMAC_CF64)                                                                      \
  ROW(sumac_covariance_f32, SUMAC_RESULT_TAG_(4, SUMAC_F32) | SUMAC_STRUCT(sumac_covariance_f32))  \
  ROW(sumac_covariance_f64, SUMAC_RESULT_TAG_(4, SUMAC_F64) | SUMAC_STRUCT(sumac_covariance_f64))  \
  SUMAC_RESULT_TYPES_(ROW, f16, SUMAC_F16)                                                         \
  SUMAC_RESULT_TYPES_(ROW, bf16, SUMAC_BF16)                                                       \
  SUMAC_RESULT_TYPES_(ROW, f32, SUMAC_F32)                                                         \
  SUMAC_RESULT_TYPES_(ROW, f64, SUMAC_F64)                                                         \
  SUMAC_RESULT_TYPES_(ROW, i8, SUMAC_I8)                                                           \
  SUMAC_RESULT_TYPES_(ROW, i16, SUMAC_I16)                                                         \
  SUMAC_RESULT_TYPES_(ROW, i32, SUMAC_I32)                                                         \
  SUMAC_RESULT_TYPES_(ROW, i64, SUMAC_I64)                                                         \
  SUMAC_RESULT_TYPES_(ROW, u8, SUMAC_U8)                                                           \
  SUMAC_RESULT_TYPES_(ROW, u16, SUMAC_U16)                                                         \
  SUMAC_RESULT_TYPES_(ROW, u32, SUMAC_U32)                                                         \
  SUMAC_RESULT_TYPES_(ROW, u64, SUMAC_U64)

/* SUMAC_TYPE_OF(pointer) is the sumac_type of what `pointer` points to. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types. */
#ifdef __cplusplus
template <class T> struct sumac_type_of_ : std::integral_constant<sumac_type, SUMAC_STRUCT(T)> {};
#define SUMAC_SPECIALISE_(T, type)                                                                 \
  template <> struct sumac_type_of_<T> : std::integral_constant<sumac_type, (type)> {};
SUMAC_TYPES_(SUMAC_SPECIALISE_, bool)
#define SUMAC_TYPE_OF(pointer) (sumac_type_of_<typename std::decay<decltype(*(pointer))>::type>::value)
#else
#define SUMAC_ASSOCIATE_(T, type) T: (type),
#define SUMAC_TYPE_OF(pointer)                                                                     \
  _Generic(*(pointer), SUMAC_TYPES_(SUMAC_ASSOCIATE_, _Bool) default: SUMAC_STRUCT(*(pointer)))
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
