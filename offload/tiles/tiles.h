/* Launching the tiled kernels. Each takes a launch that sumac_begin_launch() has begun. */
#pragma once

#include "offload/runtime/launch.h"

/* Points the launch at its tiling, and gives the grid of the tiled reduction. */
sumac_status sumac_aim_tile_fold(struct sumac_device *device, const struct sumac_task *task,
                                 struct sumac_launch *launch, struct sumac_grid *grid);

/* For offsets, which it checks, or for keys. The launch has its layout. */
sumac_status sumac_run_tile_segments(struct sumac_device *device, const struct sumac_task *task,
                                     struct sumac_launch launch);

/* It leaves out the totals of segments. */
sumac_status sumac_run_tile_scan(struct sumac_device *device, const struct sumac_task *task,
                                 struct sumac_launch launch);

/* Whether an exact task is better estimated first: see <sumac/detail/estimate.h>. */
bool sumac_suits_estimates(const struct sumac_task *task);

/* Runs the estimate, and then has `exact`, the launch that follows, heed its doubts. */
sumac_status sumac_run_estimate(struct sumac_device *device, const struct sumac_task *task,
                                struct sumac_launch *exact);
