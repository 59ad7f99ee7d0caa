/* One call with drawn types, layouts, data, options and homes, compared with the model. */
#ifndef TESTS_QUANTILES_TRIAL_H
#define TESTS_QUANTILES_TRIAL_H

#include "model.h"
#include "support/random.h"

struct trial {
  uint64_t seed;
  /* About so many results for each fraction, each of about so many elements. With `is_plain` they
   * are exactly that, and a dense matrix. */
  int64_t lines, length;
  bool is_plain;
  int fractions;   /* 0 to draw their number */
  sumac_type type; /* likewise */
  sumac_queue *q;
};

void run_trial(struct trial trial);

#endif
