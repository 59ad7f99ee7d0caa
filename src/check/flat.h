/* A plain call skips the planner, which takes longer than a short array on the CPU and adds a tenth
 * to a short kernel. It reduces one contiguous array, or a pair, to one value on the host, with no
 * other option. Anything unusual, every refusal included, is left to the planner. */
#ifndef SUMAC_CHECK_FLAT_H
#define SUMAC_CHECK_FLAT_H

#include "offload/executor.h"
#include "src/run/settings.h"

/* An input or a result, and the alignment that the planner asks of it. */
struct sumac_bytes {
  const void *start;
  size_t size, alignment;
};

static inline bool sumac_is_sound(struct sumac_bytes bytes) {
  return bytes.start && ((uintptr_t)bytes.start & (bytes.alignment - 1)) == 0;
}

/* What every shortcut asks of each of its results and each other operand. */
static inline bool sumac_are_plain(struct sumac_bytes operand, struct sumac_bytes result) {
  const uintptr_t distance = (uintptr_t)result.start - (uintptr_t)operand.start;
  return sumac_is_sound(operand) && sumac_is_sound(result) &&
         distance + result.size - 1 >= operand.size + result.size - 1;
}

/* The same for a location's index and its value, which may be absent. */
static inline bool sumac_is_plain_location(struct sumac_bytes x, struct sumac_bytes index,
                                           struct sumac_bytes value) {
  return sumac_are_plain(x, index) &&
         (!value.start || (sumac_are_plain(x, value) && sumac_are_plain(index, value)));
}

/* Whether a device would read these inputs with its kernel for one contiguous array. The planner
 * asks this too, so that both ways choose the same kernels. */
static inline bool sumac_suits_flat_kernel(const void *const *inputs, int count, size_t size) {
  return !sumac_settings.directive && sumac_suits_vectors(inputs, count, size);
}

/* Whether every call runs on the CPU and logs nothing, so that no operand need be looked up. The
 * settings have been read. */
static inline bool sumac_is_cpu_only(void) {
  return !sumac_settings.verbose && sumac_settings.executor != SUMAC_EXECUTOR_DEVICE &&
         sumac_offload_device_count() == 0;
}

/* A call that may be plain. */
struct sumac_candidate {
  sumac_queue *q;
  const sumac_op *op;
  sumac_view *x; /* made to state its home once that is found, so the planner need not ask again */
  const sumac_view *out;
  const sumac_options *options;
  bool raw;    /* `out` is an accumulator */
  void *value; /* takes the rest of the location if `out` is an index; may be NULL */
};

/* Makes the call and sets *status, or returns false. */
bool sumac_try_shortcut(const struct sumac_candidate *call, sumac_status *status);

/* The same for a short prefix sum on the CPU, with no queue and no options. It cannot fail. */
bool sumac_try_short_scan(const sumac_op *op, const sumac_view *x, const sumac_view *out,
                          bool exclusive);

#endif
