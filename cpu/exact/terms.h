/* What cpu/exact/exact.c shares with the exact kernels of each ISA. */
#pragma once

#include <sumac/detail/descriptor.h>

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

/* An exact operator's own arguments, which tell its kernels what to add. */
struct sumac_exact_recipe {
  uint8_t isa, type, inputs, factors, absolute, rounds_to_float;
};

struct sumac_exact_kernels {
  sumac_exact_kernel *add;
  /* As fold_columns or, without `rows`, as fold, into sumac_estimates. Products of more than 53
   * bits take an FMA. */
  void (*estimate)(const struct sumac_run *run, const struct sumac_rows *rows, void *sums);
  bool has_fma;
};

extern const struct sumac_exact_kernels sumac_cpu_exact_portable, sumac_cpu_exact_avx2,
    sumac_cpu_exact_avx512, sumac_cpu_exact_neon;
const struct sumac_exact_kernels *sumac_exact_kernels_of(int isa);
