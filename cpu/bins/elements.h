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
};

void sumac_begin_bin_walk(const struct sumac_task *task, struct sumac_bin_walk *walk);

/* Loads and prepares the block of this number. A survey needs no indices. */
void sumac_load_bin_block(const struct sumac_bin_walk *walk, int64_t number,
                          struct sumac_bin_block *block);
