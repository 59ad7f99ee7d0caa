/* IEEE arithmetic in a file that is compiled with -Ofast, -ffast-math or any part of it.
 *
 * Code that computes with floats stands between SUMAC_IEEE_BEGIN and SUMAC_IEEE_END. It uses the
 * names below in place of the compiler's built-ins and of x != x, and puts a float's ?: and unary
 * minus inside SUMAC_IEEE(). A user's own functions keep the file's flags. */
#ifndef SUMAC_DETAIL_IEEE_H
#define SUMAC_DETAIL_IEEE_H

#include <stdbool.h>
#include <stdint.h>
#include <sumac/detail/names.h>

/* GCC's pragma changes the predefined macro, so it is read first. */
#if __FINITE_MATH_ONLY__
#define SUMAC_FINITE_MATH 1
#else
#define SUMAC_FINITE_MATH 0
#endif

#if SUMAC_ON_GPU && !defined(SUMAC_DEVICE_FLOAT_CONTROL)
/* On a GPU, Clang heeds float_control only with one of Sumac's kernel flags. The pragma that stands
 * in for it holds to the end of the file, and cannot bring NaN and infinity back. */
#if SUMAC_FINITE_MATH
#error "device code with -Ofast, -ffast-math or -ffinite-math-only needs Sumac's kernel flags"
#endif
#pragma clang fp reassociate(off) reciprocal(off)
#define SUMAC_IEEE_BEGIN
#define SUMAC_IEEE_END
#elif defined(__clang__)
#define SUMAC_IEEE_BEGIN                                                                           \
  _Pragma("float_control(precise, on, push)") _Pragma("clang fp contract(off)")
#define SUMAC_IEEE_END _Pragma("float_control(pop)")
#elif SUMAC_GCC_FAST_MATH
#define SUMAC_IEEE_BEGIN                                                                           \
  _Pragma("GCC push_options")                                                                      \
      _Pragma("GCC optimize(\"no-fast-math,no-math-errno,no-trapping-math\")")
#define SUMAC_IEEE_END _Pragma("GCC pop_options")
#else
#define SUMAC_IEEE_BEGIN
#define SUMAC_IEEE_END
#endif

/* Clang 19 applies the pragma to ?:, unary minus and built-ins only if they are inside a cast. */
#define SUMAC_IEEE(value) (__extension__(__typeof__(value))(value))
#define sumac_fabs(x) SUMAC_IEEE(__builtin_fabs(x))

SUMAC_IEEE_BEGIN

#if SUMAC_FINITE_MATH
/* Whatever the pragma says, Clang takes every float that is passed or returned for finite. So these
 * work on the bits, with a constant that the optimiser cannot see. */
SUMAC_INLINE uint32_t sumac_hidden(uint32_t bits) {
#ifdef __AMDGCN__
  __asm__("" : "+v"(bits));
#else
  __asm__("" : "+r"(bits));
#endif
  return bits;
}

SUMAC_INLINE float sumac_hidden_float(uint32_t bits) {
  float value;
  bits = sumac_hidden(bits);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

SUMAC_INLINE uint64_t sumac_infinity_bits(void) { return (uint64_t)sumac_hidden(0x7ff00000) << 32; }

SUMAC_INLINE uint64_t sumac_magnitude_bits(double x) {
  uint64_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits & INT64_MAX;
}

SUMAC_INLINE bool sumac_isnanf(float x) {
  uint32_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return (bits & INT32_MAX) > sumac_hidden(0x7f800000);
}
SUMAC_INLINE bool sumac_isnan(double x) { return sumac_magnitude_bits(x) > sumac_infinity_bits(); }
SUMAC_INLINE bool sumac_isinf(double x) { return sumac_magnitude_bits(x) == sumac_infinity_bits(); }
SUMAC_INLINE bool sumac_isfinite(double x) {
  return sumac_magnitude_bits(x) < sumac_infinity_bits();
}
SUMAC_INLINE float sumac_infinity(void) { return sumac_hidden_float(0x7f800000); }
SUMAC_INLINE float sumac_nan(void) { return sumac_hidden_float(0x7fc00000); }
#else
/* As functions, these would cost branches on a GPU. */
#define sumac_isnanf(x) __builtin_isnan(x)
#define sumac_isnan(x) __builtin_isnan(x)
#define sumac_isinf(x) __builtin_isinf(x)
#define sumac_isfinite(x) __builtin_isfinite(x)
SUMAC_INLINE float sumac_infinity(void) { return __builtin_inff(); }
SUMAC_INLINE float sumac_nan(void) { return __builtin_nanf(""); }

#if defined(__clang__) && defined(__OPTIMIZE__) && !SUMAC_ON_GPU
/* No macro tells when Clang gives up only one of NaN and infinity, but the optimiser shows it. */
__attribute__((error("Sumac needs -fno-honor-nans and -fno-honor-infinities together "
                     "(-ffinite-math-only) or not at all"))) void
sumac_refuse_math_flags(void);

__attribute__((used)) static void sumac_probe_math_flags(double x) {
  const bool is_nan = sumac_isnan(x);
  const bool is_infinite = sumac_isinf(x);
  if (__builtin_constant_p(is_nan) || __builtin_constant_p(is_infinite))
    sumac_refuse_math_flags();
}
#endif
#endif

/* Clang's pragma brings errno back, and with it calls that a GPU cannot make. */
#if __has_builtin(__builtin_elementwise_sqrt)
SUMAC_INLINE double sumac_sqrt(double x) { return SUMAC_IEEE(__builtin_elementwise_sqrt(x)); }
SUMAC_INLINE double sumac_fma(double a, double b, double c) {
  return SUMAC_IEEE(__builtin_elementwise_fma(a, b, c));
}
#else
SUMAC_INLINE double sumac_sqrt(double x) { return __builtin_sqrt(x); }
SUMAC_INLINE double sumac_fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
#endif

/* Fused where the processor can, for arithmetic that is right either way. */
SUMAC_INLINE double sumac_multiply_add(double a, double b, double c) {
#ifdef __clang__
#pragma clang fp contract(on)
#endif
  return a * b + c;
}

SUMAC_INLINE float sumac_multiply_add_floats(float a, float b, float c) {
#ifdef __clang__
#pragma clang fp contract(on)
#endif
  return a * b + c;
}

SUMAC_IEEE_END

#endif
