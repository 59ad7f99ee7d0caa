/* Every one-liner of <sumac/typed.h>, in every type, behind one signature. */
#ifndef TESTS_ONE_LINERS_H
#define TESTS_ONE_LINERS_H

#include <stdbool.h>
#include <sumac/sumac.h>

typedef enum one_liner {
  /* For every type. */
  SUM,
  PROD,
  MEAN,
  ASUM,
  SUMSQ,
  VARIANCE,
  DOT,
  SUM_2D,
  SEGMENTED_SUM,
  INCLUSIVE_SUM,
  EXCLUSIVE_SUM,
  /* For real types. */
  MIN,
  MAX,
  MIN_2D,
  MAX_2D,
  ARGMIN,
  ARGMAX,
  TOPK,
  /* For floats. */
  EXACT_SUM,
  EXACT_ASUM,
  EXACT_SUMSQ,
  EXACT_DOT,
  /* For floats and complex types, and for complex types. */
  NRM2,
  DOTC,
  ONE_LINER_COUNT
} one_liner;

typedef struct call {
  one_liner name;
  sumac_type type;
  sumac_queue *q;
  const void *x, *y;
  int64_t n; /* or the width */
  int64_t height, row_stride, ddof;
  const int64_t *offsets;
  int64_t count;          /* of segments, or k */
  void *out, *second_out; /* in the order of the parameters */
} call;

bool has_one_liner(one_liner name, sumac_type type);
sumac_status call_one_liner(const call *c);

#endif
