/* What every kernel template needs from the preprocessor. */
#ifndef SUMAC_DETAIL_NAMES_H
#define SUMAC_DETAIL_NAMES_H

#ifdef __FAST_MATH__
#error "Sumac's kernels need IEEE arithmetic: compile this file without -ffast-math or -Ofast"
#endif

#define SUMAC_PASTE_(prefix, suffix) prefix##_##suffix
#define SUMAC_PASTE(prefix, suffix) SUMAC_PASTE_(prefix, suffix)
#define SUMAC_JOIN_(prefix, suffix) prefix##suffix
#define SUMAC_JOIN(prefix, suffix) SUMAC_JOIN_(prefix, suffix)
#define SUMAC_STRING_(...) #__VA_ARGS__
#define SUMAC_STRING(...) SUMAC_STRING_(__VA_ARGS__)

#define SUMAC_INLINE static inline __attribute__((always_inline, unused))

/* For passing a struct by value, if it lies behind a pointer or its address is ever taken. Without
 * a copy in between, Clang 19 reads it byte by byte on NVPTX. On AMDGCN it takes the address for
 * one on the thread's stack, and reads garbage. */
#define SUMAC_VALUE(lvalue) ((void)0, (lvalue))

#if defined(__NVPTX__) || defined(__AMDGCN__)
#define SUMAC_ON_GPU 1
/* A GPU keeps an array in registers only if every index into it is a constant. */
#define SUMAC_UNROLL _Pragma("unroll")
#else
#define SUMAC_ON_GPU 0
#define SUMAC_UNROLL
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
