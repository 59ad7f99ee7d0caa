/* Hand-written kernels: a sparse table above the templates' complete one. */
#ifndef SUMAC_CPU_OVERRIDES_H
#define SUMAC_CPU_OVERRIDES_H

#include <sumac/detail/descriptor.h>

/* NULL where the generic kernel stays. `scan` is as sumac_operator.cpu_scan. */
struct sumac_cpu_override {
  sumac_fold_kernel *fold;
  /* Set where the kernels here round to floats on the way, as the generic ones never do. */
  sumac_fold_kernel *fold_in_double;
  void (*fold_rows)(const struct sumac_run *run, const struct sumac_rows *rows, void *accumulators);
  void (*fold_columns)(const struct sumac_run *run, const struct sumac_rows *rows,
                       const uint8_t *mask, const int64_t *column_index, void *accumulators);
  void (*finish)(const void *accumulators, void *results, int64_t count, const void *arguments);
  void (*scan)(const struct sumac_run *run, bool exclusive, void *carry, void *results);
};

/* One ISA's rows, by type. A row is by operator. */
typedef const struct sumac_cpu_override *const sumac_override_table[SUMAC_CF64 + 1];
extern sumac_override_table sumac_cpu_overrides_avx2, sumac_cpu_overrides_avx512,
    sumac_cpu_overrides_neon;

/* For a built-in operator and its descriptor's input type. */
struct sumac_cpu_override sumac_cpu_override(enum sumac_isa isa, int builtin, sumac_type type);

#endif
