/* Exact sums have the same bits however the terms are split among the ranks. */
#include "exact/cases.h"
#include "world.h"

#include <float.h>
#include <math.h>

static sumac_status reduce_case(const struct exact_case *c, struct share share, uint64_t *bits,
                                MPI_Comm comm) {
  sumac_view views[3] = {{0}};
  for (int k = 0; k < c->factors; k++)
    views[k] = part_of(sumac_vector(c->input[k], c->type, c->n), share);
  const bool dot = c->factors == 3 || (c->factors == 2 && c->n % 2 == 0);
  const sumac_op *const op = dot           ? SUMAC_EXACT_DOT
                             : c->absolute ? SUMAC_EXACT_SUMSQ
                                           : SUMAC_EXACT_SUM;
  const sumac_options options = {.y = dot ? views[1] : (sumac_view){0}, .weights = views[1 + dot]};
  const sumac_view out = sumac_scalar(bits, c->type);
  if (comm == MPI_COMM_NULL)
    return sumac_reduce(cpu, op, views[0], out, &options);
  return sumac_mpi_allreduce(queue, op, views[0], c->n % 3 ? sumac_on_host(out) : out, &options,
                             comm);
}

static void badly_conditioned_terms_split_at_random(void **state) {
  (void)state;
  rng r = {1};
  for (int64_t number = 0; number < scaled(backend_is_emulated() ? 60 : 300); number++) {
    const struct exact_case *const c = draw_case(number);
    uint64_t expected = 0;
    uint64_t bits = 0;
    assert_ok(reduce_case(c, (struct share){0, c->n}, &expected, MPI_COMM_NULL));
    assert_ok(reduce_case(c, draw_share(&r, c->n), &bits, WORLD));
    assert_int_equal(bits, expected);
  }
}

/* The last rank takes away all that the others add, but for the smallest number there is. */
static void both_ends_of_the_range_travel(void **state) {
  (void)state;
  const bool last = my_rank == rank_count - 1;
  const int64_t copies = 1024 * (last ? rank_count - 1 : 1);
  const double large = last ? -DBL_MAX : DBL_MAX;
  sumac_exact sum;
  const sumac_view x = sumac_broadcast(SUMAC_SCALAR(&large), 0, copies);
  assert_ok(sumac_accumulate(cpu, SUMAC_EXACT_DOT, x, SUMAC_SCALAR(&sum),
                             SUMAC_OPTIONS(.y = x, .weights = x)));
  assert_ok(sumac_exact_add_product(&sum, 0x1p-1074, last ? 0.5 : 0));
  assert_ok(sumac_exact_add_product(&sum, 0x1p-1074, 0x1p-1074));
  assert_ok(sumac_mpi_merge(SUMAC_EXACT_SUM, SUMAC_F64, &sum, 1, NULL, WORLD));
  double result;
  assert_ok(sumac_exact_round_f64(&sum, &result));
  assert_true(result == 0x1p-1074);
}

/* Equal on all ranks and full of ones, so that every word of the message is at its limit. */
static void full_words_do_not_overflow(void **state) {
  (void)state;
  for (int sign = -1; sign <= 1; sign += 2) {
    sumac_exact mine = {{0}};
    sumac_exact expected = {{0}};
    for (int exponent = -1056; exponent < 992; exponent += 32)
      assert_ok(sumac_exact_add(&mine, ldexp(sign * 2147483647.0, exponent)));
    for (int rank = 0; rank < rank_count; rank++)
      assert_ok(sumac_exact_merge(&expected, &mine));
    assert_ok(sumac_mpi_merge(SUMAC_EXACT_SUM, SUMAC_F64, &mine, 1, NULL, WORLD));
    unsigned char saved[2][SUMAC_EXACT_SAVED_BYTES] = {{0}};
    size_t length;
    assert_ok(sumac_exact_save(&mine, saved[0], sizeof saved[0], &length));
    assert_ok(sumac_exact_save(&expected, saved[1], sizeof saved[1], &length));
    assert_memory_equal(saved[0], saved[1], sizeof saved[0]);
  }
}

