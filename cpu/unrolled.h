/* Unrolls a loop of a few steps, whose number is known when it is compiled. */
#pragma once

/* With a count, Clang unrolls too late to keep an array of vectors in registers. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
