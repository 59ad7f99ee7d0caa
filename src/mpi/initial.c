#include "src/mpi/initial.h"

#include <string.h>
#include <sumac/detail/long_sum.h>

/* Leaves out the padding of a location, which equal values need not share. */
static size_t significant_bytes(const struct part *part, bool is_accumulator, size_t size) {
  if (!part->locates)
    return size;
  const sumac_type value = sumac_result_type(part->op, part->input) >> 24 & 15;
  /* Narrow types accumulate in 32 bits. */
  const bool widened = is_accumulator && sumac_type_size(value) < sizeof(int32_t);
  return sizeof(int64_t) + (widened ? sizeof(int32_t) : sumac_type_size(value));
}

const void *sumac_mpi_take_initial(sumac_mpi_request *request, const sumac_options *options) {
  if (!options->initial)
    return NULL;
  const struct part *const part = &request->layout.parts[0];
  const bool is_accumulator = part->op->builtin == 0 || options->flags & SUMAC_INITIAL_ACCUMULATOR;
  const size_t size = sumac_type_size(is_accumulator ? part->accumulator_type
                                                     : sumac_result_type(part->op, part->input));
  memcpy(&request->initial, options->initial, size);
  /* Equal sums have equal words only once they are carried. */
  if (is_accumulator && part->exact)
    sumac_long_sum_carry(request->initial.words);
  struct signature *const signature = &request->layout.signature;
  sumac_mpi_sign(signature, TOPIC_INITIAL, is_accumulator);
  sumac_mpi_sign_bytes(signature, TOPIC_INITIAL, &request->initial,
                       significant_bytes(part, is_accumulator, size));
  return &request->initial;
}
