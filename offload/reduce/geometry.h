/* Dealing a plan to the threads of the fold kernel. */
#pragma once

#include "offload/runtime/launch.h"

/* For a task with offsets, only an exact operator's: each output is a segment. */
void sumac_make_geometry(const struct sumac_device *device, const struct sumac_task *task,
                         struct sumac_geometry *geometry, struct sumac_grid *grid);
