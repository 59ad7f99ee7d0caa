/* A sumac_bins, filled by a program's own loops. */
#include "cases.h"
#include "support/device.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <sumac/operators.h>

struct deposits {
  sumac_bins bins;
  const double *x;
  const int32_t *indices;
};

static inline void scatter_at(int64_t i, const struct deposits *d) {
  sumac_bins_add(d->bins, d->indices[i], d->x[i]);
}

#define SUMAC_EXPRESSION_NAME scatter
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct deposits
#define SUMAC_EXPRESSION_POINTERS x, indices
#include <sumac/define_expression.h>

static void add_in_a_region(sumac_bins bins, const double *x, const int32_t *indices, int64_t n) {
  if (!backend_is_device()) {
#pragma omp parallel for num_threads(4)
    for (int64_t i = 0; i < n; i++)
      sumac_bins_add(bins, indices[i], x[i]);
    return;
  }
#pragma omp target teams distribute parallel for is_device_ptr(x, indices) firstprivate(bins)
  for (int64_t i = 0; i < n; i++)
    sumac_bins_add(bins, indices[i], x[i]);
}

static void add_all(sumac_bins bins, sumac_view x, sumac_view indices, bool in_a_region) {
  const struct deposits deposits = {bins, send_array(x).data, send_array(indices).data};
  if (in_a_region)
    add_in_a_region(bins, deposits.x, deposits.indices, x.extents[0]);
  else
    assert_ok(scatter_for_each(NULL, x.extents[0], &deposits));
}

TEST(bins_hold_the_true_sums) {
  for (int64_t number = 0; number < scaled(backend_is_emulated() && backend_is_device() ? 30 : 150);
       number++) {
    rng r = {(uint64_t)number};
    struct bin_case c = {SUMAC_BUILTIN_SUM, .n = random_below(&r, 3000),
                         .bins = random_between(&r, 1, 300)};
    struct spread spread = draw_spread(&r, SUMAC_F64);
    spread.special_one_in = 0;
    fill_array(&r, c.x = take_array(SUMAC_F64, c.n, 0), spread);
    fill_indices(&r, c.indices = take_array(SUMAC_I32, c.n, 0), c.bins);
    double smallest = DBL_MAX, largest = 0, *x = c.x.data;
    for (int64_t i = 0; i < c.n; i++) {
      x[i] = one_in(&r, 20) ? 0 : i > 0 && one_in(&r, 2) ? -x[i - 1] : x[i];
      smallest = x[i] != 0 ? fmin(smallest, fabs(x[i])) : smallest;
      largest = fmax(largest, fabs(x[i]));
    }
    sumac_bins bins;
    assert_ok(sumac_bins_create(NULL, c.bins, fmin(smallest, largest), largest, &bins));
    add_all(bins, c.x, c.indices, number % 2);
    if (number % 5 == 0) {
      assert_ok(sumac_bins_clear(NULL, bins));
      add_all(bins, c.x, c.indices, false);
    }
    c.out = take_array((sumac_type)random_between(&r, SUMAC_F16, SUMAC_F64), c.bins, 0);
    if (number % 3 == 0)
      fill_array(&r, c.options.initial = take_array(SUMAC_F64, c.bins, 0),
                 one_in(&r, 2) ? spread : draw_spread(&r, SUMAC_F64));
    const sumac_view out = one_in(&r, 2) ? send_array(c.out) : c.out;
    assert_ok(sumac_bins_round(NULL, bins, out, &c.options));
    fetch_array(c.out, out);
    check_bin_case(&c, c.options.initial, number);
    assert_ok(sumac_bins_destroy(NULL, &bins));
    release_arrays();
  }
}

TEST(a_term_that_does_not_fit_is_reported) {
  const struct {
    double term;
    int32_t index;
    const char *message; /* NULL if it fits */
  } terms[] = {{0x1p-40, 1, NULL},
               {-0.0, 0, NULL},
               {0x1.0000000000001p-11, 0, "bins: the term 0.00048828125000000011 "},
               {0x1p-1074, 0, "bins: the term 4.94"},
               {-2048, 0, "bins: the term -2048 "},
               {INFINITY, 0, "bins: the term inf "},
               {NAN, 0, "bins: the term nan "},
               {1, 2, "bins: a term was added at index 2, "},
               {1, -1, "bins: a term was added at index -1, "}};
  sumac_bins bins;
  assert_ok(sumac_bins_create(NULL, 2, 1e-3, 1e3, &bins));
  for (int i = 0; i < COUNT_OF(terms); i++) {
    double out[2] = {7, 7};
    assert_ok(sumac_bins_clear(NULL, bins));
    add_all(bins, SUMAC_ARRAY(&terms[i].term, 1), SUMAC_ARRAY(&terms[i].index, 1), i % 2);
    assert_status(sumac_bins_round(NULL, bins, SUMAC_ARRAY(out, 2), NULL),
                  terms[i].message ? SUMAC_ERROR_DATA : SUMAC_OK);
    assert_true(terms[i].message
                    ? out[0] == 7 && out[1] == 7 && strstr(sumac_last_error(), terms[i].message)
                    : out[terms[i].index] == terms[i].term);
    release_arrays();
  }
  assert_ok(sumac_bins_destroy(NULL, &bins));
}

TEST(bad_arguments_of_bins_are_refused) {
  sumac_bins bins = {0};
  double out[3];
  assert_status(sumac_bins_clear(NULL, bins), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_bins_round(NULL, bins, SUMAC_ARRAY(out, 3), NULL), SUMAC_ERROR_ARGUMENT);
  assert_ok(sumac_bins_destroy(NULL, &bins));
  assert_status(sumac_bins_create(NULL, 0, 1, 2, &bins), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_bins_create(NULL, 3, 2, 1, &bins), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_bins_create(NULL, 3, -1, 1, &bins), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_bins_create(NULL, 3, 1, NAN, &bins), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_bins_create(NULL, 3, 1, 2, NULL), SUMAC_ERROR_ARGUMENT);
  assert_ok(sumac_bins_create(NULL, 3, 0, DBL_MAX, &bins));
  assert_status(sumac_bins_round(NULL, bins, SUMAC_ARRAY(out, 2), NULL), SUMAC_ERROR_ARGUMENT);
  assert_status(sumac_bins_round(NULL, bins, sumac_vector(out, SUMAC_I64, 3), NULL),
                SUMAC_ERROR_ARGUMENT);
  assert_ok(sumac_bins_destroy(NULL, &bins));
  assert_null(bins.words);
}
