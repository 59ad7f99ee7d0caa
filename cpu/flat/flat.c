#include "cpu/flat/flat.h"

#include "cpu/bind.h"
#include "cpu/overrides.h"
#include "cpu/tuning.h"
#include <string.h>

bool sumac_cpu_takes_flat(const struct sumac_flat *flat) {
  const sumac_op *op = flat->kernels;
  if (!sumac_is_flat_scan(flat))
    return flat->count <= REDUCE_SPAN;
  return flat->count * op->input_size <= SCAN_BYTES &&
         sumac_cpu_override(sumac_cpu_isa, op->builtin, op->input_type).scan;
}

sumac_status sumac_cpu_flat(struct sumac_context *context, const struct sumac_flat *flat) {
  (void)context;
  const bool raw = flat->gives == SUMAC_FLAT_ACCUMULATOR;
  struct sumac_operator bound;
  bound.op = *flat->kernels;
  memcpy(bound.arguments, &flat->ddof, sizeof flat->ddof);
  sumac_cpu_bind(&bound, sumac_cpu_isa, raw);
  const struct sumac_run run = {{flat->input[SUMAC_X], flat->input[SUMAC_Y]},
                                flat->count,
                                .index_step = 1,
                                .arguments = bound.arguments};
  sumac_any_value own;
  /* An exact accumulator takes longer to copy than a short array to sum. */
  void *accumulator =
      raw && (uintptr_t)flat->out % _Alignof(sumac_any_value) == 0 ? flat->out : &own;
  bound.op.identity(accumulator, 1);
  if (sumac_is_flat_scan(flat)) {
    bound.cpu_scan(&run, flat->gives == SUMAC_FLAT_EXCLUSIVE, accumulator, flat->out);
    return SUMAC_OK;
  }
  bound.cpu.fold(&run, accumulator);
  sumac_any_value result;
  if (!raw)
    bound.op.finish(accumulator, &result, 1, bound.arguments);
  if (accumulator == &own)
    memcpy(flat->out, raw ? &own : &result, flat->out_size);
  if (flat->value)
    memcpy(flat->value, result.bytes + sizeof(int64_t), (size_t)bound.op.input_size);
  return SUMAC_OK;
}
