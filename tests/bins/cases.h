/* Seeded reductions by index, and arrays that go where the back end runs. */
#ifndef TESTS_BINS_CASES_H
#define TESTS_BINS_CASES_H

#include "support/harness.h"
#include "support/random.h"

/* Host memory that lasts until release_arrays(). It starts as a pattern that is no result. */
void *take_bytes(size_t bytes);
sumac_view take_array(sumac_type type, int64_t rows, int64_t width);
void release_arrays(void);

/* For a view whose strides are not negative: a copy where the back end runs, and the way back. */
sumac_view send_array(sumac_view view);
void fetch_array(sumac_view view, sumac_view sent);

/* Views of rank 1 have just column 0, and those of rank 0 one element for all. */
void *element_of(sumac_view view, int64_t row, int64_t column);
double real_at(const void *element, sumac_type type, int part);
void set_real(void *element, sumac_type type, double value);
int64_t integer_at(const void *element, sumac_type type);

/* How far apart the exponents of some floats lie, and how often one is not finite. */
struct spread {
  int middle, reach, special_one_in;
};
struct spread draw_spread(rng *r, sumac_type type);
void fill_array(rng *r, sumac_view view, struct spread spread);

/* Random, sorted, nearly sorted, skewed or all the same. */
void fill_indices(rng *r, sumac_view indices, int64_t bins);

struct bin_case {
  sumac_builtin op;
  int64_t n, width, bins;
  sumac_view x, indices, out;
  sumac_options options;
};

/* All its views are on the host. */
struct bin_case draw_bin_case(rng *r, int64_t most_elements, int64_t most_bins);

/* Fails unless `out` holds the case's results. `initial` is the option's value before the call. */
void check_bin_case(const struct bin_case *c, sumac_view initial, int64_t number);

#endif
