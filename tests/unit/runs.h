/* Random runs for the tests of CPU kernels. */
#ifndef TESTS_UNIT_RUNS_H
#define TESTS_UNIT_RUNS_H

#include "cpu/bind.h"
#include "cpu/tuning.h"
#include "src/core/convert.h"
#include "support/random.h"

enum { ROOMS = 2, ROOM = REDUCE_SPAN * 16 };

/* Sums of ROUNDED values depend on the order, so they do not suit a comparison of two kernels. */
enum filling {
  SMALL,
  SPARSE,
  SPECIAL,
  HUGE_VALUES,
  TINY_VALUES,
  FAR_MEAN,
  FILLINGS,
  ROUNDED,
  ROUNDED_AND_SPECIAL
};

/* The type of a complex number's parts, or else the type itself. */
sumac_type part_of(sumac_type type);

/* n elements that touch one of the guard pages of room 0 or 1. They replace its last array. */
void *draw_array(rng *r, int room, sumac_type type, enum filling filling, int64_t n);

/* Twice over, so that the second call meets an accumulator that is not the identity. */
void fold_twice(const sumac_op *op, sumac_fold_kernel *fold, struct sumac_run run,
                char *two_results);

#endif
