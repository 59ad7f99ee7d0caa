/* What a selection needs beside its ports and its tally. */
#pragma once

#include "src/core/operator.h"
#include "src/core/port.h"
#include <sumac/detail/predicate.h>

/* A partition writes the elements that are not selected to this port. Their ranks follow from the
 * tally and the plan's index, which therefore starts at 0. */
enum { SUMAC_REST = SUMAC_INITIAL };

struct sumac_selection {
  /* If there is one, it refuses to pass the tally's limit for this reason, or to pass the next. */
  enum sumac_reason excess;
  int64_t rest_limit;      /* no limit, INT64_MAX, unless it is a partition */
  bool tallies_rest;       /* its tally is a pair, of which the second number counts the rest */
  struct sumac_port count; /* the caller's */
  /* NULL for a mask. Otherwise it has the arguments for these kernels. */
  const struct sumac_operator *predicate;
  struct sumac_predicate_kernels kernels;
};

/* The port that steps through a predicate's coordinate, of which number 0 is the last. They are an
 * expression's ports, but that X has the values. */
static inline int sumac_coordinate_port(int coordinate) {
  return coordinate == 0 ? SUMAC_MASK : SUMAC_X + coordinate;
}

/* The coordinate that an axis of more than one point runs along. */
static inline int sumac_coordinate_along(const struct sumac_axis *axis) {
  return axis->step.at[SUMAC_Z] ? 2 : axis->step.at[SUMAC_Y] ? 1 : 0;
}
