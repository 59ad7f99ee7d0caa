/* What one rank contributes to a collective, and how two contributions merge. No MPI in here.
 *
 * A message is 64-bit words: a header, then the accumulators of each part. Its layout depends only
 * on what the ranks must agree on, so that a rank with bad arguments can still send one. */
#pragma once

#include "src/mpi/packed_sum.h"
#include "src/mpi/signature.h"

#include <sumac/sumac.h>

/* The header's words. They merge by addition. */
enum {
  /* Low half: how many ranks failed. High half: the sum of their 16 * rank + status. */
  HEADER_FAILURES,
  HEADER_SIGNATURE,
  /* A summable message has only those. */
  SUMMABLE_HEADER_WORDS = HEADER_SIGNATURE + SIGNATURE_WORDS,
  /* How many ranks' messages this is the merge of. */
  HEADER_RANKS = SUMMABLE_HEADER_WORDS,
  /* How many indices the ranks' elements take up. */
  HEADER_INDICES,
  /* Low half: how many ranks set first_index. High half: how many others have elements. */
  HEADER_NUMBERING,
  HEADER_WORDS
};

_Static_assert(HEADER_WORDS % 2 == 0, "accumulators are aligned to 16 bytes");

enum {
  /* Signatures can be compared only in messages of one size, so a body that is not summable has
   * room for any one built-in accumulator. */
  LEAST_BODY_WORDS = 8,
  /* A blocking call works on this many bytes of accumulators at a time. MPI may hold several more
   * copies of a message. */
  PIECE_BYTES = 1 << 20,
  /* A non-blocking call must hold all its results at once, since its inputs may then change. */
  LARGEST_MESSAGE_BYTES = 4 << 20
};

enum pace { BLOCKING, NON_BLOCKING };

/* The accumulators of `results` results of one operator. */
struct part {
  const sumac_op *op;
  sumac_type input;
  bool weighted;
  int64_t results;
  int64_t ddof;
  uint32_t flags; /* SUMAC_SKIP_NAN or none */
  const void *arguments;
  /* sumac_mpi_add_part() fills in the rest. */
  sumac_type accumulator_type;
  bool exact, locates;
  struct packing packing; /* if exact */
  int64_t first, count;   /* the results that the message has now */
  int64_t offset, words;  /* in the message, after the header */
};

struct layout {
  int ranks;
  enum pace pace;
  struct signature signature;
  /* There are parts and every one is exact, so MPI_SUM merges the messages. */
  bool summable;
  /* The accumulators are the caller's: exact sums may reach any limb, and locations are final. */
  bool verbatim;
  int64_t body_words;
  int part_count;
  struct part parts[SUMAC_MAX_TERMS];
};

/* How many numbers multiply to an unweighted term; 0 if the operator is not exact. */
int sumac_mpi_exact_factors(const sumac_op *op);

bool sumac_mpi_is_mean(const struct part *part);

/* Starts a layout with no parts. */
void sumac_mpi_begin_layout(struct layout *layout, int ranks, enum pace pace);

/* Appends and signs a part, of which the first seven members are given. A part of several results
 * must be the only one, and a blocking message takes just its first piece. */
sumac_status sumac_mpi_add_part(struct layout *layout, struct part part);

void sumac_mpi_sign_part(struct signature *signature, const struct part *part);

/* How many of the part's accumulators make a piece. */
static inline int64_t sumac_mpi_piece(const struct part *part) {
  return PIECE_BYTES / (part->accumulator_type - SUMAC_STRUCT_BASE);
}

/* Lays out the next piece of results, or returns false if there is none. */
bool sumac_mpi_next_piece(struct layout *layout);

static inline int64_t sumac_mpi_header_words(const struct layout *layout) {
  return layout->summable ? SUMMABLE_HEADER_WORDS : HEADER_WORDS;
}

static inline int64_t sumac_mpi_words(const struct layout *layout) {
  const bool padded = !layout->summable && layout->body_words < LEAST_BODY_WORDS;
  return sumac_mpi_header_words(layout) + (padded ? LEAST_BODY_WORDS : layout->body_words);
}

static inline uint64_t *sumac_mpi_body(const struct layout *layout, const struct part *part,
                                       uint64_t *message) {
  return message + sumac_mpi_header_words(layout) + part->offset;
}

/* The bytes that one result takes in a message. */
static inline int64_t sumac_mpi_result_bytes(const struct part *part) {
  return part->exact ? 8 * sumac_mpi_packed_words(&part->packing)
                     : part->accumulator_type - SUMAC_STRUCT_BASE;
}

/* The options that every step of a reduction in parts must share. */
sumac_options sumac_mpi_step_options(const struct part *part);

/* Writes `count` sums of an exact part, which it may carry, to zeros in a message. */
sumac_status sumac_mpi_pack(const struct part *part, sumac_exact *sums, int64_t count,
                            uint64_t *packed);
void sumac_mpi_unpack(const struct part *part, const uint64_t *packed, int64_t count,
                      sumac_exact *sums);

/* What a rank adds to HEADER_FAILURES. */
static inline uint64_t sumac_mpi_failure_word(int rank, sumac_status status) {
  return status == SUMAC_OK ? 0 : ((uint64_t)rank * 16 + status) << 32 | 1;
}

/* Writes the words of the header that a summable message has too. */
void sumac_mpi_write_header(const struct signature *signature, uint64_t failure_word,
                            uint64_t *message);

/* SUMAC_OK, or SUMAC_ERROR_REMOTE with a message, for a sum of those words. */
sumac_status sumac_mpi_remote_status(uint64_t failures);

/* What a merged header tells a rank that has not failed itself. */
sumac_status sumac_mpi_check_header(const struct signature *signature, const uint64_t *message,
                                    int ranks);

/* Enters this rank's count of indices and its first_index in a header that has those words. */
void sumac_mpi_set_numbering(uint64_t *message, int64_t indices, int64_t first_index);

/* Whether the parts are numbered one after another, because no rank set first_index. */
static inline bool sumac_mpi_numbers_in_order(const uint64_t *message) {
  return (uint32_t)message[HEADER_NUMBERING] == 0;
}

/* Refuses a merged message whose locations would depend on the order in which MPI merged. */
sumac_status sumac_mpi_check_numbering(const struct layout *layout, const uint64_t *message);

/* `right` becomes `left` followed by `right`, for a layout that is not summable. On a rank that has
 * failed, `layout` may be NULL. Accumulators that may be another operator's are left alone. */
void sumac_mpi_merge_messages(const struct layout *layout, int rank, const uint64_t *left,
                              uint64_t *right);
