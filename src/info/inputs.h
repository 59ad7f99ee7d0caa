/* The arrays that the check reads. They are the same on every run and every machine. */
#pragma once

#include <stdbool.h>
#include <sumac/view.h>

enum input {
  EIGHTHS, /* f64: small multiples of 1/8, so that every order of adding them gives the same bits */
  SPREAD,  /* f64: full mantissas over 60 decades, for the exact sums */
  WEIGHTS, /* f64: from 0 to 1 */
  FLOATS,  /* f32, with ties */
  PLACES,  /* i32: indices of many_bins() bins */
  LABELS,  /* u8: indices of FEW_BINS bins */
  MASK,    /* u8: a third are set */
  KEYS,    /* i32, in runs of many lengths */
  OFFSETS, /* i64: the bounds of those runs */
  EDGES,   /* f64: of FEW_BINS uneven bins, within the range of EIGHTHS */
  INPUTS
};

enum { FEW_BINS = 200 };
static inline int64_t many_bins(int64_t length) {
  return length / 2 < 100000 ? length / 2 : 100000;
}

/* Vectors in host memory. All but the last two have `length` elements. */
struct inputs {
  int64_t length;
  sumac_view views[INPUTS];
};

/* False if memory runs out. Free them either way. */
bool make_inputs(int64_t length, struct inputs *inputs);
void free_inputs(struct inputs *inputs);
