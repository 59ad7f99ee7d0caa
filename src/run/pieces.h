/* Running one piece of a task, with whatever its executor cannot use as it is staged. */
#ifndef SUMAC_RUN_PIECES_H
#define SUMAC_RUN_PIECES_H

#include "src/run/stage.h"

/* Hands a task whose arrays are all within reach to the site's executor. */
typedef sumac_status sumac_execute(struct sumac_workspace *workspace, struct sumac_site site,
                                   const struct sumac_task *task);

sumac_execute sumac_execute_reduction, sumac_execute_segments, sumac_execute_scan;

/* The room that staging takes: for each element read, each output, each total and each initial
 * value. */
struct sumac_footprint {
  int64_t element, output, total, initial;
};

struct sumac_footprint sumac_footprint_of(struct sumac_site site, const struct sumac_task *task);

/* The piece that starts at an output and an element, and has at most so many of each. */
void sumac_cut_plan(const struct sumac_plan *whole, int64_t output, int64_t outputs,
                    int64_t element, int64_t elements, struct sumac_plan *piece);

/* Stages, executes, and copies the staged outputs back. It changes the piece's plan and arrays. */
sumac_status sumac_run_piece(struct sumac_stage *stage, struct sumac_task *piece,
                             sumac_execute *execute);

/* Writes the task's outputs that `piece` covers, from one host accumulator for each. */
sumac_status sumac_finish_piece(struct sumac_stage *stage, const struct sumac_task *task,
                                const struct sumac_plan *piece, const void *accumulators);

/* Gets all the buffers that staging can need, so that running out of memory is found
 * before the first output is written. */
sumac_status sumac_reserve_stage(struct sumac_workspace *workspace, struct sumac_site site);

/* Fails with SUMAC_ERROR_DATA unless the task's offsets are good. */
sumac_status sumac_check_offsets(struct sumac_workspace *workspace, struct sumac_site site,
                                 const struct sumac_task *task);

/* Runs a task with checked offsets by whole segments. One too long to stage goes to `run_alone`. */
sumac_status sumac_run_by_segments(struct sumac_workspace *workspace, struct sumac_site site,
                                   const struct sumac_task *task, sumac_execute *execute,
                                   sumac_execute *run_alone);

#endif
