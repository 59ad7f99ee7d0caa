/* What one job at a time has to itself: a context and some buffers wherever it runs. Work that
 * starts here runs in order, on whichever executors.
 *
 * A job may *run ahead*: it then leaves its work on a device's stream, never waits, and hands the
 * host's part over as steps. Otherwise each step runs at once, after a wait. */
#pragma once

#include "src/core/buffer.h"
#include "src/run/executors.h"
#include "src/run/steps.h"

enum sumac_buffer_use {
  SUMAC_FOR_STAGING,
  SUMAC_FOR_JOINING,  /* the partial results of pieces */
  SUMAC_FOR_OFFSETS,  /* that a call finds for itself */
  SUMAC_FOR_CELLS,    /* of a reduction by index, or the counts of quantiles */
  SUMAC_FOR_HANDOVER, /* see sumac_get_handover() */
  /* The rest are pinned. */
  SUMAC_FOR_CROSSING, /* staging between the host and this device */
  SUMAC_FOR_SMALL_CROSSING,
  SUMAC_FOR_REPLIES,
  SUMAC_BUFFER_USES
};

/* What a job's tasks leave for each other on their executor. */
struct sumac_job_handover {
  sumac_any_value initial, results[2];
  int64_t selected[2], changes[2]; /* of pieces, and of windows of keys, in turn */
};

enum { SUMAC_MOST_REPLY_BYTES = 4096 };

struct sumac_workspace;

/* NULL if out of memory. */
struct sumac_workspace *sumac_create_workspace(struct sumac_ordering ordering);
void sumac_destroy_workspace(struct sumac_workspace *workspace);

/* Whether a job on that device could run ahead with no wait first. */
bool sumac_can_run_ahead(const struct sumac_workspace *workspace, int device, int owner);

/* Around each job, which involves one device or none. Unless it ran ahead, its end is a wait. */
sumac_status sumac_begin_work(struct sumac_workspace *workspace, int device, int owner, bool ahead);
sumac_status sumac_end_work(struct sumac_workspace *workspace);
bool sumac_runs_ahead(const struct sumac_workspace *workspace);

/* Between jobs: whether what they left has ended, and waiting for it. */
bool sumac_has_ended(struct sumac_workspace *workspace);
sumac_status sumac_settle(struct sumac_workspace *workspace);

/* For a graph's workspace: the failure of any replay that has ended, which it clears. */
sumac_status sumac_take_replay_failure(struct sumac_workspace *workspace);

/* Makes one of the buffers of a device, or of SUMAC_HOST, hold `bytes`. */
sumac_status sumac_get_buffer(struct sumac_workspace *workspace, int device,
                              enum sumac_buffer_use use, size_t bytes, void **data);
sumac_status sumac_get_handover(struct sumac_workspace *workspace, int device,
                                struct sumac_job_handover **handover);

/* A little host memory within the device's reach. It is not given out again until the steps that
 * are added with the next few tasks have run, so they need not hurry to read it. */
sumac_status sumac_get_reply(struct sumac_workspace *workspace, int device, size_t bytes,
                             void **data);

sumac_status sumac_start(struct sumac_workspace *workspace, int device,
                         const struct sumac_task *task);
sumac_status sumac_start_flat(struct sumac_workspace *workspace, const struct sumac_flat *flat);

/* Starts a device's own copy, which is not dropped behind a check that fails. */
sumac_status sumac_start_copy(struct sumac_workspace *workspace, struct sumac_address to,
                              struct sumac_address from, size_t bytes);
bool sumac_is_behind_checks(const struct sumac_workspace *workspace);

/* Runs a step on the host in order, now or from a copy of its data. */
sumac_status sumac_then(struct sumac_workspace *workspace, enum sumac_urgency urgency,
                        sumac_step_function *function, void *data, size_t size);

/* Ends what has been started. The host may then read its replies and outputs. */
sumac_status sumac_wait(struct sumac_workspace *workspace);
