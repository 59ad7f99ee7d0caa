/* One call with a subject, on random data, checked against a serial loop. */
#ifndef TESTS_OPERATORS_TRIAL_H
#define TESTS_OPERATORS_TRIAL_H

#include "subject.h"
#include "support/random.h"

/* IN_PARTS accumulates two halves, merges them and finishes. */
enum call { REDUCE, IN_PARTS, INCLUSIVE, EXCLUSIVE };
enum restart { NO_RESTART, OFFSETS, HEADS };
enum layout { DENSE, PADDED, COLUMN_MAJOR, REVERSED, LAYOUTS };

struct trial {
  enum call call;
  int rank;
  int64_t extents[3];
  unsigned axes; /* a bit for each; none means all */
  enum restart restart;
  int64_t mean_segment;
  enum layout layout;
  bool masked, initial, total, queued;
  bool staged; /* the arrays stay on the host, whatever the executor */
  int64_t first_index;
};

void run_trial(struct subject subject, struct trial trial, rng *r);

#endif
