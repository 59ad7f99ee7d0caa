/* Choosing the tiles of a task; see <sumac/detail/tiling.h>. */
#pragma once

#include "offload/runtime/launch.h"

/* Of the accumulators of the tiled kernels. */
int sumac_tiled_accumulator_size(const struct sumac_op *op);

/* For the kernel of the task's kind. Gives the bytes of team memory that it takes, of `room`. A
 * multiprocessor holds `resident` teams with that much. */
int sumac_make_tiling(const struct sumac_device *device, const struct sumac_task *task, int room,
                      int resident, struct sumac_tiling *tiling);

/* For the kernels whose teams take jobs. */
int64_t sumac_teams_for_jobs(const struct sumac_device *device, const struct sumac_tiling *tiling);
