/* Laying the tile of some lengths out in team memory. */
#pragma once

#include "src/core/task.h"

/* The axes along which a port moves, by the size of their steps. Gives their number. */
int sumac_order_axes(const struct sumac_tiling *tiling, int port, uint8_t *axes);

/* Fills in the ports, the slots and the steps in team memory, and gives the bytes of all.
 * Neighbouring threads read along `crossed`, which may be no axis. */
int64_t sumac_lay_out_tile(const struct sumac_task *task, int crossed, int slot_bytes,
                           struct sumac_tiling *tiling);
