/* What one rank contributes to a collective, and how two contributions merge. No MPI in here.
 *
 * A message is 64-bit words: a header, then the accumulators of each part. Its layout depends only
 * on what the ranks must agree on, so that a rank with bad arguments can still send one. */
#ifndef SUMAC_SRC_MPI_MESSAGE_H
#define SUMAC_SRC_MPI_MESSAGE_H

#include "src/mpi/packed_sum.h"

#include <sumac/sumac.h>

/* The header's words, which merge by addition. A summable message has only the first. */
enum {
  /* Low half: how many ranks failed. High half: the sum of their 16 * rank + status. */
  HEADER_FAILURES,
  /* How many indices the ranks' elements take up. */
  HEADER_INDICES,
  /* Low half: how many ranks set first_index. High half: how many others have elements. */
  HEADER_NUMBERING,
  HEADER_PADDING, /* keeps accumulators aligned to 16 bytes */
  HEADER_WORDS
};

/* `count` accumulators of one operator. */
struct part {
  const sumac_op *op;
  sumac_type input;
  bool weighted;
  int64_t count;
  int64_t ddof;
  const void *arguments;
  /* sumac_mpi_add_part() fills in the rest. */
  sumac_type accumulator_type;
  bool exact, locates;
  struct packing packing; /* if exact */
  int64_t offset, words;  /* in the message, after the header */
};

struct layout {
  int ranks;
  /* Every part is exact, so MPI_SUM merges the messages. */
  bool summable;
  /* The accumulators are the caller's: exact sums may reach any limb, and locations are final. */
  bool verbatim;
  int64_t body_words;
  int part_count;
  struct part parts[SUMAC_MAX_TERMS];
};

/* How many numbers multiply to an unweighted term; 0 if the operator is not exact. */
int sumac_mpi_exact_factors(const sumac_op *op);

/* Starts a layout with no parts. */
void sumac_mpi_begin_layout(struct layout *layout, int ranks);

/* Appends a part, of which the first six members are given. */
sumac_status sumac_mpi_add_part(struct layout *layout, struct part part);

static inline int64_t sumac_mpi_header_words(const struct layout *layout) {
  return layout->summable ? 1 : HEADER_WORDS;
}

static inline int64_t sumac_mpi_words(const struct layout *layout) {
  return sumac_mpi_header_words(layout) + layout->body_words;
}

static inline uint64_t *sumac_mpi_body(const struct layout *layout, const struct part *part,
                                       uint64_t *message) {
  return message + sumac_mpi_header_words(layout) + part->offset;
}

/* The options that every step of a reduction in parts must share. */
sumac_options sumac_mpi_step_options(const struct part *part);

/* Writes an exact part's sums, which it may carry, to the message. */
sumac_status sumac_mpi_pack(const struct layout *layout, const struct part *part, sumac_exact *sums,
                            uint64_t *message);
void sumac_mpi_unpack(const struct layout *layout, const struct part *part, uint64_t *message,
                      sumac_exact *sums);

/* What a rank adds to HEADER_FAILURES. */
static inline uint64_t sumac_mpi_failure_word(int rank, sumac_status status) {
  return status == SUMAC_OK ? 0 : ((uint64_t)rank * 16 + status) << 32 | 1;
}

/* SUMAC_OK, or SUMAC_ERROR_REMOTE with a message, for a sum of those words. */
sumac_status sumac_mpi_remote_status(uint64_t failures);

/* Enters this rank's count of indices and its first_index in a header that has those words. */
void sumac_mpi_set_numbering(uint64_t *message, int64_t indices, int64_t first_index);

/* Whether the parts are numbered one after another, because no rank set first_index. */
static inline bool sumac_mpi_numbers_in_order(const uint64_t *message) {
  return (uint32_t)message[HEADER_NUMBERING] == 0;
}

/* Refuses a merged message whose locations would depend on the order in which MPI merged. */
sumac_status sumac_mpi_check_numbering(const struct layout *layout, const uint64_t *message);

/* `right` becomes `left` followed by `right`, for a layout that is not summable. On a rank that has
 * failed, `layout` may be NULL. */
void sumac_mpi_merge_messages(const struct layout *layout, int rank, const uint64_t *left,
                              uint64_t *right);

#endif
