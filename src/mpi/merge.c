/* Merging accumulators that the caller filled. */
#include "src/mpi/steps.h"

#include <string.h>

static sumac_status pack_sums(const struct part *part, const sumac_exact *sums, int64_t count,
                              uint64_t *packed) {
  sumac_status status = SUMAC_OK;
  for (int64_t s = 0; s < count && status == SUMAC_OK; s++) {
    /* Packing may carry, and a call that fails must leave the caller's bytes alone. */
    sumac_exact sum = sums[s];
    status = sumac_mpi_pack(part, &sum, 1, packed + s * sumac_mpi_packed_words(&part->packing));
  }
  return status;
}

static sumac_status fill(sumac_mpi_request *request, const void *accumulators) {
  const struct part *const part = &request->layout.parts[0];
  const size_t size = sumac_type_size(part->accumulator_type);
  const void *const piece = (const char *)accumulators + (size_t)part->first * size;
  void *const slot = sumac_mpi_slot(request, part, part->first);
  if (part->exact)
    return pack_sums(part, piece, part->count, slot);
  memcpy(slot, piece, (size_t)part->count * size);
  return SUMAC_OK;
}

/* A sum of a later piece that cannot be sent must be refused before the first piece is stored. */
static sumac_status check_later_sums(const struct part *part, const sumac_exact *sums) {
  uint64_t discarded[SUMAC_EXACT_WORDS];
  sumac_status status = SUMAC_OK;
  for (int64_t s = part->count; s < part->results && status == SUMAC_OK; s++)
    status = pack_sums(part, &sums[s], 1, discarded);
  return status;
}

static sumac_status begin(sumac_mpi_request *request, void *accumulators,
                          const sumac_options *options) {
  const struct part *const part = &request->layout.parts[0];
  if (part->results > 0 && !accumulators)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "accumulators: null pointer");
  request->delivery = (struct delivery){.kind = DELIVER_ACCUMULATORS, .out.data = accumulators};
  /* Merging nothing checks the options. */
  sumac_status status = sumac_mpi_check_options(options);
  if (status == SUMAC_OK)
    status = sumac_merge(part->op, part->input, accumulators, accumulators, 0, options);
  if (status != SUMAC_OK || part->results <= 0)
    return status;
  if (part->exact)
    status = check_later_sums(part, accumulators);
  return status == SUMAC_OK ? fill(request, accumulators) : status;
}

sumac_status sumac_mpi_merge(const sumac_op *op, sumac_type input, void *accumulators,
                             int64_t count, const sumac_options *options, MPI_Comm comm) {
  sumac_mpi_request *request;
  sumac_status status = sumac_mpi_open(comm, BLOCKING, &request);
  if (status != SUMAC_OK)
    return status;
  options = sumac_mpi_or_defaults(options);
  request->layout.verbatim = true;
  sumac_mpi_sign(&request->layout.signature, TOPIC_CALL, CALL_MERGE);
  status = count < 0
               ? sumac_fail(SUMAC_ERROR_ARGUMENT, "count: is negative")
               : sumac_mpi_add_part(&request->layout, sumac_mpi_part(op, input, count, options));
  const sumac_status begun = sumac_mpi_begin_message(request);
  if (begun != SUMAC_OK)
    return begun;
  if (status == SUMAC_OK)
    status = begin(request, accumulators, options);
  return sumac_mpi_proceed(request, status, fill, accumulators, NULL);
}
