/* Dealing segments to warps, or to tiles if the launch has a tiling. */
#pragma once

#include "offload/runtime/launch.h"

/* Finds where each of the `shares` begins, from launch.first on. If that is 0, it also refuses bad
 * offsets. */
sumac_status sumac_deal_segments(struct sumac_device *device, const struct sumac_task *task,
                                 int64_t shares, struct sumac_launch launch);
