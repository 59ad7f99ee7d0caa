/* Reducing by key: a selection finds where the keys change, and the runs between those places are
 * reduced as segments. It goes in rounds, because scratch cannot hold an offset for each. */
#pragma once

#include "src/run/job.h"

struct sumac_key_job {
  struct sumac_job reduction; /* of segments, whose offsets each round finds */
  struct sumac_port keys, run_keys;
  int64_t key_step;
  int64_t length, input_bytes;
  int64_t capacity;
  const char *shortest; /* the output that sets the capacity */
  int64_t *runs;
};

sumac_job_function sumac_run_by_key;
