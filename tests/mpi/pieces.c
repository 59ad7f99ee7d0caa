/* Calls with many results work in pieces, in bounded memory. */
#include "world.h"

#include <string.h>

enum { MIB = 1 << 20 };

static double *draw_whole_numbers(uint64_t seed, int64_t count) {
  rng r = {seed};
  double *const numbers = test_malloc((size_t)count * sizeof *numbers);
  for (int64_t i = 0; i < count; i++)
    numbers[i] = (double)random_between(&r, -99, 99);
  return numbers;
}

static void assert_memory_was_bounded(void) {
  assert_in_range(allocated_bytes, 0, 16 * MIB);
  assert_in_range(largest_message_bytes, 0, MIB + 256);
}

static void begin_measuring(void) { allocated_bytes = largest_message_bytes = 0; }

/* The reduced axis lies between kept ones that no piece divides evenly, and `out` is transposed. */
static void check_layers(const sumac_op *op, sumac_type type, int64_t outer, int64_t inner) {
  enum { ROWS = 5 };
  double *const field = draw_whole_numbers((uint64_t)outer, outer * ROWS * inner);
  const sumac_view x = SUMAC_ARRAY(field, outer, ROWS, inner);
  const struct share share = draw_share(&(rng){(uint64_t)inner}, ROWS);
  const int64_t starts[3] = {0, share.first, 0};
  const int64_t extents[3] = {outer, share.n, inner};
  const size_t bytes = (size_t)(outer * inner) * sumac_type_size(type);
  void *const expected = test_calloc(1, bytes);
  void *const results = test_calloc(1, bytes);
  const int64_t shape[2] = {outer, inner};
  /* It leaves out the zeros. */
  sumac_view mask = x;
  mask.type = SUMAC_I64;
  sumac_options options = {SUMAC_AXES(1), .mask = mask};
  if (op == SUMAC_EXACT_DOT)
    options.y = x;
  assert_ok(sumac_reduce(cpu, op, x, sumac_column_major(expected, type, 2, shape), &options));
  options.mask = sumac_box(mask, starts, extents);
  if (op == SUMAC_EXACT_DOT)
    options.y = sumac_box(x, starts, extents);
  begin_measuring();
  assert_ok(sumac_mpi_allreduce(cpu, op, sumac_box(x, starts, extents),
                                sumac_column_major(results, type, 2, shape), &options, WORLD));
  assert_memory_was_bounded();
  assert_memory_equal(results, expected, bytes);
  test_free(field);
  test_free(expected);
  test_free(results);
}

static void many_results_of_each_kind(void **state) {
  (void)state;
  check_layers(SUMAC_EXACT_SUM, SUMAC_F64, 13, 1001);
  check_layers(SUMAC_EXACT_DOT, SUMAC_F64, 301, 7);
  check_layers(SUMAC_ARGMAX, SUMAC_I64, 3, 70001);
  check_layers(SUMAC_MINMAX, SUMAC_TYPE_OF((sumac_range_f64 *)NULL), 1001, 140);
}

enum { SUMS = 1500 };

static void in_place_to_a_root_and_without_blocking(void **state) {
  (void)state;
  double *const numbers = draw_whole_numbers(1, SUMS);
  const double ten = 10;
  const sumac_options options = {SUMAC_AXES(0), .initial = SUMAC_SCALAR(&ten)};
  for (int form = 0; form < 3; form++) {
    double sums[SUMS];
    memcpy(sums, numbers, sizeof sums);
    const sumac_view x = SUMAC_ARRAY(sums, 1, SUMS);
    const sumac_view out = SUMAC_ARRAY(sums, SUMS);
    const bool gets_results = form != 1 || my_rank == 0;
    sumac_mpi_request *request = NULL;
    if (form == 0)
      assert_ok(sumac_mpi_allreduce(queue, SUMAC_EXACT_SUM, x, out, &options, WORLD));
    else if (form == 1)
      assert_ok(sumac_mpi_reduce(queue, SUMAC_EXACT_SUM, x, gets_results ? out : (sumac_view){0},
                                 &options, 0, WORLD));
    else
      assert_ok(sumac_mpi_iallreduce(queue, SUMAC_EXACT_SUM, x, out, &options, WORLD, &request));
    assert_ok(sumac_mpi_wait(&request));
    for (int i = 0; i < SUMS; i++)
      assert_true(sums[i] == (gets_results ? 10 + rank_count * numbers[i] : numbers[i]));
  }
  test_free(numbers);
}

