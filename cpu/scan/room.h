/* What a thread scans in, and how results leave it. */
#pragma once

#include "cpu/blocks.h"
#include "cpu/scratch.h"

struct sumac_scan_room {
  struct sumac_block block;
  struct sumac_cursor first; /* of a line's chunk */
  sumac_any_value before, sum;
  sumac_block_buffer accumulators;
  _Alignas(64) char results[2 * SUMAC_BLOCK_BYTES]; /* or a chunk's prefixes */
};
_Static_assert(sizeof(struct sumac_scan_room) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

/* Whether a kernel can write results along this step where they belong. */
bool sumac_scans_in_place(const struct sumac_task *task, const struct sumac_cursor *step);

/* Whether the operator is a mean, a spread, a product or a log-sum-exp that has vector kernels.
 * Their bits depend on where a line is cut. */
bool sumac_scans_in_lanes(const struct sumac_task *task);

/* How many elements the room holds, with their results. */
int64_t sumac_scan_capacity(const struct sumac_task *task);

/* Writes the room's results to rows of the output, and to each of the `layers` (may be NULL) of
 * those. It may overwrite the block. */
void sumac_store_scanned(const struct sumac_task *task, struct sumac_cursor first, int64_t step,
                         int64_t width, const struct sumac_rows *rows,
                         const struct sumac_rows *layers, struct sumac_scan_room *room);

/* Writes the totals of neighbouring lines, if the task has any, from the room's accumulators. */
void sumac_store_totals(const struct sumac_task *task, struct sumac_cursor first, int64_t count,
                        struct sumac_scan_room *room);
