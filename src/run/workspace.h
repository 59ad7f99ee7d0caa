/* What one job at a time has to itself: a context and some buffers wherever it runs. Work that
 * starts here runs in order, on whichever executors. */
#pragma once

#include "src/core/buffer.h"
#include "src/run/executors.h"

enum sumac_buffer_use {
  SUMAC_FOR_STAGING,
  SUMAC_FOR_CROSSING, /* pinned: staging between the host and this device */
  SUMAC_FOR_SMALL_CROSSING,
  SUMAC_FOR_JOINING, /* the partial results of pieces */
  SUMAC_FOR_OFFSETS, /* that a call finds for itself */
  SUMAC_BUFFER_USES
};

struct sumac_workspace;

/* NULL if out of memory. */
struct sumac_workspace *sumac_create_workspace(void);
void sumac_destroy_workspace(struct sumac_workspace *workspace);

/* For calls without a queue: a workspace that no other call is using; NULL if out of memory. */
struct sumac_workspace *sumac_borrow_workspace(void);
void sumac_return_workspace(struct sumac_workspace *workspace);

/* Makes one of the buffers of a device, or of SUMAC_HOST, hold `bytes`. */
sumac_status sumac_get_buffer(struct sumac_workspace *workspace, int device,
                              enum sumac_buffer_use use, size_t bytes, void **data);

sumac_status sumac_start(struct sumac_workspace *workspace, int device,
                         const struct sumac_task *task);
sumac_status sumac_start_flat(struct sumac_workspace *workspace, const struct sumac_flat *flat);

/* Ends what has been started. The host may then read its replies and outputs. */
sumac_status sumac_wait(struct sumac_workspace *workspace);

/* Waits, and then copies bytes between any two homes. */
sumac_status sumac_move(struct sumac_workspace *workspace, struct sumac_address to,
                        struct sumac_address from, size_t bytes);
