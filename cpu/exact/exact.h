/* Exact sums of adjacent elements on one CPU core. */
#pragma once

#include <sumac/exact.h>

/* Adds input[0][i] * ... * input[factors - 1][i] to the sum for i < n, with |input[0][i]| if
 * `absolute`. There are 1 to 3 factors of `type`, SUMAC_F32 or SUMAC_F64, and `isa` is an enum
 * sumac_isa that this CPU has. The floating-point mode is the default. */
void sumac_cpu_exact_add(int isa, sumac_exact *sum, sumac_type type, int factors, int absolute,
                         const void *const input[3], int64_t n);
