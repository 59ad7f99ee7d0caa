#include "src/mpi/message.h"

#include "src/core/error.h"
#include "src/ops/rows.h"

#include <string.h>

void sumac_mpi_begin_layout(struct layout *layout, int ranks, enum pace pace) {
  /* Member by member, because the parts are too many to clear at every call. */
  layout->ranks = ranks;
  layout->pace = pace;
  layout->signature = (struct signature){{0}};
  layout->summable = false;
  layout->verbatim = false;
  layout->body_words = 0;
  layout->part_count = 0;
}

int sumac_mpi_exact_factors(const sumac_op *op) {
  const struct sumac_row *row = sumac_row_of(op->builtin);
  return row->exact ? sumac_factors(row) : 0;
}

bool sumac_mpi_is_mean(const struct part *part) {
  return sumac_row_of(part->op->builtin)->result == SUMAC_RESULT_MEAN;
}

static struct packing packing_of(const struct layout *layout, const struct part *part) {
  if (sumac_mpi_is_mean(part))
    return sumac_mpi_mean_packing(layout->ranks);
  if (layout->verbatim)
    return sumac_mpi_packing(SUMAC_F64, 3, layout->ranks);
  const sumac_type type = part->input == SUMAC_INDICES ? part->op->input_type : part->input;
  const int factors = sumac_mpi_exact_factors(part->op) + part->weighted;
  return sumac_mpi_packing(type, factors > 3 ? 3 : factors, layout->ranks);
}

sumac_options sumac_mpi_step_options(const struct part *part) {
  return (sumac_options){
      .size = sizeof(sumac_options),
      .flags = part->flags,
      .weights = {.type = part->weighted ? part->input : SUMAC_NO_TYPE, .rank = part->weighted},
      .ddof = part->ddof,
      .arguments = part->arguments};
}

/* Without the caller's options, which may be wrong on this rank alone. */
static sumac_status find_accumulator_type(struct part *part) {
  const sumac_op *const op = part->op;
  const bool readable = op && op->version == SUMAC_DESCRIPTOR_VERSION;
  if (readable && sumac_mpi_exact_factors(op) != 0 &&
      (part->input == SUMAC_F32 || part->input == SUMAC_F64)) {
    part->accumulator_type = SUMAC_STRUCT(sumac_exact);
    return SUMAC_OK;
  }
  if (readable && op->input_type != SUMAC_NO_TYPE) {
    part->accumulator_type =
        SUMAC_STRUCT_BASE + (op->with_bounds ? op->with_bounds : op)->accumulator_size;
    return SUMAC_OK;
  }
  static const sumac_options weighted = {.weights = {.type = SUMAC_F64, .rank = 1}};
  if (part->weighted &&
      sumac_accumulator_type(op, part->input, &weighted, &part->accumulator_type) == SUMAC_OK)
    return SUMAC_OK;
  return sumac_accumulator_type(op, part->input, NULL, &part->accumulator_type);
}

static void choose_results(struct part *part, enum pace pace, int64_t first) {
  part->first = first;
  part->count = part->results - first;
  if (pace == BLOCKING && part->count > 1 && part->count > sumac_mpi_piece(part))
    part->count = sumac_mpi_piece(part);
  part->words = (part->count * sumac_mpi_result_bytes(part) + 7) / 8;
}

void sumac_mpi_sign_part(struct signature *signature, const struct part *part) {
  sumac_mpi_sign_operator(signature, part->op, part->input, part->weighted);
  sumac_mpi_sign(signature, TOPIC_SHAPE, (uint64_t)part->results);
  sumac_mpi_sign(signature, TOPIC_DDOF, (uint64_t)part->ddof);
  sumac_mpi_sign(signature, TOPIC_FLAGS, part->flags);
}

sumac_status sumac_mpi_add_part(struct layout *layout, struct part part) {
  const sumac_status status = find_accumulator_type(&part);
  if (status != SUMAC_OK)
    return status;
  part.exact = sumac_mpi_exact_factors(part.op) != 0;
  part.locates = !layout->verbatim && sumac_locates(sumac_row_of(part.op->builtin));
  if (part.exact)
    part.packing = packing_of(layout, &part);
  int64_t bytes;
  if (__builtin_mul_overflow(part.results, (int64_t)sumac_type_size(part.accumulator_type), &bytes))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "out: the size of %lld accumulators overflows",
                      (long long)part.results);
  if (layout->pace == NON_BLOCKING &&
      part.results > LARGEST_MESSAGE_BYTES / sumac_mpi_result_bytes(&part))
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "out: a non-blocking call sends at most 4 MiB, which is %lld of these %lld "
                      "results; split it, or use sumac_mpi_allreduce()",
                      (long long)(LARGEST_MESSAGE_BYTES / sumac_mpi_result_bytes(&part)),
                      (long long)part.results);
  choose_results(&part, layout->pace, 0);
  part.offset = part.exact ? layout->body_words : (layout->body_words + 1) / 2 * 2;
  layout->body_words = part.offset + part.words;
  layout->summable = part.exact && (layout->summable || layout->part_count == 0);
  sumac_mpi_sign_part(&layout->signature, &part);
  layout->parts[layout->part_count++] = part;
  return SUMAC_OK;
}

bool sumac_mpi_next_piece(struct layout *layout) {
  struct part *const part = &layout->parts[0];
  if (layout->part_count == 0 || part->first + part->count == part->results)
    return false;
  choose_results(part, layout->pace, part->first + part->count);
  layout->body_words = part->words;
  return true;
}

