/* Quantiles across ranks. Each round's counts are added up, and no element travels. */
#include "src/mpi/steps.h"

#include <sumac/detail/quantiles_across.h>

/* After the first message's header: the number of elements of one result. */
enum { LENGTH = SUMMABLE_HEADER_WORDS, FIRST_WORDS };

struct rounds {
  struct sumac_ranks ranks;
  struct group group;
  sumac_status ended_by; /* a failure that every rank knows of */
};

static sumac_status add_words(const struct group *group, uint64_t *words, int64_t count) {
  return sumac_mpi_status(
      sumac_mpi_allreduce_in_place(words, (int)count, MPI_UINT64_T, MPI_SUM, group, NULL));
}

/* A rank that has failed has no counts to send, so each sum waits until all have said they do. */
static sumac_status add_counts(struct sumac_ranks *ranks, uint64_t *words, int64_t count,
                               enum sumac_bin_method method) {
  (void)method;
  struct rounds *rounds = (struct rounds *)ranks;
  rounds->ended_by = sumac_mpi_agree(&rounds->group, SUMAC_OK);
  if (rounds->ended_by == SUMAC_OK)
    rounds->ended_by = add_words(&rounds->group, words, count);
  return rounds->ended_by;
}

/* Of checked arguments. Gives how many elements this rank has of each result. */
static uint64_t sign_call(struct signature *signature, const sumac_view *x, const double *fractions,
                          int count, const sumac_options *options) {
  sumac_mpi_sign(signature, TOPIC_CALL, CALL_QUANTILES);
  sumac_mpi_sign(signature, TOPIC_TYPE, (uint64_t)x->type);
  sumac_mpi_sign(signature, TOPIC_FLAGS, options->flags);
  sumac_mpi_sign_bytes(signature, TOPIC_SHAPE, fractions, (size_t)count * sizeof *fractions);
  uint64_t length = 1;
  for (int axis = 0; axis < x->rank; axis++) {
    bool is_reduced = options->axis_count == 0;
    for (int i = 0; i < options->axis_count; i++)
      is_reduced |= options->axes[i] == axis;
    if (is_reduced)
      length *= (uint64_t)x->extents[axis];
    else if (x->extents[axis] != 1)
      sumac_mpi_sign(signature, TOPIC_SHAPE, (uint64_t)x->extents[axis]);
  }
  return length;
}

sumac_status sumac_mpi_quantiles(sumac_queue *q, sumac_view x, const double *fractions, int count,
                                 sumac_view out, const sumac_options *options, MPI_Comm comm) {
  struct rounds rounds = {.ended_by = SUMAC_OK};
  sumac_status status = sumac_mpi_join(comm, &rounds.group);
  if (status != SUMAC_OK)
    return status;
  struct signature signature = {{0}};
  uint64_t words[FIRST_WORDS] = {0};
  status = sumac_mpi_settle(
      q, sumac_quantiles_across(q, &x, fractions, count, &out, options, &rounds.ranks));
  if (status == SUMAC_OK)
    words[LENGTH] = sign_call(&signature, &x, fractions, count, sumac_mpi_or_defaults(options));
  sumac_mpi_write_header(&signature, sumac_mpi_failure_word(rounds.group.rank, status), words);
  const sumac_status sent = add_words(&rounds.group, words, FIRST_WORDS);
  if (sent != SUMAC_OK || status != SUMAC_OK)
    return sent != SUMAC_OK ? sent : status;
  status = sumac_mpi_check_header(&signature, words, rounds.group.size);
  if (status != SUMAC_OK)
    return status;
  rounds.ranks = (struct sumac_ranks){add_counts, (int64_t)words[LENGTH]};
  status = sumac_quantiles_across(q, &x, fractions, count, &out, options, &rounds.ranks);
  return rounds.ended_by != SUMAC_OK ? status : sumac_mpi_agree(&rounds.group, status);
}
