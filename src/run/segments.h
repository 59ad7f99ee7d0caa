/* Running a task that has offsets. It is cut at the bounds of its segments. */
#pragma once

#include "src/run/stage.h"

sumac_runner sumac_run_segments;

/* Starts checking the task's offsets. If they are bad, it or the next wait fails with
 * SUMAC_ERROR_DATA. */
sumac_runner sumac_check_offsets;

/* Whether all that the task stages fits at once. Otherwise the host must read the offsets to cut
 * it, and so must wait. */
bool sumac_is_one_piece(struct sumac_site site, const struct sumac_task *task);
sumac_status sumac_run_as_one_piece(struct sumac_stage stage, const struct sumac_task *task,
                                    sumac_runner *run);

/* Checks the offsets first. A segment that is too long to stage goes to `run_alone`, without them.
 */
sumac_status sumac_run_by_segments(struct sumac_stage stage, const struct sumac_task *task,
                                   sumac_runner *run, sumac_runner *run_alone);
