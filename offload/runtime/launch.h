/* From a task to a kernel's parameters. */
#pragma once

#include "offload/runtime/regions.h"
#include <sumac/detail/path.h>

/* The logarithm of the least power of two that is not below n. */
static inline int sumac_log_above(int64_t n) {
  return n > 1 ? 64 - __builtin_clzll((uint64_t)n - 1) : 0;
}

static inline struct sumac_grid sumac_grid_of(const struct sumac_device *device, int64_t teams,
                                              int team_bytes) {
  return (struct sumac_grid){device->number, (int32_t)teams, team_bytes, SUMAC_TEAM_THREADS};
}

static inline sumac_status sumac_launch_teams(struct sumac_device *device, sumac_launcher *launcher,
                                              int64_t teams, int team_bytes,
                                              struct sumac_launch *launch) {
  return sumac_launch(device, launcher, sumac_grid_of(device, teams, team_bytes), launch);
}

/* Sets what all of an operator's kernels take from a task: arrays, arguments, flags and scratch. */
sumac_status sumac_begin_launch(struct sumac_device *device, const struct sumac_task *task,
                                struct sumac_launch *launch);

/* For a kernel that has no plan: points the launch at the task's first initial value. */
void sumac_aim_initial(const struct sumac_task *task, struct sumac_launch *launch);

/* Sends the task's plan and a geometry, and points the launch at them. */
sumac_status sumac_send_layout(struct sumac_device *device, const struct sumac_task *task,
                               const struct sumac_geometry *geometry, struct sumac_launch *launch);

/* Copies just the axes that a space has into a zeroed one, so that equal spaces have equal bytes.
 */
void sumac_copy_space(struct sumac_space *to, const struct sumac_space *from);

/* Fills in a zeroed path, for a space of under 2^31 points. */
void sumac_make_path(const struct sumac_space *space, int port, struct sumac_path *path);

/* Whether an input, the mask or the output has another type than the kernels' own. */
static inline bool sumac_needs_conversion(const struct sumac_task *task) {
  bool converts = false;
  for (int port = 0; port <= SUMAC_OUT; port++)
    converts |= task->ports[port].data && task->ports[port].conversion.count > 0;
  return converts;
}
