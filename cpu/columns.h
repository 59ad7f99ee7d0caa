/* Dealing a task's outputs, or a scan's lines, to blocks of neighbours. Vectors go across those. */
#pragma once

#include "src/core/task.h"

struct sumac_columns {
  const struct sumac_task *task; /* a block lies along its first kept axis */
  int64_t width, count;          /* of a block, and of the blocks */
  int64_t per_row;               /* blocks along that axis */
  int64_t nearer;                /* points of the kept axes that come before it in memory */
};

/* The first axis that fills a vector, or else the longest. */
int sumac_long_axis(const struct sumac_space *kept);

/* The same, or the first of all if its narrow rows make long runs. */
int sumac_column_axis(const struct sumac_task *task);

/* Has blocks lie along that axis. The task may be copied to `turned`, which must outlive them. */
struct sumac_columns sumac_choose_columns(const struct sumac_task *task, int axis,
                                          struct sumac_task *turned);

/* Gives blocks this many outputs at most. */
void sumac_cut_columns(struct sumac_columns *columns, int64_t width);

/* The most that suit a block that is read `rows` rows at a time. */
int64_t sumac_column_capacity(const struct sumac_task *task, int64_t rows);

/* How many accumulators a thread's room holds. */
int64_t sumac_most_outputs(const struct sumac_task *task);

/* The start of a block, and how many outputs it has. Neighbours in memory follow each other. */
int64_t sumac_find_block(const struct sumac_columns *columns, int64_t block,
                         struct sumac_cursor *start);
