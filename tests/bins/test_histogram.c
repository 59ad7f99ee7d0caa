/* Histograms against a search by comparisons. */
#include "cases.h"

#include <math.h>
#include <string.h>

/* From here on, the CPU has a table for a 16-bit type. */
enum { LONG = 1 << 18 };

static double real_of(sumac_view view, int64_t i) {
  return real_at(element_of(view, i, 0), view.type, 0);
}

static sumac_view draw_edges(rng *r, int64_t bins) {
  static const sumac_type types[] = {SUMAC_F64, SUMAC_F64, SUMAC_F32, SUMAC_I32, SUMAC_I64};
  const sumac_view edges = take_array(types[random_below(r, COUNT_OF(types))], bins + 1, 0);
  const bool are_even = one_in(r, 2);
  const double step = one_in(r, 2) ? 1 : 0.1 * (double)random_between(r, 1, 30);
  double at = -100 * random_unit(r);
  for (int64_t i = 0; i <= bins; i++) {
    set_real(element_of(edges, i, 0), edges.type, at);
    at += are_even ? step : one_in(r, 5) ? 0 : step * random_unit(r);
  }
  if (edges.type <= SUMAC_F64 && one_in(r, 8))
    set_real(element_of(edges, bins, 0), edges.type, INFINITY);
  return edges;
}

/* Most lie on an edge or next to one. */
static sumac_view draw_values(rng *r, sumac_view edges, int64_t n) {
  static const sumac_type types[] = {SUMAC_I16, SUMAC_F16, SUMAC_BF16, SUMAC_I8,  SUMAC_U8,
                                     SUMAC_F64, SUMAC_F64, SUMAC_F32,  SUMAC_I32, SUMAC_I64};
  const sumac_view x = take_array(types[random_below(r, n < LONG ? COUNT_OF(types) : 3)], n, 0);
  for (int64_t i = 0; i < n; i++) {
    const double edge = real_of(edges, random_below(r, edges.extents[0]));
    const double choices[] = {edge, nextafter(edge, -INFINITY), nextafter(edge, INFINITY),
                              edge + 8 * random_unit(r) - 4, one_in(r, 9) ? NAN : edge};
    const double value = choices[random_below(r, COUNT_OF(choices))];
    set_real(element_of(x, i, 0), x.type, x.type > SUMAC_F64 && !(fabs(value) < 3e4) ? 0 : value);
  }
  return x;
}

/* `bins` for a value outside. */
static int64_t bin_of(double value, sumac_view edges, int64_t bins) {
  if (!(value >= real_of(edges, 0) && value <= real_of(edges, bins)))
    return bins;
  int64_t bin = 0;
  for (int64_t step = 1 << 16; step > 0; step /= 2)
    bin += bin + step < bins && real_of(edges, bin + step) <= value ? step : 0;
  return bin;
}

TEST(histograms_match_a_search) {
  const int64_t count = scaled(backend_is_device() && backend_is_emulated() ? 40 : 400);
  for (int64_t number = 0; number < count; number++) {
    rng r = {(uint64_t)number};
    struct bin_case c = {SUMAC_BUILTIN_SUM, .n = random_below(&r, one_in(&r, 6) ? 30000 : 500),
                         .bins = random_between(&r, 1, one_in(&r, 6) ? 20000 : 50)};
    c.n += number % 80 == 79 ? LONG : 0;
    const sumac_view edges = draw_edges(&r, c.bins), x = draw_values(&r, edges, c.n);
    const bool is_weighted = one_in(&r, 2), is_masked = one_in(&r, 3);
    c.x = take_array(is_weighted ? (sumac_type)random_between(&r, SUMAC_F16, SUMAC_CF64) : SUMAC_I8,
                     c.n, 0);
    if (is_weighted)
      fill_array(&r, c.x, draw_spread(&r, c.x.type));
    else
      memset(c.x.data, 1, (size_t)c.n);
    c.out = take_array(sumac_result_type(SUMAC_SUM, c.x.type), c.bins, 0);
    c.options.mask = take_array(SUMAC_U8, c.n, 0);
    fill_array(&r, c.options.mask, (struct spread){.reach = 1});
    c.options.flags = one_in(&r, 2) ? SUMAC_SKIP_NAN : 0;
    const sumac_options options = {.flags = c.options.flags,
                                   .weights = is_weighted ? send_array(c.x) : (sumac_view){0},
                                   .mask =
                                       is_masked ? send_array(c.options.mask) : (sumac_view){0}};
    assert_ok(sumac_histogram(NULL, one_in(&r, 5) ? x : send_array(x),
                              one_in(&r, 2) ? edges : send_array(edges), c.out, &options));

    c.indices = take_array(SUMAC_I64, c.n, 0);
    for (int64_t i = 0; i < c.n; i++) {
      const int64_t bin = bin_of(real_of(x, i), edges, c.bins);
      uint8_t *flag = element_of(c.options.mask, i, 0);
      *flag = bin < c.bins && (*flag || !is_masked);
      *(int64_t *)element_of(c.indices, i, 0) = bin % c.bins;
    }
    check_bin_case(&c, (sumac_view){0}, number);
    release_arrays();
  }
}

TEST(histograms_compare_wide_integers_exactly) {
  const int64_t base = (int64_t)1 << 62;
  const int64_t x[] = {base - 1, base, base + 1, base + 2, base + 2, base + 3, base + 4};
  const int64_t edges[] = {base, base + 1, base + 2, base + 3};
  const uint64_t large[] = {UINT64_MAX, UINT64_MAX - 1, 1},
                 large_edges[] = {2, UINT64_MAX, UINT64_MAX};
  int32_t out[3] = {100, 200, 300};
  assert_ok(sumac_histogram(NULL, SUMAC_ARRAY(x, 7), SUMAC_ARRAY(edges, 4), SUMAC_ARRAY(out, 3),
                            SUMAC_OPTIONS(.initial = SUMAC_ARRAY(out, 3))));
  assert_memory_equal(out, ((int32_t[]){101, 201, 303}), sizeof out);
  assert_ok(sumac_histogram(NULL, SUMAC_ARRAY(large, 3), SUMAC_ARRAY(large_edges, 3),
                            SUMAC_ARRAY(out, 2), NULL));
  assert_memory_equal(out, ((int32_t[]){1, 1, 303}), sizeof out);
}

TEST(histograms_take_a_box_of_halves) {
  const sumac_f16 x[2][3] = {{{0x3c00}, {0x4000}, {0x3c00}}, {{0x8000}, {0x7e00}, {0x3c00}}};
  const float edges[] = {0, 1, 2};
  int64_t out[2];
  assert_ok(sumac_histogram(NULL, sumac_pitched(x, SUMAC_F16, 2, 2, 3), SUMAC_ARRAY(edges, 3),
                            SUMAC_ARRAY(out, 2), NULL));
  assert_memory_equal(out, ((int64_t[]){1, 2}), sizeof out);
}
