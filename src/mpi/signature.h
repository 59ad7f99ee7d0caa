/* Hashes of what the ranks must agree on, one for each topic so that an error can name it.
 * Signatures merge by addition, as MPI_SUM can do it, and the ranks agree if the sum is their
 * number times any one's own. */
#pragma once

#include <sumac/detail/descriptor.h>

/* An error names the first that differs, so a cause stands ahead of what may follow from it. */
enum topic {
  TOPIC_CALL,
  TOPIC_ROOT,
  TOPIC_SHAPE,
  TOPIC_OPERATOR,
  TOPIC_TYPE,
  TOPIC_DDOF,
  TOPIC_FLAGS,
  TOPIC_INITIAL,
  TOPICS
};

/* The values of TOPIC_CALL. A reduction by one operator leaves it unsigned. */
enum {
  CALL_MANY,
  CALL_MERGE,
  CALL_INCLUSIVE_SCAN,
  CALL_EXCLUSIVE_SCAN,
  CALL_BY_INDEX,
  CALL_HISTOGRAM,
  CALL_MERGE_BINS,
  CALL_QUANTILES
};

struct signature {
  uint32_t hashes[TOPICS];
};

/* Two topics share a word of a message. */
enum { SIGNATURE_WORDS = TOPICS / 2 };

static inline uint64_t sumac_mpi_signature_word(const struct signature *signature, size_t word) {
  return signature->hashes[2 * word] | (uint64_t)signature->hashes[2 * word + 1] << 32;
}

/* The first topic on which `sum` is not that of so many signatures like `own`, or TOPICS. */
static inline enum topic sumac_mpi_disputed_topic(const struct signature *own, const uint64_t *sum,
                                                  uint64_t ranks) {
  for (size_t word = 0; word < SIGNATURE_WORDS; word++) {
    const uint64_t difference = sum[word] - ranks * sumac_mpi_signature_word(own, word);
    if (difference != 0)
      return (enum topic)(2 * word + ((uint32_t)difference == 0));
  }
  return TOPICS;
}

/* SUMAC_OK if no topic is disputed, and else the same error on every rank. */
sumac_status sumac_mpi_check_signature(const struct signature *own, const uint64_t *sum, int ranks);

void sumac_mpi_sign(struct signature *signature, enum topic topic, uint64_t value);

void sumac_mpi_sign_bytes(struct signature *signature, enum topic topic, const void *bytes,
                          size_t size);

void sumac_mpi_sign_operator(struct signature *signature, const sumac_op *op, sumac_type input,
                             bool weighted);
