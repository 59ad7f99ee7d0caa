/* Folding a stretch of the reduced space on one core. */
#pragma once

#include "cpu/blocks.h"
#include "cpu/columns.h"
#include "cpu/scratch.h"
#include "cpu/select/kernels.h"

/* For the elements of one input that a mask lets through. */
enum { SUMAC_KEPT_BYTES = SUMAC_BLOCK_BYTES / 2 };
typedef char sumac_kept_buffer[SUMAC_KEPT_BYTES];

/* The functions below overwrite all of it but `all`, which is for their caller's accumulators. */
struct sumac_fold_room {
  struct sumac_block block;
  sumac_block_buffer all, spare;
  _Alignas(64) sumac_kept_buffer kept[SUMAC_MAX_INPUTS];
};
_Static_assert(sizeof(struct sumac_fold_room) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

/* Moves the elements that count together, for the fastest kernels. They lose their indices. The run
 * has sumac_most_kept() at most. */
struct sumac_run sumac_keep_marked(const struct sumac_operator *bound, struct sumac_run run,
                                   const uint8_t *mask, struct sumac_marks *marks,
                                   sumac_kept_buffer *kept);
int64_t sumac_most_kept(const struct sumac_op *op);

/* Appends the elements of a run that count. A user's operator may not use their indices. */
void sumac_fold_masked(const struct sumac_operator *bound, const struct sumac_run *run,
                       const uint8_t *mask, void *accumulator, sumac_kept_buffer *buffers);

/* The task or, if a kernel skips the NaNs of its runs by itself, one that leaves them to that. */
const struct sumac_task *sumac_leave_nans_to_kernel(struct sumac_cpu_scratch *scratch,
                                                    const struct sumac_task *task,
                                                    int64_t run_length);

/* Appends elements begin .. end - 1 of the output that starts at `start`, along its rows. */
void sumac_fold_along(const struct sumac_task *task, struct sumac_cursor start, int64_t begin,
                      int64_t end, void *accumulator, struct sumac_fold_room *room);

/* The same for `width` neighbouring outputs, one after the other. */
void sumac_fold_each_along(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                           int64_t begin, int64_t end, void *accumulators,
                           struct sumac_fold_room *room);

/* The same for `width` neighbouring outputs, with the vectors across them. */
void sumac_fold_across(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                       int64_t begin, int64_t end, void *accumulators,
                       struct sumac_fold_room *room);

/* The same for a block of slabs. */
void sumac_fold_slabs(const struct sumac_columns *slabs, struct sumac_cursor start, int64_t width,
                      int64_t begin, int64_t end, void *accumulators, struct sumac_fold_room *room);
