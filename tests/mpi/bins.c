/* Reductions by index across ranks, whose results must not depend on how the elements are dealt. */
#include "bins/cases.h"
#include "world.h"

#include <string.h>

static sumac_view rows_of(sumac_view whole, struct share share) {
  return whole.type
             ? sumac_box(whole, (int64_t[]){share.first, 0}, (int64_t[]){share.n, whole.extents[1]})
             : whole;
}

static void by_index_matches_the_model(void **state) {
  (void)state;
  for (int64_t number = 0; number < scaled(rank_count > 3 ? 20 : 60); number++) {
    rng r = {(uint64_t)number};
    struct bin_case c = draw_bin_case(&r, 3000, 300);
    const struct share share = draw_share(&r, c.n);
    if (c.options.initial.data == c.out.data)
      c.options.initial = (sumac_view){0};
    sumac_options options = c.options;
    options.y = rows_of(options.y, share);
    options.weights = rows_of(options.weights, share);
    options.mask = rows_of(options.mask, share);
    options.first_index += options.first_index ? share.first : 0;
    assert_ok(sumac_mpi_reduce_by_index(queue, sumac_builtin_op(c.op), rows_of(c.x, share),
                                        rows_of(c.indices, share), c.out, &options, WORLD));
    check_bin_case(&c, c.options.initial, number);
    release_arrays();
  }
}

static void locations_by_index_count_through_the_ranks(void **state) {
  (void)state;
  const float x[] = {(float)my_rank, 0};
  const int32_t indices[] = {0, 1};
  int64_t places[3];
  assert_ok(sumac_mpi_reduce_by_index(queue, SUMAC_ARGMAX, SUMAC_ARRAY(x, 2),
                                      SUMAC_ARRAY(indices, 2), SUMAC_ARRAY(places, 3), NULL,
                                      WORLD));
  assert_memory_equal(places, ((int64_t[]){2 * (rank_count - 1), 1, -1}), sizeof places);
}

static void one_ranks_stray_index_changes_no_result(void **state) {
  (void)state;
  const bool is_bad = my_rank == rank_count / 2;
  const double x[] = {1, 2};
  const int32_t indices[] = {0, is_bad ? 2 : 1};
  double out[2] = {7, 7};
  assert_status(sumac_mpi_reduce_by_index(queue, SUMAC_SUM, SUMAC_ARRAY(x, 2),
                                          SUMAC_ARRAY(indices, 2), SUMAC_ARRAY(out, 2), NULL,
                                          WORLD),
                is_bad ? SUMAC_ERROR_DATA : SUMAC_ERROR_REMOTE);
  assert_status(sumac_mpi_reduce_by_index(queue, is_bad ? NULL : SUMAC_SUM, SUMAC_ARRAY(x, 1),
                                          SUMAC_ARRAY(indices, 1), SUMAC_ARRAY(out, 2), NULL,
                                          WORLD),
                is_bad ? SUMAC_ERROR_ARGUMENT : SUMAC_ERROR_REMOTE);
  assert_true(out[0] == 7 && out[1] == 7);
}

static void histograms_need_the_same_edges(void **state) {
  (void)state;
  const double x[] = {0.5, 1.5, 2}, weights[] = {0x1p-80, 1, my_rank % 2 ? -1e300 : 1e300};
  double edges[] = {0, 1, 2}, sums[2] = {0};
  int64_t counts[2] = {0};
  const sumac_view values = SUMAC_ARRAY(x, 3), bounds = SUMAC_ARRAY(edges, 3);
  assert_ok(sumac_mpi_histogram(queue, values, bounds, SUMAC_ARRAY(counts, 2), NULL, WORLD));
  assert_true(counts[0] == rank_count && counts[1] == 2 * rank_count);
  assert_ok(sumac_mpi_histogram(queue, values, bounds, SUMAC_ARRAY(sums, 2),
                                SUMAC_OPTIONS(.weights = SUMAC_ARRAY(weights, 3)), WORLD));
  assert_true(sums[0] == rank_count * 0x1p-80 && sums[1] == (rank_count % 2 ? 1e300 : rank_count));
  edges[1] += my_rank == 1 ? 0.25 : 0;
  assert_status(sumac_mpi_histogram(queue, values, bounds, SUMAC_ARRAY(counts, 2), NULL, WORLD),
                rank_count > 1 ? SUMAC_ERROR_ARGUMENT : SUMAC_OK);
}

static void bins_merge_exactly(void **state) {
  (void)state;
  rng r = {3};
  struct bin_case c = {SUMAC_BUILTIN_SUM, .n = 50000, .bins = 20000};
  fill_array(&r, c.x = take_array(SUMAC_F64, c.n, 0), (struct spread){1023, 60, 0});
  fill_indices(&r, c.indices = take_array(SUMAC_I32, c.n, 0), c.bins);
  c.out = take_array(SUMAC_F64, c.bins, 0);
  const struct share share = draw_share(&r, c.n);
  sumac_bins bins;
  assert_ok(sumac_bins_create(cpu, c.bins, 0x1p-60, 0x1p61, &bins));
  for (int64_t i = share.first; i < share.first + share.n; i++)
    sumac_bins_add(bins, ((int32_t *)c.indices.data)[i], ((double *)c.x.data)[i]);
  assert_ok(sumac_mpi_merge_bins(cpu, bins, WORLD));
  assert_ok(sumac_bins_round(cpu, bins, c.out, NULL));
  check_bin_case(&c, (sumac_view){0}, 0);

  sumac_bins_add(bins, 0, my_rank == rank_count - 1 ? -1e30 : 1);
  assert_ok(sumac_mpi_merge_bins(cpu, bins, WORLD));
  assert_status(sumac_bins_round(cpu, bins, c.out, NULL), SUMAC_ERROR_DATA);
  assert_non_null(strstr(sumac_last_error(), "-1e+30"));
  assert_ok(sumac_bins_destroy(cpu, &bins));
  assert_ok(sumac_bins_create(queue, 5, 1, 2 + my_rank * 100, &bins));
  assert_status(sumac_mpi_merge_bins(queue, bins, WORLD),
                rank_count > 1 ? SUMAC_ERROR_ARGUMENT : SUMAC_OK);
  assert_ok(sumac_bins_destroy(queue, &bins));
  release_arrays();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(by_index_matches_the_model),
    cmocka_unit_test(locations_by_index_count_through_the_ranks),
    cmocka_unit_test(one_ranks_stray_index_changes_no_result),
    cmocka_unit_test(histograms_need_the_same_edges), cmocka_unit_test(bins_merge_exactly)};
const struct test_list bin_tests = {tests, COUNT_OF(tests)};
