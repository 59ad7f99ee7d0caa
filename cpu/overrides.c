#include "cpu/overrides.h"

static sumac_override_table *const tables[SUMAC_ISAS] = {
    [SUMAC_ISA_PORTABLE] = NULL,
#if defined(__x86_64__)
    [SUMAC_ISA_AVX2] = &sumac_cpu_overrides_avx2,
    [SUMAC_ISA_AVX512] = &sumac_cpu_overrides_avx512,
#elif defined(__aarch64__)
    [SUMAC_ISA_NEON] = &sumac_cpu_overrides_neon,
#endif
};

struct sumac_cpu_override sumac_cpu_override(enum sumac_isa isa, int builtin, sumac_type type) {
  if (!tables[isa] || builtin == 0)
    return (struct sumac_cpu_override){0};
  return (*tables[isa])[type][builtin];
}
