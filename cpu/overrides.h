/* Hand-written kernels: a sparse table above the templates' complete one. */
#pragma once

#include <sumac/detail/descriptor.h>

/* NULL where the generic kernel stays. `scan` is as sumac_operator.cpu_scan. */
struct sumac_cpu_override {
  sumac_fold_kernel *fold;
  /* Set where `fold` or `fold_rows` rounds to floats on the way, as no other kernel does. */
  sumac_fold_kernel *fold_in_double;
  sumac_fold_kernel *fold_numbers; /* skips NaNs */
  void (*fold_rows)(const struct sumac_run *run, const struct sumac_rows *rows, void *accumulators);
  void (*fold_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                       const uint8_t *mask, const int64_t *column_index, void *accumulators);
  void (*scan_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                       const uint8_t *mask, bool exclusive, void *accumulators, void *results);
  void (*finish)(const void *accumulators, void *results, int64_t count, const void *arguments);
  /* Where this is set, even a long line is scanned with it, and no prefixes are kept. */
  void (*scan_segments)(const struct sumac_run *run, const uint8_t *mask, const int64_t *bounds,
                        int64_t count, bool exclusive, void *accumulators, void *results);
  void (*finish_after)(const void *before, const void *prefixes, void *results, int64_t count,
                       const void *arguments);
  void (*scan)(const struct sumac_run *run, bool exclusive, void *carry, void *results);
};

/* One ISA's rows, by type. A row is by operator. */
typedef const struct sumac_cpu_override *const sumac_override_table[SUMAC_CF64 + 1];
extern sumac_override_table sumac_cpu_overrides_avx2, sumac_cpu_overrides_avx512,
    sumac_cpu_overrides_neon;

static inline const struct sumac_cpu_override *sumac_cpu_override(enum sumac_isa isa,
                                                                  const sumac_op *op) {
  static const struct sumac_cpu_override none;
  static sumac_override_table *const tables[SUMAC_ISAS] = {
      [SUMAC_ISA_PORTABLE] = NULL,
#if defined(__x86_64__)
      [SUMAC_ISA_AVX2] = &sumac_cpu_overrides_avx2,
      [SUMAC_ISA_AVX512] = &sumac_cpu_overrides_avx512,
#elif defined(__aarch64__)
      [SUMAC_ISA_NEON] = &sumac_cpu_overrides_neon,
#endif
  };
  return tables[isa] && op->builtin ? &(*tables[isa])[op->input_type][op->builtin] : &none;
}

/* The fastest fold of an operator that is not exact. */
static inline sumac_fold_kernel *sumac_cpu_fold_kernel(const sumac_op *op, enum sumac_isa isa,
                                                       bool in_double) {
  const struct sumac_cpu_override *override = sumac_cpu_override(isa, op);
  if (in_double && override->fold_in_double)
    return override->fold_in_double;
  return override->fold ? override->fold : op->cpu[isa]->fold;
}
