/* A trial's random options and inputs, and how they reach the reference. */
#ifndef TESTS_INPUTS_H
#define TESTS_INPUTS_H

#include "trial.h"

/* What a call accepts. */
enum {
  MAY_SKIP_NAN = 1,
  MAY_MASK = 2,
  MAY_WEIGH = 4,
  MAY_START = 8,
  MAY_CONVERT = 16,
  MAY_OFFSET_INDEX = 32,
  MAY_ALL = 63
};

/* Draws those of the `allowed` options that the operator has a use for, and x, y, weights and mask
 * to go with them. */
void draw_inputs(trial *t, sumac_view shape, layout kind, unsigned allowed);

/* If draw_inputs() chose to have them: initial values of any type that converts, either one or one
 * for each element of `results`. */
void draw_initial(trial *t, sumac_view results);

/* A further input with x's extents, which often has x's strides too. */
array *draw_companion(trial *t, const char *name, sumac_type type, layout kind);

/* Plants outliers, and sometimes NaNs and infinities, in an array that fill() has filled. */
void plant_surprises(trial *t, array *a);

/* The operands in dense logical order. */
typedef struct sequence {
  sumac_type type, mask_type;
  const void *x, *y, *weights, *mask;
  bool skips_nan;
} sequence;

sequence sequence_of(const trial *t, unsigned last_axes);

/* Whether element i counts; if so its operands. */
bool sequence_get(const sequence *s, int64_t i, number *x, number *y, number *weight);

/* Adds elements [begin, end) to the model. The first has the location `index`. */
void feed(model *m, const sequence *s, int64_t begin, int64_t end, int64_t index);

/* The model of the trial's operator and options. Destroy it after use. */
void trial_model(const trial *t, model *m);

/* `segments` + 1 offsets that never decrease and lie in [0, n]. */
array *draw_offsets(trial *t, int64_t n, int64_t *segments);

/* Draws the length of a segment or run, in one of several styles chosen by draw_rhythm(). */
typedef struct rhythm {
  int64_t least, most, giant, giant_odds;
} rhythm;
rhythm draw_rhythm(rng *r, int64_t n);
int64_t next_length(rng *r, const rhythm *style);

#endif
