/* Random input, of the kinds that each operator finds hard. */
#ifndef TESTS_DATA_H
#define TESTS_DATA_H

#include "operators.h"
#include "support/random.h"

typedef enum pattern {
  DATA_WHOLE,  /* small integers: sums are exact, and ties are common */
  DATA_GRID,   /* random, on the grid that the reference adds quickly */
  DATA_STEADY, /* one inexact value, whose rounding errors all point the same way */
  DATA_RISING,
  DATA_FALLING,
  DATA_RARE,   /* zero, or all bits set, but for a few elements */
  DATA_OFFSET, /* a small spread around a huge mean */
  DATA_BROAD,  /* full precision over a few decades */
  DATA_SCALED, /* the same, next to overflow or among the subnormals */
  DATA_WILD,   /* any finite value */
  DATA_LIMITS, /* one or two of the identities and zeros */
  DATA_UNITS,  /* factors whose product stays in range in any order */
  PATTERN_COUNT
} pattern;

extern const char *const PATTERN_NAMES[PATTERN_COUNT];

/* `is_long` rules out the patterns that the reference sums slowly. */
pattern draw_pattern(rng *r, const op_info *op, bool is_weighted, bool is_long);

void fill(rng *r, pattern p, sumac_type type, void *elements, int64_t count);

/* A value that stands out among those of the pattern, and keeps the result in range. */
number draw_outlier(rng *r, pattern p, sumac_type type);

/* A NaN of either sign, in either part of a complex number. */
number draw_nan(rng *r, sumac_type type);

/* Integers that are nonzero with a drawn density, sometimes in their high byte alone. */
void fill_mask(rng *r, sumac_type type, void *elements, int64_t count);

sumac_type draw_integer_type(rng *r);

/* In [low, high], evenly by magnitude, and often on or beside a multiple of a power of two. */
int64_t draw_size(rng *r, int64_t low, int64_t high);

/* A position below `count`, often near an end. */
int64_t draw_position(rng *r, int64_t count);

#endif
