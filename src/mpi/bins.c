/* Reductions by index, whose cells merge by MPI's own operations on integers. */
#include "src/mpi/steps.h"
#include "src/ops/rows.h"

#include <stdlib.h>
#include <sumac/detail/across.h>

/* The words that follow the first message's header. */
enum { ELEMENTS = SUMMABLE_HEADER_WORDS, NUMBERED, OPENING_WORDS };

/* A collective in which the ranks learn whether all can go on, and add up their other words. */
static sumac_status open_call(const struct group *group, const struct signature *signature,
                              sumac_status status, uint64_t *words) {
  sumac_mpi_write_header(signature, sumac_mpi_failure_word(group->rank, status), words);
  const int code =
      sumac_mpi_allreduce_in_place(words, OPENING_WORDS, MPI_UINT64_T, MPI_SUM, group, NULL);
  if (code != MPI_SUCCESS)
    return sumac_mpi_status(code);
  return status != SUMAC_OK ? status : sumac_mpi_check_header(signature, words, group->size);
}

static void flip_signs(uint64_t *words, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    words[i] ^= SUMAC_SIGN_BIT;
}

/* Some MPIs compare unsigned words as signed ones, so a maximum is taken as that. */
static sumac_status merge_words(const struct group *group, uint64_t *words, int64_t count,
                                enum sumac_bin_method method) {
  const bool compares = method == SUMAC_BIN_MAX;
  MPI_Op op = compares                  ? MPI_MAX
              : method == SUMAC_BIN_OR  ? MPI_BOR
              : method == SUMAC_BIN_XOR ? MPI_BXOR
                                        : MPI_SUM;
  flip_signs(words, compares ? count : 0);
  const int code = sumac_mpi_allreduce_in_place(
      words, (int)count, compares ? MPI_INT64_T : MPI_UINT64_T, op, group, NULL);
  flip_signs(words, compares ? count : 0);
  return sumac_mpi_status(code);
}

struct meeting {
  struct sumac_ranks ranks;
  struct group group;
  bool has_ended; /* with a failure that every rank knows of */
};

/* A rank that has failed since the last merge answers this one's agreement with its last. */
static sumac_status meet(struct sumac_ranks *ranks, uint64_t *words, int64_t count,
                         enum sumac_bin_method method) {
  struct meeting *meeting = (struct meeting *)ranks;
  sumac_status status = sumac_mpi_agree(&meeting->group, SUMAC_OK);
  if (status == SUMAC_OK)
    status = merge_words(&meeting->group, words, count, method);
  meeting->has_ended = status != SUMAC_OK;
  return status;
}

/* Edges are in order, so sums of their bits tell one set from another, wherever they live. */
static sumac_status sign_edges(sumac_queue *q, sumac_view edges, struct signature *signature) {
  uint64_t sums[2];
  sumac_mpi_sign(signature, TOPIC_TYPE, (uint64_t)edges.type);
  edges.type = SUMAC_U8 + __builtin_ctzll(sumac_type_size(edges.type));
  sumac_status status = SUMAC_OK;
  for (int i = 0; i < 2 && status == SUMAC_OK; i++)
    status = sumac_mpi_settle(q, sumac_reduce(q, i ? SUMAC_SUMSQ : SUMAC_SUM, edges,
                                              sumac_on_host(SUMAC_SCALAR(&sums[i])), NULL));
  if (status == SUMAC_OK)
    sumac_mpi_sign_bytes(signature, TOPIC_SHAPE, sums, sizeof sums);
  return status;
}

struct call {
  sumac_queue *q;
  const sumac_op *op;
  const sumac_view *x, *indices, *edges, *out;
};

static sumac_status check_and_sign(const struct call *call, sumac_options options,
                                   struct signature *signature) {
  options.flags |= SUMAC_CHECK_ONLY;
  sumac_status status = sumac_bin_across(call->q, call->op, call->x, call->indices, call->edges,
                                         call->out, &options, NULL);
  if (status == SUMAC_OK)
    status = sumac_queue_wait(call->q);
  if (status != SUMAC_OK)
    return status;
  sumac_mpi_sign(signature, TOPIC_CALL, call->edges ? CALL_HISTOGRAM : CALL_BY_INDEX);
  sumac_mpi_sign_bytes(signature, TOPIC_SHAPE, call->out->extents,
                       (size_t)call->out->rank * sizeof(int64_t));
  sumac_mpi_sign(signature, TOPIC_SHAPE, (uint64_t)options.first_bin);
  sumac_mpi_sign(signature, TOPIC_FLAGS, options.flags & SUMAC_SKIP_NAN);
  if (call->edges) {
    sumac_mpi_sign(signature, TOPIC_TYPE, (uint64_t)options.weights.type);
    return sign_edges(call->q, *call->edges, signature);
  }
  sumac_mpi_sign_operator(signature, call->op, sumac_mpi_input_type(call->op, call->x),
                          sumac_mpi_is_given(&options.weights));
  return SUMAC_OK;
}

