/* Dealing a task's outputs, or a scan's lines, to blocks of neighbours. Vectors go across those. */
#pragma once

#include "cpu/blocks.h"

struct sumac_columns {
  const struct sumac_task *task; /* a block lies along its first kept axis */
  int64_t width, count;          /* of a block, and of the blocks */
  int64_t per_row;               /* blocks along that axis */
  int64_t nearer;                /* points of the kept axes that come before it in memory */
  /* A block of slabs has all of this axis at each of its points, and the task lacks it. Other
   * blocks have an extent of 1 here. */
  struct sumac_axis narrow;
};

/* The first axis that fills a vector, or else the longest. */
int sumac_long_axis(const struct sumac_space *kept);

/* The same, or the first of all if its narrow rows make long runs. */
int sumac_column_axis(const struct sumac_task *task);

/* Whether the first kept axis and the first reduced one have the elements to repay a block. */
bool sumac_fills_block(const struct sumac_plan *plan);

/* Has blocks lie along that axis. The task may be copied to `turned`, which must outlive them. */
struct sumac_columns sumac_choose_columns(const struct sumac_task *task, int axis,
                                          struct sumac_task *turned);

/* Whether the first kept axis is too short for vectors, so that blocks should span two. */
bool sumac_suits_slabs(const struct sumac_task *task);

/* How many outputs such a block should have, if it holds `capacity` elements and `rows` suit it. */
int64_t sumac_slab_columns(const struct sumac_task *task, int64_t capacity, int64_t rows);

/* Such blocks, cut so that each has `most` outputs at most. The task is copied to `turned`. */
struct sumac_columns sumac_choose_slabs(const struct sumac_task *task, int64_t most,
                                        struct sumac_task *turned);

/* Loads up to `most` rows of a block of slabs, from number `begin` on. */
void sumac_load_slabs(const struct sumac_columns *slabs, struct sumac_cursor start, int64_t width,
                      int64_t begin, int64_t most, struct sumac_block *block);

/* sumac_start_accumulators() and sumac_store_results() for a block of either kind. */
void sumac_start_block(const struct sumac_columns *columns, struct sumac_cursor start,
                       int64_t width, void *accumulators);
void sumac_store_block(const struct sumac_columns *columns, int port, struct sumac_cursor start,
                       int64_t width, const void *accumulators);

/* Gives blocks this many outputs at most. */
void sumac_cut_columns(struct sumac_columns *columns, int64_t width);

/* The most that suit a block that is read `rows` rows at a time. */
int64_t sumac_column_capacity(const struct sumac_task *task, int64_t rows);

/* How many accumulators a thread's room holds. */
int64_t sumac_most_outputs(const struct sumac_task *task);

/* The start of a block, and how many outputs it has. Neighbours in memory follow each other. */
int64_t sumac_find_block(const struct sumac_columns *columns, int64_t block,
                         struct sumac_cursor *start);