static void one_liners_send_small_messages(void **state) {
  (void)state;
  const float narrow[3] = {0x1p100F, -3, -0x1p100F};
  const float ones[3] = {1, 1, 1};
  const double wide[3] = {0x1p1000, -3, -0x1p1000};
  const double twos[3] = {2, 2, 2};
  float f[4];
  double d[4];
  assert_ok(sumac_mpi_exact_sum(queue, narrow, 3, &f[0], WORLD));
  assert_in_range(message_bytes, 8, 112);
  assert_ok(sumac_mpi_exact_sum(NULL, wide, 3, &d[0], WORLD));
  assert_in_range(message_bytes, 8, 256);
  assert_ok(sumac_mpi_exact_asum(queue, narrow + 1, 1, &f[1], WORLD));
  assert_ok(sumac_mpi_exact_asum(queue, wide + 1, 1, &d[1], WORLD));
  assert_ok(sumac_mpi_exact_sumsq(queue, narrow + 1, 1, &f[2], WORLD));
  assert_ok(sumac_mpi_exact_sumsq(queue, wide + 1, 1, &d[2], WORLD));
  assert_ok(sumac_mpi_exact_dot(queue, narrow, ones, 3, &f[3], WORLD));
  assert_ok(sumac_mpi_exact_dot(queue, twos, wide, 3, &d[3], WORLD));
  const double each[4] = {-3, 3, 9, -3};
  for (int i = 0; i < 4; i++)
    assert_true(f[i] == each[i] * rank_count && d[i] == each[i] * rank_count * (i == 3 ? 2 : 1));
}

/* The first and the last rank add terms that cancel, and every rank adds the smallest number. */
static void sum_around(double large, int expected_collectives) {
  const double x[3] = {my_rank == 0 ? large : 0, 0x1p-1074, my_rank == rank_count - 1 ? -large : 0};
  double sums[2] = {-1, -1};
  collectives = 0;
  assert_ok(sumac_mpi_exact_sum(queue, x, 3, &sums[0], WORLD));
  assert_int_equal(collectives, rank_count > 1 ? expected_collectives : 1);
  sumac_mpi_request *request;
  collectives = 0;
  assert_ok(sumac_mpi_iallreduce(queue, SUMAC_EXACT_SUM, SUMAC_ARRAY(x, 3), SUMAC_SCALAR(&sums[1]),
                                 NULL, WORLD, &request));
  assert_ok(sumac_mpi_wait(&request));
  assert_int_equal(collectives, 1);
  assert_true(sums[0] == rank_count * 0x1p-1074 && sums[1] == sums[0]);
}

static void only_huge_sums_take_a_second_collective(void **state) {
  (void)state;
  sum_around(1e115, 1);
  sum_around(DBL_MAX, 2);
}

/* One rank's product is far below the window, and breaks a tie. */
static void a_tiny_product_on_one_rank_counts(void **state) {
  (void)state;
  const double x[3] = {1, 0x1p-53, 0x1p-1000};
  const double y[3] = {1, 1, 0x1p-1000};
  const int64_t n = my_rank == rank_count / 2 ? 3 : 0;
  double dot = -1;
  collectives = 0;
  assert_ok(sumac_mpi_exact_dot(queue, x, y, n, &dot, WORLD));
  assert_true(dot == 1 + 0x1p-52 && collectives == 2);
  assert_ok(sumac_mpi_exact_dot(queue, x, y, n ? 2 : 0, &dot, WORLD));
  assert_true(dot == 1 && collectives == 3);
}

static void a_failure_ends_a_huge_sum_in_one_collective(void **state) {
  (void)state;
  const double x = DBL_MAX;
  double sum = -1;
  collectives = 0;
  assert_status(sumac_mpi_exact_sum(queue, &x, my_rank == 0 ? -1 : 1, &sum, WORLD),
                my_rank == 0 ? SUMAC_ERROR_ARGUMENT : SUMAC_ERROR_REMOTE);
  assert_status(sumac_mpi_exact_sum_f64(queue, &x, 1, my_rank == 0 ? NULL : &sum, WORLD),
                my_rank == 0 ? SUMAC_ERROR_ARGUMENT : SUMAC_ERROR_REMOTE);
  assert_true(sum == -1 && collectives == 2);
}

