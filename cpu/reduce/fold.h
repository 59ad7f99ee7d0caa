/* Folding a stretch of the reduced space on one core. */
#pragma once

#include "cpu/blocks.h"
#include "cpu/scratch.h"

enum { SUMAC_ACCUMULATOR_BYTES = 2 * SUMAC_BLOCK_BYTES };

typedef struct {
  _Alignas(64) char bytes[SUMAC_ACCUMULATOR_BYTES];
} sumac_accumulators;

/* The functions below overwrite all of it but `all`, which is for their caller's accumulators. */
struct sumac_fold_room {
  struct sumac_block block;
  sumac_accumulators all, spare;
  sumac_block_buffer kept[SUMAC_MAX_INPUTS]; /* the elements that a mask lets through */
};
_Static_assert(sizeof(struct sumac_fold_room) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

/* How many outputs the functions below take at once. */
int64_t sumac_most_outputs(const struct sumac_task *task);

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
