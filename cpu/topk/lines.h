/* What the methods for many lines share. Their tasks have one reduced axis, and a *place* is a
 * position along it. A block of lines lies along the first kept axis. */
#pragma once

#include "cpu/convert/convert.h"
#include "src/core/task.h"

/* Copies `rows` elements of each line from a port, as they are. Those of a line are to.pitch apart.
 */
void sumac_load_lines(const struct sumac_task *task, int port, struct sumac_cursor first,
                      int64_t lines, int64_t rows, struct sumac_matrix to);

/* Elements of the task's mask (or NULL) as adjacent bytes: themselves, or else in `room`. */
const uint8_t *sumac_mask_in_bytes(const struct sumac_task *task, const void *flags, int64_t step,
                                   int64_t count, uint8_t *room);

/* Writes the outputs of some lines. Slot s of line c has its element at
 * places[c * line_step + s * slot_step], or none if that is -1. */
void sumac_write_places(const struct sumac_task *task, struct sumac_cursor first, int64_t lines,
                        const int32_t *places, int64_t line_step, int64_t slot_step);
