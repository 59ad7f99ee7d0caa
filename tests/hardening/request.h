/* A valid call of each general entry point, as plain data that a test can spoil or repeat. */
#ifndef TESTS_REQUEST_H
#define TESTS_REQUEST_H

#include "support/device.h"

typedef enum entry {
  REDUCE,
  REDUCE_ROWS,
  REDUCE_COLUMNS,
  REDUCE_EXACT,
  ACCUMULATE,
  FINISH,
  REDUCE_SEGMENTS,
  REDUCE_BY_KEY,
  REDUCE_BY_INDEX,
  HISTOGRAM,
  REDUCE_MANY,
  DOT_MANY,
  QUANTILES,
  TOP_K,
  BOTTOM_K,
  INCLUSIVE_SCAN,
  EXCLUSIVE_SCAN,
  SELECT,
  SELECT_INDICES,
  ENTRY_COUNT
} entry;

extern const char *const ENTRY_NAMES[ENTRY_COUNT];

/* The arrays of all the calls. They are mapped to the device if that is the back end. */
typedef struct workload {
  int64_t n; /* a multiple of GROUP */
  double *x, *y;
  int64_t *offsets, *keys;
  uint8_t *mask;
  double *out;
  int64_t *second_out;
  int64_t count;
  mirror inputs, outputs;
} workload;

/* The length of each row, segment and run; also k. */
enum { GROUP = 8 };

void workload_create(workload *w, int64_t n);
void workload_destroy(workload *w);

/* Sets the outputs to a pattern that no call writes, and returns their hash. */
uint64_t reset_outputs(workload *w);
uint64_t hash_outputs(const workload *w);

typedef struct request {
  entry entry;
  const sumac_op *op;
  sumac_view x, out;
  sumac_view second; /* offsets, keys, indices, edges, mask, or the last of the terms or of ys */
  sumac_view second_out; /* run_keys or indices */
  sumac_options options;
  int64_t k;
  int term_count;
  int64_t *count;
  const void *accumulators;
} request;

request valid_request(entry e, workload *w);
sumac_status submit(sumac_queue *q, const request *r);

/* The status of the call or, if that is SUMAC_OK, of the wait. */
sumac_status submit_and_wait(sumac_queue *q, const request *r);

/* The hash of the outputs after a blocking call. */
uint64_t expected_hash(entry e, workload *w);

#endif
