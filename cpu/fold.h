/* Folding a stretch of the reduced space on one core. */
#ifndef SUMAC_CPU_FOLD_H
#define SUMAC_CPU_FOLD_H

#include "cpu/blocks.h"

enum { SUMAC_ACCUMULATOR_BYTES = 2 * SUMAC_BLOCK_BYTES };

typedef struct {
  _Alignas(64) char bytes[SUMAC_ACCUMULATOR_BYTES];
} sumac_accumulators;

/* How many outputs the functions below take at once. */
int64_t sumac_most_outputs(const struct sumac_task *task);

/* Appends elements begin .. end - 1 of the output that starts at `start`, along its rows. */
void sumac_fold_along(const struct sumac_task *task, struct sumac_cursor start, int64_t begin,
                      int64_t end, void *accumulator, struct sumac_block *block);

/* The same for `width` neighbouring outputs, one after the other. */
void sumac_fold_each_along(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                           int64_t begin, int64_t end, void *accumulators,
                           struct sumac_block *block);

/* The same for `width` neighbouring outputs, with the vectors across them. */
void sumac_fold_across(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                       int64_t begin, int64_t end, void *accumulators, struct sumac_block *block);

#endif
