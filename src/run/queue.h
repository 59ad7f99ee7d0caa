/* Running a call's work on a queue. */
#pragma once

#include "src/run/workspace.h"

/* For checked options, whose device is resolved. */
sumac_status sumac_open_queue(sumac_queue_options own, sumac_queue **queue);

/* The queue waits for whatever it leaves running in the workspace. */
typedef sumac_status sumac_job_function(void *job, struct sumac_workspace *workspace);

/* Runs the job now, or on a non-blocking queue copies its `size` bytes (aligned to 16) and runs
 * the copy later, in the default floating-point mode either way. So a job holds no pointer into
 * itself, nor to the caller's views or options. */
sumac_status sumac_submit(sumac_queue *q, sumac_job_function *run, void *job, size_t size);

/* The same for a flat task. */
sumac_status sumac_submit_flat(sumac_queue *q, struct sumac_flat *flat);

/* Waits for the queue's work, and leaves any failure for sumac_queue_wait(). */
void sumac_drain(sumac_queue *q);

/* What the queue was created with, its device resolved; the defaults for NULL. */
const sumac_queue_options *sumac_options_of(const sumac_queue *q);
