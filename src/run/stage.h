/* Staging: giving an executor a dense copy of a port that it cannot use as it is, because it lives
 * elsewhere or has a type that the kernels do not take. */
#pragma once

#include "src/run/move.h"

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

bool sumac_must_stage(struct sumac_stage stage, const struct sumac_task *task, int number);

/* The room that staging takes for each element of a task, and for each output or line. */
struct sumac_footprint {
  int64_t element, output;
};

struct sumac_footprint sumac_footprint_of(struct sumac_stage stage, const struct sumac_task *task);

static inline bool sumac_stages(struct sumac_footprint footprint) {
  return footprint.element || footprint.output;
}

/* Whether the executor writes every output where it is. */
bool sumac_writes_in_place(struct sumac_stage stage, const struct sumac_task *task);

/* Gets all the buffers that staging can need, so that running out of memory is found before the
 * first output is written. */
sumac_status sumac_reserve_stage(struct sumac_stage stage);

/* Room that both the executor and `home` (a device or SUMAC_HOST) can reach. */
sumac_status sumac_stage_room(struct sumac_stage *stage, int home, size_t bytes, void **room);

/* Stages a piece that fits, runs it, and copies the staged outputs back. It changes the piece. */
sumac_status sumac_run_piece(struct sumac_stage stage, struct sumac_task *piece, sumac_runner *run);

/* Writes a few adjacent elements from host memory to a port's slots, from `offset` on. If the job
 * runs ahead, it reads them in order. */
sumac_status sumac_send(struct sumac_stage stage, const struct sumac_port *to, int64_t offset,
                        const void *from, sumac_type type, int64_t count);
