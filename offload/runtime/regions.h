/* Running a launcher. Its `target` region calls what it takes for libomptarget, and on NVIDIA the
 * library answers in its place, with a launch on the context's stream. */
#pragma once

#include "offload/runtime/scratch.h"

sumac_status sumac_launch(struct sumac_device *device, sumac_launcher *launcher,
                          struct sumac_grid grid, struct sumac_launch *launch);

/* How much team memory a kernel with teams of so many threads should take at most. */
sumac_status sumac_ask_team_bytes(struct sumac_device *device, sumac_launcher *launcher,
                                  int threads, int *team_bytes);
