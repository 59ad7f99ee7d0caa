/* Exact sums on the CPU: the choice of ISA, and the scalar kernel. */
#include "cpu/exact/exact.h"

#include "cpu/exact/terms.h"

#include <sumac/detail/descriptor.h>
#include <sumac/detail/long_sum.h>

static inline double element(const void *input, sumac_type type, int64_t i) {
  return type == SUMAC_F32 ? (double)((const float *)input)[i] : ((const double *)input)[i];
}

__attribute__((always_inline)) static inline void
add_digits(const struct sumac_exact_terms *terms, int factors, int64_t begin, int64_t end) {
  /* A limb gains less than 2^32 from a term, so a check after each run of terms is soon enough. */
  const int64_t run = 1 << 24;
  const struct sumac_exact_terms local = *terms;
  const void *const x = local.input[0];
  const void *const y = factors >= 2 ? local.input[1] : x;
  const void *const z = factors == 3 ? local.input[2] : x;
  for (; begin < end; begin += run) {
    const int64_t stop = end - begin < run ? end : begin + run;
    uint64_t strain = 0;
    for (int64_t i = begin; i < stop; i++) {
      const double first = element(x, local.type, i);
      const double a = local.absolute ? __builtin_fabs(first) : first;
      const double b = element(y, local.type, i);
      const double c = element(z, local.type, i);
      if (factors == 1)
        strain |= sumac_long_sum_add(local.words, sumac_digits_of(a));
      else if (factors == 2)
        strain |= sumac_long_sum_add(local.words, sumac_digits_of_product(a, b));
      else
        strain |= sumac_long_sum_add(local.words, sumac_digits_of_triple(a, b, c));
    }
    sumac_long_sum_relieve(local.words, strain);
  }
}

__attribute__((flatten)) void sumac_cpu_exact_by_digits(const struct sumac_exact_terms *terms,
                                                        int64_t begin, int64_t end) {
  if (terms->factors == 1)
    add_digits(terms, 1, begin, end);
  else if (terms->factors == 2)
    add_digits(terms, 2, begin, end);
  else
    add_digits(terms, 3, begin, end);
}

const struct sumac_exact_kernels *sumac_exact_kernels_of(int isa) {
  switch (isa) {
#if defined(__x86_64__)
  case SUMAC_ISA_AVX2:
    return &sumac_cpu_exact_avx2;
  case SUMAC_ISA_AVX512:
    return &sumac_cpu_exact_avx512;
#elif defined(__aarch64__)
  case SUMAC_ISA_NEON:
    return &sumac_cpu_exact_neon;
#endif
  default:
    return &sumac_cpu_exact_portable;
  }
}

void sumac_cpu_exact_add(int isa, sumac_exact *sum, sumac_type type, int factors, int absolute,
                         const void *const input[3], int64_t n) {
  const int64_t worth_vectors = 16;
  const struct sumac_exact_terms terms = {sum->words, input, type, factors, absolute};
  sumac_exact_kernel *const kernel =
      n < worth_vectors ? sumac_cpu_exact_by_digits : sumac_exact_kernels_of(isa)->add;
  kernel(&terms, 0, n);
}
