/* What cpu/exact/exact.c shares with the exact kernels of each ISA. */
#pragma once

#include <sumac/types.h>

/* The arguments of sumac_cpu_exact_add(). */
struct sumac_exact_terms {
  int64_t *words;
  const void *const *input;
  sumac_type type;
  int factors;
  int absolute;
};

/* Each of these adds the terms in [begin, end), and needs the default floating-point mode. The
 * first takes any terms, one at a time; the others hand it what their vectors cannot take. */
typedef void sumac_exact_kernel(const struct sumac_exact_terms *terms, int64_t begin, int64_t end);
sumac_exact_kernel sumac_cpu_exact_by_digits;
sumac_exact_kernel sumac_cpu_exact_portable;
sumac_exact_kernel sumac_cpu_exact_avx2;
sumac_exact_kernel sumac_cpu_exact_avx512;
sumac_exact_kernel sumac_cpu_exact_neon;