static sumac_status bin_across(const struct call *call, const sumac_options *given, MPI_Comm comm) {
  struct meeting meeting = {.ranks.merge = meet};
  sumac_status status = sumac_mpi_join(comm, &meeting.group);
  if (status != SUMAC_OK)
    return status;
  struct signature signature = {{0}};
  uint64_t words[OPENING_WORDS] = {0};
  sumac_options options = {0};
  given = sumac_mpi_or_defaults(given);
  status = sumac_mpi_check_options(given);
  if (status == SUMAC_OK) {
    options = sumac_mpi_copy_options(given, true);
    status = check_and_sign(call, options, &signature);
  }
  if (status == SUMAC_OK) {
    words[ELEMENTS] =
        (uint64_t)sumac_mpi_elements(sumac_mpi_is_given(call->x) ? call->x : call->indices);
    words[NUMBERED] = options.first_index != 0;
  }
  status = open_call(&meeting.group, &signature, status, words);
  if (status == SUMAC_OK && !call->edges && !words[NUMBERED] &&
      sumac_locates(sumac_row_of(call->op->builtin)))
    status = sumac_mpi_first_index(sumac_mpi_elements(call->indices), &options.first_index, comm);
  if (status != SUMAC_OK)
    return status;
  meeting.ranks.elements = (int64_t)words[ELEMENTS];
  status = sumac_bin_across(call->q, call->op, call->x, call->indices, call->edges, call->out,
                            &options, &meeting.ranks);
  return meeting.has_ended ? status : sumac_mpi_agree(&meeting.group, status);
}

sumac_status sumac_mpi_reduce_by_index(sumac_queue *q, const sumac_op *op, sumac_view x,
                                       sumac_view indices, sumac_view out,
                                       const sumac_options *options, MPI_Comm comm) {
  return bin_across(&(struct call){q, op, &x, &indices, NULL, &out}, options, comm);
}

sumac_status sumac_mpi_histogram(sumac_queue *q, sumac_view x, sumac_view edges, sumac_view out,
                                 const sumac_options *options, MPI_Comm comm) {
  return bin_across(&(struct call){q, NULL, &x, NULL, &edges, &out}, options, comm);
}

/* Digits travel in halves, whose sums cannot overflow. False if a bin's sum outgrows its digits. */
static bool join_halves(int64_t *digits, int64_t bins, int depth) {
  bool fits = true;
  for (int64_t bin = 0; bin < bins; bin++) {
    __int128_t carry = 0;
    for (int64_t i = bin * depth; i < (bin + 1) * depth; i++) {
      carry += digits[2 * i] + digits[2 * i + 1] * ((__int128_t)1 << 32);
      digits[i] = (int64_t)carry;
      carry = (carry - digits[i]) >> 64;
    }
    fits &= carry == 0;
  }
  return fits;
}

static void split_digits(int64_t *digits, int64_t count) {
  for (int64_t i = count - 1; i >= 0; i--) {
    digits[2 * i + 1] = digits[i] >> 32;
    digits[2 * i] = digits[i] & UINT32_MAX;
  }
}

/* It does nothing once this rank has failed, though the rank must still take part. */
static sumac_status copy_words(sumac_status status, sumac_queue *q, void *to, const void *from,
                               int64_t count) {
  return status != SUMAC_OK
             ? status
             : sumac_mpi_settle(q, sumac_copy(q, to, from, (size_t)count * sizeof(int64_t)));
}

static sumac_status merge_digits(const struct group *group, sumac_queue *q, sumac_bins bins,
                                 int64_t *room) {
  const int64_t piece = PIECE_BYTES / (2 * sizeof *room) / (size_t)bins.depth;
  sumac_status status = SUMAC_OK, merged = SUMAC_OK;
  bool fits = true;
  for (int64_t first = 0; first < bins.count && merged == SUMAC_OK; first += piece) {
    const int64_t some = sumac_lesser(piece, bins.count - first), count = some * bins.depth;
    int64_t *const home = bins.words + SUMAC_BINS_HEADER_WORDS_ + first * bins.depth;
    status = copy_words(status, q, room, home, count);
    split_digits(room, count);
    merged = merge_words(group, (uint64_t *)room, 2 * count, SUMAC_BIN_ADD);
    fits &= join_halves(room, some, bins.depth);
    status = copy_words(status, q, home, room, count);
  }
  status = copy_words(status, q, room, bins.words, SUMAC_BINS_HEADER_WORDS_);
  if (merged == SUMAC_OK)
    merged = merge_words(group, (uint64_t *)room, SUMAC_BINS_HEADER_WORDS_, SUMAC_BIN_MAX);
  if (!fits)
    room[SUMAC_BINS_STRAY_TERM_] = (int64_t)SUMAC_INFINITY_BITS;
  status = copy_words(status, q, bins.words, room, SUMAC_BINS_HEADER_WORDS_);
  if (status == SUMAC_OK && !fits)
    status = sumac_fail(SUMAC_ERROR_DATA, "bins: a sum is beyond 2^62 of their largest terms");
  return merged != SUMAC_OK ? merged : sumac_mpi_agree(group, status);
}

sumac_status sumac_mpi_merge_bins(sumac_queue *q, sumac_bins bins, MPI_Comm comm) {
  struct group group;
  sumac_status status = sumac_mpi_join(comm, &group);
  if (status != SUMAC_OK)
    return status;
  struct signature signature = {{0}};
  sumac_mpi_sign(&signature, TOPIC_CALL, CALL_MERGE_BINS);
  const int32_t shape[] = {bins.count, bins.lowest, bins.highest};
  sumac_mpi_sign_bytes(&signature, TOPIC_SHAPE, shape, sizeof shape);
  struct buffer room = {NULL, 0};
  status = bins.words ? sumac_queue_wait(q)
                      : sumac_fail(SUMAC_ERROR_ARGUMENT,
                                   "bins: they have not been created, or are destroyed");
  if (status == SUMAC_OK)
    status = sumac_mpi_reserve(&room, PIECE_BYTES);
  status = open_call(&group, &signature, status, (uint64_t[OPENING_WORDS]){0});
  if (status == SUMAC_OK && room.data)
    status = merge_digits(&group, q, bins, room.data);
  free(room.data);
  return status;
}
