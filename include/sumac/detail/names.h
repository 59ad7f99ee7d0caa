/* What every kernel template needs from the preprocessor. */
#ifndef SUMAC_DETAIL_NAMES_H
#define SUMAC_DETAIL_NAMES_H

#define SUMAC_PASTE_(prefix, suffix) prefix##_##suffix
#define SUMAC_PASTE(prefix, suffix) SUMAC_PASTE_(prefix, suffix)
#define SUMAC_JOIN_(prefix, suffix) prefix##suffix
#define SUMAC_JOIN(prefix, suffix) SUMAC_JOIN_(prefix, suffix)
#define SUMAC_STRING_(...) #__VA_ARGS__
#define SUMAC_STRING(...) SUMAC_STRING_(__VA_ARGS__)

/* A function or type of the operator in hand, and one of the kernels that are being built around
 * it. The two names differ in a fused expression, which is a further instance of its operator. */
#define SUMAC_OPERATOR(member) SUMAC_PASTE(SUMAC_OP_NAME, member)
#define SUMAC_INSTANCE(member) SUMAC_PASTE(SUMAC_INSTANCE_NAME, member)
#define SUMAC_INPUT SUMAC_OPERATOR(input)
#define SUMAC_POINT SUMAC_OPERATOR(point) /* one element of each input */
#define SUMAC_ACCUMULATOR SUMAC_OPERATOR(accumulator)
#define SUMAC_RESULT SUMAC_OPERATOR(result)

/* The templates are both C and C++, where they may also stand inside a class. */
#ifdef __cplusplus
#include <type_traits>
#define SUMAC_ASSERT static_assert
#define SUMAC_AUTO auto
#define SUMAC_HAS_TYPE(value, ...) std::is_same_v<std::decay_t<decltype(value)>, __VA_ARGS__>
#define SUMAC_CHOOSE(constant, yes, no) ((constant) ? (yes) : (no))
#define SUMAC_TABLE static constexpr __attribute__((unused))
#else
#define SUMAC_ASSERT _Static_assert
#define SUMAC_AUTO __auto_type
#define SUMAC_HAS_TYPE(value, ...) _Generic(value, __VA_ARGS__: 1, default: 0)
#define SUMAC_CHOOSE __builtin_choose_expr
#define SUMAC_TABLE static const __attribute__((unused))
#endif

#if !defined(__clang__) &&                                                                         \
    (__FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||      \
     defined(__NO_SIGNED_ZEROS__) || __GCC_IEC_559 == 0)
#define SUMAC_GCC_FAST_MATH 1
#else
#define SUMAC_GCC_FAST_MATH 0
#endif

/* GCC's floating-point flags belong to a whole function, so an operator that was forced into a
 * user's function would lose those that ieee.h gives it. */
#if SUMAC_GCC_FAST_MATH
#define SUMAC_INLINE static inline __attribute__((unused))
#else
#define SUMAC_INLINE static inline __attribute__((always_inline, unused))
#endif

/* For passing a struct by value, if it lies behind a pointer or its address is ever taken. Without
 * a copy in between, Clang 19 reads it byte by byte on NVPTX. On AMDGCN it takes the address for
 * one on the thread's stack, and reads garbage. */
#define SUMAC_VALUE(lvalue) ((void)0, (lvalue))

#define SUMAC_IS_INTEGER(value) (__builtin_classify_type(value) == __builtin_classify_type(0))
#define SUMAC_IS_REAL(value) (__builtin_classify_type(value) == __builtin_classify_type(0.0))

#if defined(__NVPTX__) || defined(__AMDGCN__)
#define SUMAC_ON_GPU 1
/* A GPU keeps an array in registers only if every index into it is a constant. */
#define SUMAC_UNROLL _Pragma("unroll")
#else
#define SUMAC_ON_GPU 0
#define SUMAC_UNROLL
#endif

/* The same on a CPU too, for a loop over a batch that a vectorised loop will hold. */
#if SUMAC_ON_GPU
#define SUMAC_BATCH_LOOP SUMAC_UNROLL
#else
#define SUMAC_BATCH_LOOP _Pragma("GCC unroll 16")
#endif

/* For loops where unrolling buys only compile time and registers. */
#ifdef __clang__
#define SUMAC_ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define SUMAC_ROLLED _Pragma("GCC unroll 1")
#endif

/* A loop over a fixed number of lanes, which is unrolled once it is vectorised so that they stay in
 * registers, and one over columns in memory. */
#ifdef __clang__
#define SUMAC_LANE_LOOP _Pragma("clang loop unroll_count(4)")
#define SUMAC_COLUMN_LOOP _Pragma("clang loop unroll(disable)")
#else
#define SUMAC_LANE_LOOP _Pragma("GCC unroll 4")
#define SUMAC_COLUMN_LOOP
#endif

#endif
