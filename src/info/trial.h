/* The operands of one kind's call on one executor. */
#pragma once

#include "src/info/inputs.h"
#include "src/info/own_kernels.h"

enum { MOST_OUTPUTS = 2 };

struct trial {
  sumac_queue *q;
  const struct own_kernels *own; /* for the kinds that ask for them */
  int64_t length;                /* of the inputs */
  int64_t count;                 /* for a call that gives one. It is compared as a result is */

  /* The rest is not for the kinds. */
  const struct inputs *inputs;
  void *placed[INPUTS]; /* where the executor reads each; NULL until a kind asks */
  int64_t bytes_read;
  int output_count;
  struct output {
    void *data;
    sumac_type type;
    int64_t count;
  } outputs[MOST_OUTPUTS];
};

/* An input in the executor's memory, and as many whole rows as it fills. If these or the next two
 * fail, they give a view that any call refuses. */
sumac_view input(struct trial *t, enum input which);
sumac_view input_rows(struct trial *t, enum input which, int64_t width);

/* Room for results there, all of which are compared. The second has x's extents. */
sumac_view output(struct trial *t, sumac_type type, int64_t count);
sumac_view output_like(struct trial *t, sumac_type type, sumac_view x);

size_t output_bytes(const struct output *output);

/* Readies the trial for the same call again, with the same outputs blanked. */
sumac_status repeat_trial(struct trial *t);

/* Readies it for another kind. */
void clear_trial(struct trial *t);
