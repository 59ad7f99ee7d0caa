/* The reference for the operators that divide by a sum of weights, and for log-sum-exp. */
#ifndef TESTS_MOMENTS_H
#define TESTS_MOMENTS_H

#include "total.h"

/* Sums of the weights times 1, x, y, and so on. */
typedef struct moments {
  total weight, x, y, xx, yy, xy;
} moments;

void moments_create(moments *m, bool exact);
void moments_destroy(moments *m);
void moments_clear(moments *m);

/* `variables` is 0 for a mean, 1 for a variance and 2 for a covariance. */
void moments_add(moments *m, int variables, double x, double y, double weight);

/* A value, and the size that its error is a share of. */
typedef struct sized {
  double value, size;
} sized;

sized moments_mean(const moments *m);
sized moments_variance(const moments *m, int64_t ddof);
sized moments_deviation(const moments *m, int64_t ddof);
sized moments_covariance(const moments *m, int64_t ddof);
double moments_correlation(const moments *m);

/* The sum of exp(x) is exp(max) * sum. */
typedef struct exponentials {
  long double max, sum;
} exponentials;

void exponentials_add(exponentials *e, double x);

#endif
