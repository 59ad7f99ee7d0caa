/* Between a task's arrays and the kernels, which read and write only adjacent elements of their own
 * types. Anything else passes through small buffers that stay in the first-level cache. */
#pragma once

#include "cpu/tuning.h"
#include "src/core/task.h"

enum { SUMAC_BLOCK_BYTES = 16 << 10, SUMAC_MOST_COLUMNS = 2048 };

typedef struct {
  _Alignas(64) char bytes[SUMAC_BLOCK_BYTES];
} sumac_block_buffer;

/* Rows of elements, ready for a kernel. */
struct sumac_block {
  struct sumac_run run;
  struct sumac_rows rows;
  const uint8_t *mask; /* NULL if every element counts */
  sumac_block_buffer buffers[SUMAC_MAX_INPUTS + 1];
  sumac_block_buffer unconverted;
};

/* Points a copy of `whole` at a part of it. Copying all of it again would stall the kernel's loads.
 */
static inline void sumac_aim_at_part(const struct sumac_op *op, const struct sumac_run *whole,
                                     int64_t begin, int64_t end, struct sumac_run *part) {
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    if (input < op->inputs)
      part->input[input] = (const char *)whole->input[input] + begin * op->input_size;
  part->index = whole->index + begin * whole->index_step;
  part->count = end - begin;
}

/* Starts elements on their way from memory. They may lie beyond the run. */
static inline void sumac_ask_for_run(const struct sumac_op *op, const struct sumac_run *run,
                                     int64_t begin, int64_t end) {
  for (int input = 0; run->fetch != SUMAC_FROM_CACHE && input < op->inputs; input++)
    for (int64_t byte = begin * op->input_size; byte < end * op->input_size; byte += 64)
      __builtin_prefetch((const void *)((uintptr_t)run->input[input] + (uintptr_t)byte), 0, 2);
}

/* Whether some elements may not count. */
bool sumac_drops_elements(const struct sumac_task *task);

/* Whether blocks then have a mask. Most built-in operators get fillers instead: see drop.h. */
bool sumac_is_filtered(const struct sumac_task *task);

/* How many elements one block can have, when its rows run along `step`. */
int64_t sumac_block_capacity(const struct sumac_task *task, const struct sumac_cursor *step);

/* The same for a block that goes through the buffers. */
int64_t sumac_packed_capacity(const struct sumac_task *task);

/* Whether such rows, each `pitch` from the last, are one run where they lie. */
bool sumac_rows_follow(const struct sumac_task *task, const struct sumac_cursor *step,
                       int64_t width, const struct sumac_cursor *pitch);

enum sumac_fetch sumac_fetch_for(const struct sumac_task *task);

/* `rows` may be NULL for one row. */
void sumac_load_block(const struct sumac_task *task, struct sumac_cursor first,
                      const struct sumac_cursor *step, int64_t width, const struct sumac_rows *rows,
                      struct sumac_block *block);

/* The same, with each row straight behind the last. `layers` (may be NULL) repeats all the rows,
 * whose indices just go on. Unless they follow each other already, they must fit the buffers. */
void sumac_load_dense_block(const struct sumac_task *task, struct sumac_cursor first,
                            const struct sumac_cursor *step, int64_t width,
                            const struct sumac_rows *rows, const struct sumac_rows *layers,
                            struct sumac_block *block);

/* The same with rows, their layers and repeats of those, always in the buffers. */
void sumac_load_box(const struct sumac_task *task, struct sumac_cursor first,
                    const struct sumac_cursor *step, int64_t width, const struct sumac_rows rows[3],
                    struct sumac_block *block);

/* Whether a box of slabs is best copied one slab at a time: each has `count` rows, `pitch` apart.
 */
static inline bool sumac_copies_by_slabs(int64_t count, int64_t pitch, int64_t slab_pitch,
                                         int64_t size) {
  return count >= COLUMNS_PACKED_ROWS && pitch < slab_pitch &&
         count * pitch * size >= COLUMNS_LEAST_SLAB_BYTES;
}

/* Whether the indices along an axis go on from those of the axis before, or are not used. */
static inline bool sumac_continues_indices(const struct sumac_axis *axis) {
  return axis->step.at[SUMAC_INDEX] == axis[-1].extent * axis[-1].step.at[SUMAC_INDEX];
}

/* Up to `most` points from number `begin` on, as rows along `axis`. If those are all that it has,
 * layers of them follow along the next axis, unless that would spoil their indices. */
void sumac_take_rows(const struct sumac_space *space, int axis, int64_t begin, int64_t most,
                     struct sumac_rows *rows, struct sumac_rows *layers);

/* Finishes accumulators into the outputs or totals (`port`) at `offset`, `step` apart. With a
 * `before`, which only scans have, that precedes each. */
void sumac_store_results(const struct sumac_task *task, int port, int64_t offset, int64_t step,
                         const void *before, const void *accumulators, int64_t count);

/* The same for narrow rows of outputs, whose accumulators follow each other. */
void sumac_store_rows_of_results(const struct sumac_task *task, int port, int64_t offset,
                                 int64_t step, int64_t width, const struct sumac_rows *rows,
                                 const void *accumulators);

/* The initial values, or else identities, of `count` outputs along the first kept axis. */
void sumac_start_accumulators(const struct sumac_task *task, struct sumac_cursor first,
                              void *accumulators, int64_t count);

/* What reading so many elements costs, in bytes, for sumac_cpu_threads(). */
int64_t sumac_cost(const struct sumac_task *task, int64_t elements);

/* Zeros, for fold_columns when no column has an index of its own. */
extern const int64_t sumac_same_index[SUMAC_MOST_COLUMNS];