sumac_status sumac_mpi_pack(const struct part *part, sumac_exact *sums, int64_t count,
                            uint64_t *packed) {
  const int words = sumac_mpi_packed_words(&part->packing);
  for (int64_t s = 0; s < count; s++)
    if (!sumac_mpi_pack_sum(&part->packing, &sums[s], packed + s * words))
      return sumac_fail(SUMAC_ERROR_DATA, "accumulators: a sum is too large to send");
  return SUMAC_OK;
}

void sumac_mpi_unpack(const struct part *part, const uint64_t *packed, int64_t count,
                      sumac_exact *sums) {
  const int words = sumac_mpi_packed_words(&part->packing);
  for (int64_t s = 0; s < count; s++)
    sumac_mpi_unpack_sum(&part->packing, packed + s * words, &sums[s]);
}

void sumac_mpi_write_header(const struct signature *signature, uint64_t failure_word,
                            uint64_t *message) {
  message[HEADER_FAILURES] = failure_word;
  for (size_t word = 0; word < SIGNATURE_WORDS; word++)
    message[HEADER_SIGNATURE + word] = sumac_mpi_signature_word(signature, word);
}

sumac_status sumac_mpi_remote_status(uint64_t failures) {
  const unsigned count = (uint32_t)failures;
  if (count == 0)
    return SUMAC_OK;
  if (count > 1)
    return sumac_fail(SUMAC_ERROR_REMOTE, "comm: the call failed on %u other ranks", count);
  return sumac_fail(SUMAC_ERROR_REMOTE, "comm: the call failed on rank %d, with %s",
                    (int)(failures >> 36), sumac_status_name((sumac_status)(failures >> 32 & 15)));
}

sumac_status sumac_mpi_check_header(const struct signature *signature, const uint64_t *message,
                                    int ranks) {
  const sumac_status status = sumac_mpi_remote_status(message[HEADER_FAILURES]);
  return status != SUMAC_OK
             ? status
             : sumac_mpi_check_signature(signature, message + HEADER_SIGNATURE, ranks);
}

void sumac_mpi_set_numbering(uint64_t *message, int64_t indices, int64_t first_index) {
  message[HEADER_INDICES] = (uint64_t)indices;
  message[HEADER_NUMBERING] = first_index != 0 ? 1 : (uint64_t)(indices != 0) << 32;
}

sumac_status sumac_mpi_check_numbering(const struct layout *layout, const uint64_t *message) {
  if (layout->part_count == 0 || !layout->parts[0].locates || sumac_mpi_numbers_in_order(message))
    return SUMAC_OK;
  const unsigned from_zero = message[HEADER_NUMBERING] >> 32;
  if (from_zero <= 1)
    return SUMAC_OK;
  return sumac_fail(SUMAC_ERROR_ARGUMENT,
                    "first_index: some ranks set it, but %u others have elements and "
                    "leave it 0",
                    from_zero);
}

/* A location's accumulator starts with its index, which is -1 for none. */
static void shift_locations(char *accumulators, int64_t count, size_t size, uint64_t shift) {
  for (int64_t i = 0; i < count; i++, accumulators += size) {
    uint64_t index;
    memcpy(&index, accumulators, sizeof index);
    index += index == UINT64_MAX ? 0 : shift;
    memcpy(accumulators, &index, sizeof index);
  }
}

/* Through a copy, because sumac_merge() changes its left operand and MPI the right. */
static sumac_status merge_accumulators(const struct part *part, const char *left, char *right) {
  _Alignas(64) char merged[2 * SUMAC_MAX_ELEMENT_BYTES];
  const sumac_options options = sumac_mpi_step_options(part);
  const size_t size = sumac_type_size(part->accumulator_type);
  const int64_t batch = (int64_t)(sizeof merged / size);
  for (int64_t first = 0; first < part->count; first += batch) {
    const int64_t count = part->count - first < batch ? part->count - first : batch;
    char *const target = right + (size_t)first * size;
    memcpy(merged, left + (size_t)first * size, (size_t)count * size);
    const sumac_status status = sumac_merge(part->op, part->input, merged, target, count, &options);
    if (status != SUMAC_OK)
      return status;
    memcpy(target, merged, (size_t)count * size);
  }
  return SUMAC_OK;
}

static void add_words(const uint64_t *left, uint64_t *right, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    right[i] += left[i];
}

void sumac_mpi_merge_messages(const struct layout *layout, int rank, const uint64_t *left,
                              uint64_t *right) {
  add_words(left, right, HEADER_WORDS);
  if (!layout || sumac_mpi_disputed_topic(&layout->signature, right + HEADER_SIGNATURE,
                                          right[HEADER_RANKS]) != TOPICS)
    return;
  for (int p = 0; p < layout->part_count && right[HEADER_FAILURES] == 0; p++) {
    const struct part *const part = &layout->parts[p];
    const uint64_t *const from = left + HEADER_WORDS + part->offset;
    uint64_t *const to = right + HEADER_WORDS + part->offset;
    if (part->locates && sumac_mpi_numbers_in_order(right))
      shift_locations((char *)to, part->count, sumac_type_size(part->accumulator_type),
                      left[HEADER_INDICES]);
    if (part->exact)
      add_words(from, to, part->words);
    else
      right[HEADER_FAILURES] =
          sumac_mpi_failure_word(rank, merge_accumulators(part, (const char *)from, (char *)to));
  }
}
