/* An operator as one call runs it. */
#pragma once

#include <sumac/detail/descriptor.h>

/* Room for any accumulator, element or result. */
typedef struct {
  _Alignas(16) char bytes[sizeof(sumac_exact)];
} sumac_any_value;

/* An operator bound to one call's ISA and arguments. */
struct sumac_operator {
  struct sumac_op op;
  struct sumac_cpu_kernels cpu;
  /* Appends a run to `carry`, and writes the result after each element or, if exclusive, before
   * it. `results` may be the input itself or, for a float's sum, NULL. NULL where the ISA has no
   * such kernel. */
  void (*cpu_scan)(const struct sumac_run *run, bool exclusive, void *carry, void *results);
  enum sumac_isa isa;
  bool finishes_on_host; /* op.finish gives doubles, where the device's kernels would give floats */
  int arguments_size;
  _Alignas(16) char arguments[SUMAC_MAX_ARGUMENT_BYTES + 16];
};

static inline const void *sumac_op_arguments(const struct sumac_operator *bound) {
  return bound->arguments + bound->op.op_arguments_offset;
}
