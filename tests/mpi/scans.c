/* A scan across ranks is each rank's part of the scan of the whole array. */
#include "world.h"

enum { N = 200 };

static void row_counts_in_place_with_the_total(void **state) {
  (void)state;
  rng r = {1};
  for (int round = 0; round < 5; round++) {
    int32_t counts[N];
    int32_t starts[N + 1] = {7};
    for (int i = 0; i < N; i++) {
      counts[i] = (int32_t)random_between(&r, -20, 50);
      starts[i + 1] = starts[i] + counts[i];
    }
    const struct share share = draw_share(&r, N);
    const sumac_view mine = SUMAC_ARRAY(counts + share.first, share.n);
    const int64_t seven = 7;
    int32_t total = 0;
    assert_ok(sumac_mpi_exclusive_scan(
        queue, SUMAC_SUM, mine, mine,
        SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&seven), .total = SUMAC_SCALAR(&total)), WORLD));
    assert_int_equal(total, starts[N]);
    for (int64_t i = share.first; i < share.first + share.n; i++)
      assert_int_equal(counts[i], starts[i]);
  }
}

static void masked_floats_to_doubles(void **state) {
  (void)state;
  rng r = {2};
  float x[N];
  uint8_t mask[N];
  double sums[N];
  for (int i = 0; i < N; i++) {
    x[i] = (float)random_between(&r, -9, 9);
    mask[i] = one_in(&r, 2);
  }
  const struct share share = draw_share(&r, N);
  assert_ok(sumac_mpi_inclusive_scan(
      queue, SUMAC_SUM, SUMAC_ARRAY(x + share.first, share.n),
      SUMAC_ARRAY(sums + share.first, share.n),
      SUMAC_OPTIONS(.mask = SUMAC_ARRAY(mask + share.first, share.n)), WORLD));
  double sum = 0;
  for (int64_t i = 0; i < share.first + share.n; i++) {
    sum += mask[i] ? x[i] : 0;
    assert_true(i < share.first || sums[i] == sum);
  }
}

static void running_locations_are_global(void **state) {
  (void)state;
  rng r = {3};
  for (int round = 0; round < 6; round++) {
    double x[N];
    int64_t indices[N];
    for (int i = 0; i < N; i++)
      x[i] = (double)random_below(&r, 1 + i / 8);
    const struct share share = draw_share(&r, N);
    const int64_t base = round % 2 ? 1000 : 0;
    int64_t total = -1;
    const sumac_options options = {.first_index = base ? base + share.first : 0,
                                   .total = SUMAC_SCALAR(&total)};
    assert_ok(sumac_mpi_inclusive_scan(queue, SUMAC_ARGMAX, SUMAC_ARRAY(x + share.first, share.n),
                                       SUMAC_ARRAY(indices + share.first, share.n), &options,
                                       WORLD));
    int64_t best = 0;
    for (int64_t i = 0; i < N; i++) {
      best = x[i] > x[best] ? i : best;
      if (i >= share.first && i < share.first + share.n)
        assert_int_equal(indices[i], base + best);
    }
    assert_int_equal(total, base + best);
  }
}

static void prefixes_keep_rank_order(void **state) {
  (void)state;
  rng r = {4};
  uint64_t x[N];
  for (int i = 0; i < N; i++)
    x[i] = random_bits(&r);
  for (int inclusive = 0; inclusive <= 1; inclusive++) {
    const struct share share = draw_share(&r, N);
    struct affine prefixes[N];
    assert_ok((inclusive ? sumac_mpi_inclusive_scan : sumac_mpi_exclusive_scan)(
        queue, compose_operator(), SUMAC_ARRAY(x + share.first, share.n),
        SUMAC_ARRAY(prefixes, share.n), NULL, WORLD));
    for (int64_t i = 0; i < share.n; i++) {
      const struct affine expected = compose_all(x, share.first + i + inclusive);
      assert_memory_equal(&prefixes[i], &expected, sizeof expected);
    }
  }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(row_counts_in_place_with_the_total),
    cmocka_unit_test(masked_floats_to_doubles),
    cmocka_unit_test(running_locations_are_global),
    cmocka_unit_test(prefixes_keep_rank_order),
};
const struct test_list scan_tests = {tests, COUNT_OF(tests)};
