/* The OpenMP runtime that the program itself uses, whichever compiler built the library.
 *
 * Every runtime offers GCC's entry points. But LLVM's gives each a version of its own by default,
 * which would tie the library to it, and a program of GCC's would get two pools of threads. Under
 * GCC's versions, they bind to the first runtime in the program. So the host's code has no pragma
 * that needs a runtime. */
#pragma once

#include <omp.h>

/* Calls body(data) on a team of at most so many threads, the caller among them. */
void GOMP_parallel(void (*body)(void *data), void *data, unsigned threads, unsigned flags);

__asm__(".symver GOMP_parallel, GOMP_parallel@GOMP_4.0\n"
        ".symver omp_in_parallel, omp_in_parallel@OMP_1.0\n"
        ".symver omp_get_max_threads, omp_get_max_threads@OMP_1.0\n"
        ".symver omp_get_num_threads, omp_get_num_threads@OMP_1.0\n"
        ".symver omp_get_thread_num, omp_get_thread_num@OMP_1.0\n"
        ".symver omp_get_default_device, omp_get_default_device@OMP_4.0");
