/* The elements of a reduction by index, in blocks that any thread can load. */
#pragma once

#include "cpu/bins/kernels.h"

/* A block is a stretch of one axis. */
struct sumac_bin_walk {
  const struct sumac_task *task;
  const struct sumac_bin_loops *loops;
  int axis;
  int64_t inner; /* blocks side by side, along the axes before that one */
  struct sumac_space blocks;
  const uint32_t *bins_of_values; /* NULL unless they are tabled */
};

void sumac_begin_bin_walk(const struct sumac_task *task, struct sumac_bin_walk *walk);

/* Loads and prepares the block of this number. A survey needs no indices. */
void sumac_load_bin_block(const struct sumac_bin_walk *walk, int64_t number,
                          struct sumac_bin_block *block);

/* A long histogram of a narrow type looks each value's bin up in a table. This gives the table's
 * length, or 0 if it needs none. */
int64_t sumac_count_tabled_values(const struct sumac_task *task);
void sumac_table_values(struct sumac_bin_walk *walk, uint32_t *table,
                        struct sumac_bin_block *block);
