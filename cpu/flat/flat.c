#include "cpu/flat/flat.h"

#include "cpu/bind.h"
#include "cpu/overrides.h"
#include "cpu/tuning.h"
#include <string.h>

bool sumac_cpu_takes_flat(const struct sumac_flat *flat) {
  const sumac_op *op = flat->kernels;
  if (!sumac_is_flat_scan(flat))
    return flat->count <= REDUCE_SPAN;
  return flat->count * op->input_size <= SCAN_BYTES && sumac_cpu_override(sumac_cpu_isa, op)->scan;
}

/* `accumulator` is room for one. */
static inline void reduce(const struct sumac_flat *flat, const sumac_op *op,
                          sumac_fold_kernel *fold, const struct sumac_run *run, void *accumulator) {
  const bool raw = flat->gives == SUMAC_FLAT_ACCUMULATOR;
  /* An exact accumulator takes longer to copy than a short array to sum. */
  if (raw && (uintptr_t)flat->out % _Alignof(sumac_any_value) == 0)
    accumulator = flat->out;
  op->identity(accumulator, 1);
  fold(run, accumulator);
  if (raw) {
    memmove(flat->out, accumulator, accumulator == flat->out ? 0 : flat->out_size);
  } else if (flat->out_size == (size_t)op->result_size) {
    op->finish(accumulator, flat->out, 1, run->arguments);
  } else {
    sumac_location_f64 location; /* every other has its size, with the value at the same offset */
    op->finish(accumulator, &location, 1, run->arguments);
    *(int64_t *)flat->out = location.index;
    if (flat->value)
      memcpy(flat->value, &location.value, (size_t)op->input_size);
  }
}

sumac_status sumac_cpu_flat(struct sumac_context *context, const struct sumac_flat *flat) {
  (void)context;
  const sumac_op *op = flat->kernels;
  struct sumac_run run = {{flat->input[SUMAC_X], flat->input[SUMAC_Y]},
                          flat->count,
                          .index_step = 1,
                          .arguments = &flat->ddof};
  sumac_any_value accumulator;
  if (sumac_is_flat_scan(flat)) {
    op->identity(&accumulator, 1);
    sumac_cpu_override(sumac_cpu_isa, op)
        ->scan(&run, flat->gives == SUMAC_FLAT_EXCLUSIVE, &accumulator, flat->out);
  } else if (op->exact) {
    /* Binding takes as long as a short sum, so only those that must do it. */
    struct sumac_operator bound;
    bound.op = *op;
    sumac_cpu_bind(&bound, sumac_cpu_isa, false);
    run.arguments = bound.arguments;
    reduce(flat, &bound.op, bound.cpu.fold, &run, &accumulator);
  } else {
    reduce(flat, op,
           sumac_cpu_fold_kernel(op, sumac_cpu_isa, flat->gives == SUMAC_FLAT_ACCUMULATOR), &run,
           &accumulator);
  }
  return SUMAC_OK;
}
