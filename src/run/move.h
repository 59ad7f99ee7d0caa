/* Copies, in order with a workspace's other work. */
#pragma once

#include "src/run/workspace.h"

/* For a function with large locals, which would otherwise stay on the stack under its caller's
 * other work. A call may take 32 KiB in all. */
#define SUMAC_OWN_FRAME __attribute__((noinline))

/* What the staged ports of one piece may take together, and the buffers that hold them. */
enum { SUMAC_STAGE_BYTES = 6 << 20, SUMAC_STAGE_BUFFER_BYTES = SUMAC_STAGE_BYTES + 4096 };

/* A converting copy between two layouts, of which the space's X is the source's. Its `home` can
 * reach both ends. */
struct sumac_transfer {
  int home;
  bool reads_reply;
  void *to;
  const void *from;
  struct sumac_conversion conversion;
  struct sumac_tally tally; /* as a copy's in sumac_task; its home can reach that too */
  struct sumac_space space;
};

sumac_status sumac_start_transfer(struct sumac_workspace *workspace,
                                  struct sumac_transfer *transfer);

/* Turns the transfer's tally, which must have been written, into its extent and its start. */
void sumac_apply_tally(struct sumac_transfer *transfer);

/* Starts converting `count` adjacent elements, on a `home` that can reach both ends. */
sumac_status sumac_copy_line(struct sumac_workspace *workspace, int home, void *to, int64_t to_step,
                             const void *from, int64_t count, struct sumac_conversion conversion);

/* Copies bytes between any two homes. Unless the job runs ahead, they are there when it returns. */
sumac_status sumac_move(struct sumac_workspace *workspace, struct sumac_address to,
                        struct sumac_address from, size_t bytes);

/* The same from a reply. */
sumac_status sumac_deliver(struct sumac_workspace *workspace, struct sumac_address to,
                           const void *reply, size_t bytes);
