/* Running a selection. Each piece writes on from where the one before stopped. */
#pragma once

#include "src/run/stage.h"

/* Fails with SUMAC_ERROR_DATA, and writes nothing, if there are too few slots. */
sumac_runner sumac_run_selection;

/* Writes as many as there are slots, and counts all. */
sumac_runner sumac_select_some;

sumac_status sumac_count_selection(struct sumac_stage stage, const struct sumac_task *task,
                                   int64_t *count);
