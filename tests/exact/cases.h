/* Seeded, badly conditioned terms for exact sums, and the floating-point modes to sum them in. */
#ifndef TESTS_EXACT_CASES_H
#define TESTS_EXACT_CASES_H

#include "support/random.h"

#include <sumac/sumac.h>

enum { MOST_TERMS = 3000 };

/* Term i is the product of input[k][i] for k < factors, and the first is made positive if
 * `absolute`. `values` holds the same numbers as doubles. */
struct exact_case {
  sumac_type type;
  int factors;
  bool absolute;
  int64_t n;
  const void *input[3];
  double values[3][MOST_TERMS];
  float floats[3][MOST_TERMS];
};

/* The case with this number, which is the same on every machine. It lasts until the next call. */
const struct exact_case *draw_case(int64_t number);

#endif
