/* One call of the survey, as survey.py describes it. */
#pragma once

#include <stdbool.h>
#include <sumac/sumac.h>

enum kind {
  REDUCE,
  SCAN,
  SCAN_BY_OFFSETS,
  SCAN_BY_HEADS,
  SEGMENTS,
  KEYS,
  SELECT,
  TOP_K,
  PASS,
  BY_INDEX,
  HISTOGRAM
};

/* MARKS are keys, heads, offsets, indices or edges. SECOND takes the keys of runs, or top-k's
 * indices. */
enum role { X, Y, WEIGHTS, MASK, MARKS, OUT, SECOND, ROLES };

/* An input repeats after so many elements, so that a few copies fill it. */
enum { PERIOD = 1000003 };

struct number {
  double re, im;
};

struct call {
  enum kind kind;
  sumac_builtin op;
  unsigned axes; /* a bit for each that is reduced */
  bool skip_nan, exclusive;
  int64_t length; /* the mean of a segment's or a run's, or of equal indices */
  int64_t k;      /* of top-k, or the terms of a pass */
  sumac_view views[ROLES];
  int64_t starts[ROLES]; /* of each view in its array */
  const struct number *periods[MARKS + 1];
  /* Where segments begin within a period. */
  const int32_t *cuts;
  int64_t cuts_per_period, segments;
  int64_t count; /* that the call gave */
};

/* Ends the program unless the status is SUMAC_OK. */
void require(sumac_status status);

/* Gives the views their arrays, and fills the inputs. */
void provide_operands(sumac_queue *q, struct call *call);

/* At least so many bytes of floats. */
const float *provide_floats(sumac_queue *q, int64_t bytes);

/* Where a segment begins, or the length of x if there is no such segment. */
int64_t segment_start(const struct call *call, int64_t segment);

struct number decode(const void *element, sumac_type type);

/* The terms of a pass take these operators in turn, on x and on y. */
sumac_builtin term_operator(int64_t term);

/* Compares a few of the outputs with a plain loop's. */
bool is_right(sumac_queue *q, const struct call *call);
