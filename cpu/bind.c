#include "cpu/bind.h"

#include "cpu/exact/operator.h"
#include "cpu/overrides.h"

enum sumac_isa sumac_cpu_isa;

bool sumac_cpu_has(enum sumac_isa isa) {
#if defined(__x86_64__)
  /* Every CPU with these has F16C too. */
  __builtin_cpu_init();
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (isa == SUMAC_ISA_AVX2)
    return avx2;
  if (isa == SUMAC_ISA_AVX512)
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
  if (isa == SUMAC_ISA_NEON)
    return true;
#endif
  return isa == SUMAC_ISA_PORTABLE;
}

void sumac_cpu_bind(struct sumac_operator *bound, enum sumac_isa isa, bool in_double) {
  bound->cpu = *bound->op.cpu[isa];
  bound->cpu_scan = NULL;
  bound->isa = isa;
  if (bound->op.exact) {
    sumac_cpu_bind_exact(bound, isa);
    return;
  }
  const struct sumac_cpu_override *override = sumac_cpu_override(isa, &bound->op);
  bound->cpu.fold = sumac_cpu_fold_kernel(&bound->op, isa, in_double);
  if (override->fold_columns)
    bound->cpu.fold_columns = override->fold_columns;
  if (override->scan_columns)
    bound->cpu.scan_columns = override->scan_columns;
  if (in_double && override->fold_in_double)
    return;
  if (override->fold_rows)
    bound->cpu.fold_rows = override->fold_rows;
  if (override->finish)
    bound->op.finish = override->finish;
  if (override->scan_segments)
    bound->op.scan_segments = override->scan_segments;
  if (override->finish_after)
    bound->op.finish_after = override->finish_after;
  bound->cpu_scan = override->scan;
}
