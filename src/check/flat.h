/* The one fast path. A flat call reads one contiguous array, or a pair, with no option but ddof. It
 * skips the planner, which takes longer than a short array on the CPU and adds a tenth to a short
 * kernel. Anything unusual, every refusal included, is left to the planner. */
#pragma once

#include "src/check/call.h"
#include "src/ops/builtins.h"

/* As a view states it. */
struct sumac_home {
  int32_t memory, device;
};

struct sumac_flat_call {
  sumac_queue *q;
  const sumac_op *op;
  sumac_type type, out_type; /* which the operator gives, or a location's index */
  /* The caller sets `gives`, the inputs (the second only if there is one), count, ddof, out, its
   * size and any value. */
  struct sumac_flat flat;
  /* Once an input is looked up, its home and address say where it is, so that the planner need
   * not ask again. */
  struct sumac_home x, y, out;
};

/* An input or an output, and the alignment that the planner asks of it. */
struct sumac_bytes {
  const void *start;
  size_t size, alignment;
};

SUMAC_INLINE struct sumac_bytes sumac_bytes_of(const void *start, sumac_type type, size_t size,
                                               int64_t count) {
  return (struct sumac_bytes){start, size * (size_t)count,
                              type > SUMAC_STRUCT_BASE ? 1 : size >> sumac_is_complex(type)};
}

SUMAC_INLINE bool sumac_is_sound(struct sumac_bytes bytes) {
  return bytes.start && ((uintptr_t)bytes.start & (bytes.alignment - 1)) == 0;
}

SUMAC_INLINE bool sumac_are_apart(struct sumac_bytes a, struct sumac_bytes b) {
  const uintptr_t distance = (uintptr_t)b.start - (uintptr_t)a.start;
  return sumac_is_sound(a) && sumac_is_sound(b) && distance + b.size - 1 >= a.size + b.size - 1;
}

/* The built-in operator that the planner would run. */
SUMAC_INLINE int sumac_flat_builtin(const struct sumac_flat_call *call) {
  const struct sumac_row *row = sumac_row_of(call->op->builtin);
  if (call->flat.gives == SUMAC_FLAT_ACCUMULATOR && row->both_ends && sumac_is_float(call->type))
    return row->both_ends;
  if (sumac_is_flat_scan(&call->flat) && row->wrapping && sumac_is_integer(call->out_type) &&
      call->flat.out_size == 4)
    return row->wrapping;
  return sumac_builtin_for_type(call->op->builtin, call->type);
}

/* Everything that can be told without asking where the operands live. */
SUMAC_INLINE bool sumac_describe_flat(struct sumac_flat_call *call) {
  /* Beyond this the planner checks for overflow. */
  const int64_t most = (int64_t)1 << 48;
  struct sumac_flat *flat = &call->flat;
  flat->kernels = sumac_is_handle(call->op)
                      ? sumac_builtin_kernels(sumac_flat_builtin(call), call->type)
                      : call->op;
  if (!flat->kernels || flat->count <= 0 || flat->count > most || flat->ddof < 0)
    return false;
  const bool scans = sumac_is_flat_scan(flat);
  const size_t size = (size_t)flat->kernels->input_size;
  const struct sumac_bytes x = sumac_bytes_of(flat->input[SUMAC_X], call->type, size, flat->count);
  const struct sumac_bytes out =
      sumac_bytes_of(flat->out, call->out_type, flat->out_size, scans ? flat->count : 1);
  if (flat->kernels->inputs > 1 &&
      !sumac_are_apart((struct sumac_bytes){flat->input[SUMAC_Y], x.size, x.alignment}, out))
    return false;
  if (flat->value) {
    const struct sumac_bytes value = sumac_bytes_of(flat->value, call->type, size, 1);
    if (!sumac_are_apart(x, value) || !sumac_are_apart(out, value))
      return false;
  }
  return scans && x.start == out.start ? sumac_is_sound(x) && x.size == out.size
                                       : sumac_are_apart(x, out);
}

SUMAC_INLINE bool sumac_states_device(const struct sumac_flat_call *call) {
  return call->x.memory == SUMAC_MEMORY_DEVICE || call->y.memory == SUMAC_MEMORY_DEVICE ||
         call->out.memory == SUMAC_MEMORY_DEVICE;
}

/* Finds where the call runs, and logs it. False if that is a matter for the planner. */
bool sumac_place_flat(struct sumac_flat_call *call);

/* Makes the call and sets *status, or returns false. Inlined, so that what a one-liner knows is
 * constant. */
SUMAC_INLINE bool sumac_try_flat(struct sumac_flat_call *call, sumac_status *status) {
  struct sumac_flat *flat = &call->flat;
  flat->device = SUMAC_HOST;
  if (!sumac_describe_flat(call))
    return false;
  /* Placing takes as long as a short sum, so it is left out where it has only one answer. */
  const bool is_placed = flat->count <= sumac_surely_on_host && !call->q &&
                         !sumac_is_flat_scan(flat) && !sumac_states_device(call);
  if (!is_placed && !sumac_place_flat(call))
    return false;
  *status = sumac_submit_flat(call->q, flat);
  return true;
}

/* The same for a call with views, of which x is given again so that it can state its home. */
bool sumac_try_flat_views(const struct sumac_call *call, sumac_view *x, sumac_status *status);
