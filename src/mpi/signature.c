#include "src/mpi/signature.h"

#include "src/core/error.h"

#include <string.h>

sumac_status sumac_mpi_check_signature(const struct signature *own, const uint64_t *sum,
                                       int ranks) {
  static const char *const names[TOPICS] = {
      [TOPIC_CALL] = "which call this is",
      [TOPIC_ROOT] = "the root",
      [TOPIC_SHAPE] = "the number or shape of the results, or their edges, range or fractions",
      [TOPIC_OPERATOR] = "the operator, or whether it has weights",
      [TOPIC_TYPE] = "the element type, which an empty rank must state too",
      [TOPIC_DDOF] = "ddof",
      [TOPIC_FLAGS] = "the flag SUMAC_SKIP_NAN, SUMAC_LOWER or SUMAC_HIGHER",
      [TOPIC_INITIAL] = "the initial value; give all the same bytes, a struct's padding too"};
  const enum topic topic = sumac_mpi_disputed_topic(own, sum, (uint64_t)ranks);
  if (topic == TOPICS)
    return SUMAC_OK;
  return sumac_fail(SUMAC_ERROR_ARGUMENT, "comm: the ranks disagree on %s", names[topic]);
}

/* The mixer of SplitMix64. Were it nearer to linear, 0, 1 and 2 would add up as 1, 1 and 1 do. */
static uint64_t mix(uint64_t bits) {
  bits += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

void sumac_mpi_sign(struct signature *signature, enum topic topic, uint64_t value) {
  signature->hashes[topic] = (uint32_t)mix(mix(value) ^ signature->hashes[topic]);
}

void sumac_mpi_sign_bytes(struct signature *signature, enum topic topic, const void *bytes,
                          size_t size) {
  for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + done,
           size - done < sizeof word ? size - done : sizeof word);
    sumac_mpi_sign(signature, topic, word);
  }
}

void sumac_mpi_sign_operator(struct signature *signature, const sumac_op *op, sumac_type input,
                             bool weighted) {
  /* A user's operator has no number, and its address differs between processes. */
  if (op->builtin == 0 || op->expression_rank != 0) {
    sumac_mpi_sign_bytes(signature, TOPIC_OPERATOR, op->name, strlen(op->name));
    sumac_mpi_sign(signature, TOPIC_OPERATOR, (uint64_t)op->accumulator_size);
  }
  sumac_mpi_sign(signature, TOPIC_OPERATOR, (uint64_t)op->builtin << 1 | weighted);
  sumac_mpi_sign(signature, TOPIC_TYPE, (uint64_t)input);
}
