/* What an executor is asked to do. Plain data, shared by src/, cpu/ and offload/. */
#ifndef SUMAC_CORE_TASK_H
#define SUMAC_CORE_TASK_H

#include "src/core/convert.h"
#include <sumac/detail/descriptor.h>

/* In place of a device number. */
enum { SUMAC_HOST = -1 };

/* An operand whose home is known. `data` is valid there, and NULL if the operand is absent. */
struct sumac_array {
  void *data;
  sumac_type type;
  int device;
};

/* Room for any accumulator, element or result. */
typedef struct {
  _Alignas(16) char bytes[sizeof(sumac_exact)];
} sumac_any_value;

/* An operator bound to one call's ISA and arguments. */
struct sumac_operator {
  struct sumac_op op;
  struct sumac_cpu_kernels cpu;
  /* Appends a run to `carry`, and writes the result after each element or, if exclusive, before
   * it. `results` may be the input itself. NULL where the ISA has no such kernel. */
  void (*cpu_scan)(const struct sumac_run *run, bool exclusive, void *carry, void *results);
  enum sumac_isa isa;
  bool finishes_on_host; /* op.finish gives doubles, where the device's kernels would give floats */
  int arguments_size;
  _Alignas(16) char arguments[SUMAC_MAX_ARGUMENT_BYTES + 16];
};

static inline const void *sumac_op_arguments(const struct sumac_operator *bound) {
  return bound->arguments + bound->op.op_arguments_offset;
}

/* Segments are a plan with one axis in each space: the kept one steps through the segments'
 * outputs, and the reduced one through all the elements. */
struct sumac_task {
  const struct sumac_operator *bound;
  /* By port; the index has none. The CPU converts inputs, masks and results as it goes. A device
   * gets them in the kernel's own types. */
  struct sumac_array arrays[SUMAC_PORTS];
  struct sumac_conversion store; /* from the kernel's results to the outputs */
  struct sumac_conversion load;  /* from the initial values to its results, or its accumulators */
  struct sumac_array offsets;    /* checked before the task runs */
  struct sumac_array heads;      /* in the port SUMAC_HEADS */
  bool skip_nan, exclusive;
  bool raw;                 /* the outputs are accumulators */
  bool resumes;             /* the initial values are results, not accumulators */
  bool initial_is_constant; /* one accumulator in host memory, which any executor takes as it is */
  bool initial_is_total;    /* a scan overwrites its initial values */
  /* Accumulators in host memory, or NULL. A scan of one line may go on from `carry`, and leave in
   * `carry_out` where it got to. */
  const void *carry;
  void *carry_out;
  struct sumac_plan plan;
};

static inline bool sumac_has_initial(const struct sumac_task *task) {
  return task->arrays[SUMAC_INITIAL].data != NULL;
}

/* Memory that grows and is kept, so that a repeated call allocates nothing. */
struct sumac_buffer {
  void *data;
  size_t size;
};

#endif
