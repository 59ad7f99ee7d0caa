/* Checks that both the general calls and the one-liners go through. */
#ifndef TESTS_SHAPES_H
#define TESTS_SHAPES_H

#include "campaign.h"

enum { ALL_AXES = 0xff };

/* `shape` without the axes whose bits are set. */
sumac_view shape_without(sumac_view shape, unsigned axes);

/* Each checks every element of an output, and that nothing else in it was written. */
void check_reduction(trial *t, unsigned axes, array *out);
void check_segments(trial *t, const array *offsets, array *out);

typedef struct scan_case {
  bool is_inclusive;
  unsigned axes;
  const array *offsets, *heads;
  array *out, *total;
  sequence inputs; /* taken before the call, which may overwrite x */
} scan_case;
void check_scan(trial *t, const scan_case *scan);

typedef struct ranking {
  bool is_top;
  int64_t k;
  unsigned axes;
  array *values, *indices;
} ranking;
void check_ranking(trial *t, const ranking *rank);

#endif
