/* Running a selection. Each piece writes on from where the one before stopped. */
#pragma once

#include "src/run/job.h"

/* Fails with SUMAC_ERROR_DATA, and writes nothing, if an output is too short. */
sumac_runner sumac_run_selection;

/* The same for a job whose bound operator is its predicate. */
sumac_job_function sumac_run_predicate_job;

/* Writes as many as there are slots, and counts all. If task->tally.after is NULL, the count goes
 * to a reply. Otherwise no output may be staged. *count is where it goes. */
sumac_status sumac_select_some(struct sumac_stage stage, const struct sumac_task *task,
                               int64_t **count);

/* Writes nothing, and refuses for that reason to pass the limits of the task's outputs. */
sumac_status sumac_check_room(struct sumac_stage stage, const struct sumac_task *task,
                              enum sumac_reason excess, int64_t **count);

/* Hands the caller a count from the executor's reply, or else 0. */
sumac_status sumac_deliver_count(struct sumac_stage stage, const struct sumac_port *to,
                                 const int64_t *reply);
