/* Reducing by key: a selection finds where the keys change, and the runs between those places are
 * reduced as segments. Scratch cannot hold an offset for each, so a long call goes in parts. */
#pragma once

#include "src/run/job.h"

struct sumac_key_job {
  struct sumac_job reduction; /* of segments, whose offsets each part finds */
  struct sumac_port keys, run_keys, runs;
  int64_t key_step;
  int64_t length, input_bytes;
  int64_t capacity;
  enum sumac_reason excess; /* names the output that sets the capacity */
};

/* The type of the offsets, and how many runs scratch may hold them for. */
sumac_type sumac_key_offset_type(const struct sumac_key_job *job);
int64_t sumac_most_runs(const struct sumac_key_job *job, int64_t least_bytes);

/* Room on the executor for the offsets of so many runs. */
sumac_status sumac_get_key_offsets(const struct sumac_key_job *job,
                                   struct sumac_workspace *workspace, int64_t runs,
                                   struct sumac_port *offsets);

/* Selects the `count` keys from `first` on that differ from the one before: their positions to the
 * offsets from number 1 on, and themselves to the runs' keys from number 1 on. */
void sumac_select_changes(const struct sumac_key_job *job, const struct sumac_port *offsets,
                          int64_t first, int64_t count, struct sumac_task *task);

/* Refuses more runs than the outputs hold. *changes is a reply with their number less one, or NULL
 * if there was no need to count them. */
sumac_status sumac_check_runs(const struct sumac_key_job *job, struct sumac_stage stage,
                              int64_t **changes);

/* The first run has no change of key ahead of it. */
sumac_status sumac_copy_first_key(const struct sumac_key_job *job,
                                  struct sumac_workspace *workspace);
