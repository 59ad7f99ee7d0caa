/* Quantiles by a full sort. It shares no code with the library. */
#ifndef TESTS_QUANTILES_MODEL_H
#define TESTS_QUANTILES_MODEL_H

#include "support/harness.h"

bool is_float_type(sumac_type type);

/* Exact for every real type. */
long double read_number(const void *element, sumac_type type);

/* Integers wrap, and a float is rounded to nearest even. */
void write_number(void *element, sumac_type type, long double value);

/* Puts -0 before +0, and NaNs last. */
void sort_numbers(long double *numbers, int64_t count);

/* Of sorted numbers, under these flags of sumac_options. */
long double quantile_of(const long double *sorted, int64_t count, double fraction, uint32_t flags);

#endif
