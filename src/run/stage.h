/* Staging: giving an executor a dense copy of a port that it cannot use as it is, because it lives
 * elsewhere or has a type that the kernels do not take. */
#pragma once

#include "src/run/workspace.h"

/* For a function with large locals, which would otherwise stay on the stack under its caller's
 * other work. A call may take 32 KiB in all. */
#define SUMAC_OWN_FRAME __attribute__((noinline))

/* What the staged ports of one piece may take together. */
enum { SUMAC_STAGE_BYTES = 6 << 20 };

/* Where a job runs. It is passed by value, so room that a function takes is free on its return. */
struct sumac_stage {
  struct sumac_workspace *workspace;
  struct sumac_site site;
  size_t used;
};

/* Runs a task, or a piece of one. */
typedef sumac_status sumac_runner(struct sumac_stage stage, const struct sumac_task *task);

/* For a task with nothing to stage. */
sumac_runner sumac_run_directly;

/* The room that staging takes for each element of a task, and for each output or line. */
struct sumac_footprint {
  int64_t element, output;
};

struct sumac_footprint sumac_footprint_of(struct sumac_stage stage, const struct sumac_task *task);

static inline bool sumac_stages(struct sumac_footprint footprint) {
  return footprint.element || footprint.output;
}

/* Gets all the buffers that staging can need, so that running out of memory is found before the
 * first output is written. */
sumac_status sumac_reserve_stage(struct sumac_stage stage);

/* Room that both the executor and `home` (a device or SUMAC_HOST) can reach. */
sumac_status sumac_stage_room(struct sumac_stage *stage, int home, size_t bytes, void **room);

/* Stages a piece that fits, runs it, and copies the staged outputs back. It changes the piece. */
sumac_status sumac_run_piece(struct sumac_stage stage, struct sumac_task *piece, sumac_runner *run);

/* Starts converting `count` adjacent elements, on a `home` that can reach both ends. */
sumac_status sumac_copy_line(struct sumac_workspace *workspace, int home, void *to, int64_t to_step,
                             const void *from, int64_t count, struct sumac_conversion conversion);

/* Writes a few adjacent elements from host memory to a port's slots, from `offset` on. */
sumac_status sumac_send(struct sumac_stage stage, const struct sumac_port *to, int64_t offset,
                        const void *from, sumac_type type, int64_t count);
