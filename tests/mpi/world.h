/* What the MPI tests share. Every rank draws the same whole array from a seed and passes its own
 * part, so each can work out the answer alone. */
#ifndef TESTS_MPI_WORLD_H
#define TESTS_MPI_WORLD_H

#include "support/harness.h"
#include "support/random.h"

#include <sumac/mpi.h>

#define WORLD MPI_COMM_WORLD

extern int my_rank, rank_count;

/* The queue under test: a device on even ranks that have one, and else the CPU. */
extern sumac_queue *queue;
extern sumac_queue_options queue_options;

/* For working out the answers. */
extern sumac_queue *cpu;

/* Reductions and scans that MPI has been asked for, and the bytes in the latest. */
extern _Atomic int collectives, message_bytes;

/* Since a test set them to 0: the bytes in the largest of those, and all from aligned_alloc(). */
extern _Atomic int largest_message_bytes;
extern _Atomic size_t allocated_bytes;

/* While set, aligned_alloc() fails. */
extern bool out_of_memory;

struct share {
  int64_t first, n;
};

/* This rank's part of n elements, cut at random places. Parts are often empty. */
struct share draw_share(rng *r, int64_t n);

static inline sumac_view part_of(sumac_view whole, struct share share) {
  return sumac_box(whole, &share.first, &share.n);
}

static inline bool takes_y(sumac_builtin number) {
  return number == SUMAC_BUILTIN_DOT || number == SUMAC_BUILTIN_DOTC ||
         number == SUMAC_BUILTIN_EXACT_DOT || number == SUMAC_BUILTIN_COVARIANCE ||
         (number >= SUMAC_BUILTIN_DISTANCE_L1 && number <= SUMAC_BUILTIN_DISTANCE_MAX);
}

/* Fails unless every rank has these same bytes. */
void assert_same_on_all_ranks(const void *bytes, size_t size);

/* skip_because(), for a reason that holds on every rank. */
_Noreturn void skip_on_all_ranks(const char *reason);

/* x -> scale * x + shift, composed in order: it does not commute. */
struct affine {
  uint64_t scale, shift;
};
const sumac_op *compose_operator(void);
struct affine compose_all(const uint64_t *x, int64_t n);

/* Of doubles: gain * the sum of x[i] * i, with a pointer to the gain as its arguments. */
const sumac_op *moment_operator(void);

/* Fused expressions over (i + offset - 40)^2, with a pointer to the int64_t offset as arguments. */
const sumac_op *parabola_exact_sum(void);
const sumac_op *parabola_argmin(void);

struct test_list {
  const struct CMUnitTest *tests;
  int count;
};
extern const struct test_list agreement_tests, bin_tests, caller_tests, error_tests, exact_tests,
    piece_tests, precision_tests, quantile_tests, reduction_tests, request_tests, scan_tests;

#endif
