/* Running a task that has offsets. It is cut at the bounds of its segments. */
#pragma once

#include "src/run/stage.h"

sumac_runner sumac_run_segments;

/* Fails with SUMAC_ERROR_DATA unless the task's offsets are good. */
sumac_runner sumac_check_offsets;

bool sumac_stages_segments(struct sumac_stage stage, const struct sumac_task *task);

/* For checked offsets. A segment that is too long to stage goes to `run_alone`, without them. */
sumac_status sumac_run_by_segments(struct sumac_stage stage, const struct sumac_task *task,
                                   sumac_runner *run, sumac_runner *run_alone);
