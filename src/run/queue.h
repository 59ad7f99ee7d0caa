/* Running a call's work on a queue. */
#ifndef SUMAC_RUN_QUEUE_H
#define SUMAC_RUN_QUEUE_H

#include "cpu/scratch.h"

enum { SUMAC_MAX_DEVICES = 64 };

enum sumac_host_buffer {
  SUMAC_HOST_STAGING, /* for src/run/stage.c */
  SUMAC_HOST_MERGING, /* for the accumulators of staged pieces */
  SUMAC_HOST_SPARE,   /* for a call that is made of several tasks */
  SUMAC_HOST_BUFFERS
};

/* Scratch that one job at a time has to itself. */
struct sumac_workspace {
  struct sumac_buffer host[SUMAC_HOST_BUFFERS];
  struct sumac_device *devices[SUMAC_MAX_DEVICES];
  struct sumac_workspace *next_idle;
  struct sumac_cpu_scratch cpu;
};

/* The workspace's scratch on a device, made at first use. */
sumac_status sumac_open_device(struct sumac_workspace *workspace, int number,
                               struct sumac_device **device);

/* NULL if out of memory. */
struct sumac_workspace *sumac_create_workspace(void);
void sumac_destroy_workspace(struct sumac_workspace *workspace);

/* For calls without a queue: a workspace that no other call is using; NULL if out of memory. */
struct sumac_workspace *sumac_borrow_workspace(void);
void sumac_return_workspace(struct sumac_workspace *workspace);

typedef sumac_status sumac_job_function(void *job, struct sumac_workspace *workspace);

/* Runs the job now, or on a non-blocking queue copies its `size` bytes (aligned to 16) and runs
 * the copy later, in the default floating-point mode either way. So a job holds no pointer into
 * itself, nor to the caller's views or options. */
sumac_status sumac_submit(sumac_queue *q, sumac_job_function *run, void *job, size_t size);

/* Waits for the queue's work, and leaves any failure for sumac_queue_wait(). */
void sumac_drain(sumac_queue *q);

/* What the queue was created with, its device resolved; the defaults for NULL. */
const sumac_queue_options *sumac_options_of(const sumac_queue *q);

#endif
