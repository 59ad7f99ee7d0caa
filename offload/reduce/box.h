/* Dealing an expression's box to the threads of the box kernel. */
#pragma once

#include "offload/runtime/launch.h"

/* The number of teams; 0 if the task does not suit that kernel. */
int64_t sumac_make_box(const struct sumac_device *device, const struct sumac_task *task,
                       struct sumac_box *box);