static void each_result_has_its_own_initial_value(void **state) {
  (void)state;
  double *const numbers = draw_whole_numbers(1, SUMS);
  const sumac_op *const ops[] = {SUMAC_SUM, SUMAC_EXACT_SUM};
  for (int op = 0; op < COUNT_OF(ops); op++) {
    double sums[SUMS];
    for (int i = 0; i < SUMS; i++)
      sums[i] = i;
    const sumac_view out = SUMAC_ARRAY(sums, SUMS);
    assert_ok(sumac_mpi_allreduce(queue, ops[op], SUMAC_ARRAY(numbers, 1, SUMS), out,
                                  SUMAC_OPTIONS(SUMAC_AXES(0), .initial = out), WORLD));
    for (int i = 0; i < SUMS; i++)
      assert_true(sums[i] == i + rank_count * numbers[i]);
  }
  test_free(numbers);
}

static void merges_of_many_accumulators(void **state) {
  (void)state;
  sumac_exact *const sums = test_calloc(SUMS, sizeof *sums);
  for (int i = 0; i < SUMS; i++)
    assert_ok(sumac_exact_add(&sums[i], i));
  begin_measuring();
  assert_ok(sumac_mpi_merge(SUMAC_EXACT_SUM, SUMAC_F64, sums, SUMS, NULL, WORLD));
  assert_memory_was_bounded();
  for (int i = 0; i < SUMS; i++) {
    double sum;
    assert_ok(sumac_exact_round_f64(&sums[i], &sum));
    assert_true(sum == i * rank_count);
  }
  test_free(sums);
}

static void what_pieces_cannot_do_is_refused_before_any_is_written(void **state) {
  (void)state;
  enum { TOO_MANY = 20000 };
  static double x[2 * TOO_MANY];
  static double out[TOO_MANY];
  x[0] = x[1] = 1;
  const sumac_options rows = {SUMAC_AXES(1)};
  sumac_mpi_request *request;
  assert_ok(sumac_mpi_iallreduce(queue, SUMAC_EXACT_SUM, SUMAC_ARRAY(x, TOO_MANY, 2),
                                 SUMAC_ARRAY(out, TOO_MANY), &rows, WORLD, &request));
  assert_status(sumac_mpi_wait(&request), SUMAC_ERROR_UNSUPPORTED);
  assert_non_null(strstr(sumac_last_error(), "4 MiB"));

  /* The first piece's results would land on a later piece's elements. */
  const sumac_view overlapping = SUMAC_ARRAY(x + SUMS, SUMS);
  assert_status(sumac_mpi_allreduce(queue, SUMAC_EXACT_SUM, SUMAC_ARRAY(x, SUMS, 2),
                                    my_rank == 0 ? overlapping : SUMAC_ARRAY(out, SUMS), &rows,
                                    WORLD),
                my_rank == 0 ? SUMAC_ERROR_ARGUMENT : SUMAC_ERROR_REMOTE);
  const int64_t n = SUMS + my_rank;
  if (rank_count > 1)
    assert_status(sumac_mpi_allreduce(queue, SUMAC_EXACT_SUM, SUMAC_ARRAY(x, n, 2),
                                      SUMAC_ARRAY(out, n), &rows, WORLD),
                  SUMAC_ERROR_ARGUMENT);
  assert_true(out[0] == 0 && x[SUMS] == 0);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(many_results_of_each_kind),
    cmocka_unit_test(in_place_to_a_root_and_without_blocking),
    cmocka_unit_test(each_result_has_its_own_initial_value),
    cmocka_unit_test(merges_of_many_accumulators),
    cmocka_unit_test(what_pieces_cannot_do_is_refused_before_any_is_written),
};
const struct test_list piece_tests = {tests, COUNT_OF(tests)};
