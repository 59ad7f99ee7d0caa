/* Short arrays on a machine with no device skip the planner. Anything unusual is left to it. */
#ifndef SUMAC_SRC_SHORTCUT_H
#define SUMAC_SRC_SHORTCUT_H

#include "cpu/cpu.h"
#include "offload/offload.h"
#include "src/settings.h"

/* After sumac_read_settings() has succeeded. */
static inline bool sumac_allows_shortcuts(void) {
  return !sumac_settings.verbose && sumac_settings.executor != SUMAC_EXECUTOR_DEVICE &&
         sumac_offload_device_count() == 0;
}

static inline bool sumac_is_apart(const void *input, size_t bytes, const void *result,
                                  size_t size) {
  return (uintptr_t)result - (uintptr_t)input + size - 1 >= bytes + size - 1;
}

static inline bool sumac_suits_shortcut(const sumac_op *op, const void *input, int64_t count,
                                        const void *result) {
  const size_t bytes = (size_t)(count * op->input_size);
  const uintptr_t part = (uintptr_t)op->input_size >> sumac_is_complex(op->input_type);
  return input && !((uintptr_t)input & (part - 1)) &&
         sumac_is_apart(input, bytes, result, (size_t)op->result_size);
}

/* Of a number, a complex one's part, or a location's index. */
static inline uintptr_t sumac_result_alignment(const sumac_op *op) {
  const bool is_cf32 = op->input_type == SUMAC_CF32 && op->result_size == sizeof(sumac_cf32);
  return is_cf32 ? sizeof(float) : (uintptr_t)sumac_lesser(op->result_size, sizeof(double));
}

/* Reduces a run of numbers, or returns false. Both of its first two inputs are set. */
static inline bool sumac_try_shortcut(const sumac_op *op, sumac_fold_kernel *fold,
                                      const struct sumac_run *run, void *result) {
  if (run->count <= 0 || run->count > SUMAC_CPU_SPAN || !result ||
      (uintptr_t)result & (sumac_result_alignment(op) - 1) ||
      !sumac_suits_shortcut(op, run->input[0], run->count, result) ||
      !sumac_suits_shortcut(op, run->input[1], run->count, result))
    return false;
  _Alignas(16) char accumulator[SUMAC_MAX_ELEMENT_BYTES];
  op->identity(accumulator, 1);
  fold(run, accumulator);
  op->finish(accumulator, result, 1, run->arguments);
  return true;
}

#endif