/* They take separate ways to the collective. */
static void one_liners_meet_general_calls(void **state) {
  (void)state;
  rng r = {3};
  for (int64_t number = 0; number < scaled(backend_is_emulated() ? 60 : 300); number++) {
    const struct exact_case *const c = draw_case(number);
    const struct share share = draw_share(&r, c->n);
    const bool dot = c->factors > 1;
    const sumac_op *const op = dot ? SUMAC_EXACT_DOT : SUMAC_EXACT_SUM;
    const sumac_view whole = sumac_vector(c->input[0], c->type, c->n);
    const sumac_view whole_y = sumac_vector(c->input[dot], c->type, c->n);
    uint64_t bits[2] = {0, 0};
    assert_ok(sumac_reduce(cpu, op, whole, sumac_scalar(&bits[0], c->type),
                           dot ? SUMAC_OPTIONS(.y = whole_y) : NULL));
    const sumac_view x = part_of(whole, share);
    const sumac_view y = part_of(whole_y, share);
    void *const result = &bits[1];
    if ((number + my_rank) % 3 == 0)
      assert_ok(sumac_mpi_allreduce(queue, op, x, sumac_scalar(result, c->type),
                                    dot ? SUMAC_OPTIONS(.y = y) : NULL, WORLD));
    else if (c->type == SUMAC_F32)
      assert_ok(dot ? sumac_mpi_exact_dot_f32(queue, x.data, y.data, share.n, result, WORLD)
                    : sumac_mpi_exact_sum_f32(queue, x.data, share.n, result, WORLD));
    else
      assert_ok(dot ? sumac_mpi_exact_dot_f64(queue, x.data, y.data, share.n, result, WORLD)
                    : sumac_mpi_exact_sum_f64(queue, x.data, share.n, result, WORLD));
    assert_int_equal(bits[1], bits[0]);
  }
}

static void layers_of_a_field_in_one_collective(void **state) {
  (void)state;
  enum { LAYERS = 9, ROWS = 14, COLUMNS = 11 };
  static double field[LAYERS * ROWS * COLUMNS];
  static double area[ROWS * COLUMNS];
  rng r = {2};
  for (int i = 0; i < COUNT_OF(field); i++) {
    field[i] = ldexp(random_unit(&r) - 0.5, i % 61);
    area[i % COUNT_OF(area)] = random_unit(&r);
  }
  const sumac_view x = SUMAC_ARRAY(field, LAYERS, ROWS, COLUMNS);
  const sumac_view weights = sumac_broadcast(SUMAC_ARRAY(area, ROWS, COLUMNS), 0, LAYERS);
  double expected[LAYERS];
  double sums[LAYERS];
  assert_ok(sumac_reduce(cpu, SUMAC_EXACT_SUM, x, SUMAC_ARRAY(expected, LAYERS),
                         SUMAC_OPTIONS(SUMAC_AXES(1, 2), .weights = weights)));
  const struct share share = draw_share(&r, COLUMNS);
  const int64_t starts[3] = {0, 0, share.first};
  const int64_t extents[3] = {LAYERS, ROWS, share.n};
  collectives = 0;
  assert_ok(sumac_mpi_allreduce(
      queue, SUMAC_EXACT_SUM, sumac_box(x, starts, extents), SUMAC_ARRAY(sums, LAYERS),
      SUMAC_OPTIONS(SUMAC_AXES(1, 2), .weights = sumac_box(weights, starts, extents)), WORLD));
  assert_int_equal(collectives, 1);
  assert_memory_equal(sums, expected, sizeof sums);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(badly_conditioned_terms_split_at_random),
    cmocka_unit_test(both_ends_of_the_range_travel),
    cmocka_unit_test(full_words_do_not_overflow),
    cmocka_unit_test(one_liners_send_small_messages),
    cmocka_unit_test(only_huge_sums_take_a_second_collective),
    cmocka_unit_test(a_tiny_product_on_one_rank_counts),
    cmocka_unit_test(a_failure_ends_a_huge_sum_in_one_collective),
    cmocka_unit_test(one_liners_meet_general_calls),
    cmocka_unit_test(layers_of_a_field_in_one_collective),
};
const struct test_list exact_tests = {tests, COUNT_OF(tests)};
