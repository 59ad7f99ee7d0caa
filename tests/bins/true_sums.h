/* Sums of products by MPFR, rounded once to any float. */
#ifndef TESTS_BINS_TRUE_SUMS_H
#define TESTS_BINS_TRUE_SUMS_H

#include <sumac/sumac.h>

void begin_true_sum(void);
void add_true_term(double a, double b, double c);

/* The sum over a divisor, as the double that holds its value in `type`. NaN has one form. */
double round_true_sum(sumac_type type, int64_t divisor);

#endif
