/* Reductions across ranks give what one rank gives for the whole array. */
#include "world.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { N = 96 };

/* Few values, so that there are ties and every order of summing is exact. */
static void fill(rng *r, sumac_type type, bool units, void *elements) {
  for (int i = 0; i < N; i++) {
    const int value = units ? 1 - 2 * one_in(r, 2) : (int)random_between(r, -3, 3);
    const uint16_t halves[] = {0, 0x3c00, 0x4000, 0x4200};
    if (type == SUMAC_F16)
      ((uint16_t *)elements)[i] = halves[value < 0 ? -value : value] | (value < 0) << 15;
    else if (type == SUMAC_F32)
      ((float *)elements)[i] = (float)value;
    else if (type == SUMAC_F64)
      ((double *)elements)[i] = value;
    else if (type == SUMAC_CF64)
      ((sumac_cf64 *)elements)[i] = value;
    else if (type == SUMAC_I8)
      ((int8_t *)elements)[i] = (int8_t)value;
    else
      ((uint32_t *)elements)[i] = (uint32_t)value;
  }
}

/* Room for any built-in result. */
union result {
  unsigned char bytes[48];
  float narrow;
  double wide;
  int64_t index;
};

static void check_builtin(rng *r, sumac_builtin number, sumac_type type) {
  const sumac_op *const op = sumac_builtin_op(number);
  sumac_type result_type = sumac_result_type(op, type);
  if (result_type == SUMAC_NO_TYPE || number == SUMAC_BUILTIN_STATISTICS)
    return;
  if (number == SUMAC_BUILTIN_COVARIANCE)
    result_type = SUMAC_F64;
  const bool paired = takes_y(number);
  _Alignas(16) char x_bytes[16 * N];
  _Alignas(16) char y_bytes[16 * N];
  fill(r, type, number == SUMAC_BUILTIN_PROD, x_bytes);
  fill(r, type, false, y_bytes);
  const sumac_view x = sumac_vector(x_bytes, type, N);
  const sumac_view y = sumac_vector(y_bytes, type, N);
  const struct share share = draw_share(r, N);
  union result expected = {{0}};
  union result result = {{0}};
  assert_ok(sumac_reduce(cpu, op, x, sumac_scalar(&expected, result_type),
                         paired ? SUMAC_OPTIONS(.y = y) : NULL));
  collectives = 0;
  assert_ok(sumac_mpi_allreduce(queue, op, part_of(x, share), sumac_scalar(&result, result_type),
                                paired ? SUMAC_OPTIONS(.y = part_of(y, share)) : NULL, WORLD));
  /* The sums of an exact mean lie outside the digits that are tried first. */
  assert_int_equal(collectives, number == SUMAC_BUILTIN_EXACT_MEAN ? 2 : 1);
  bool right;
  if (number >= SUMAC_BUILTIN_ARGMIN && number <= SUMAC_BUILTIN_ARGABSMAX)
    right = result.index == expected.index && result.bytes[8] == expected.bytes[8];
  else if (result_type == SUMAC_F32)
    right = fabsf(result.narrow - expected.narrow) <= 1e-5F * (1 + fabsf(expected.narrow));
  else if (result_type == SUMAC_F64 || result_type == SUMAC_CF64)
    right = fabs(result.wide - expected.wide) <= 1e-13 * (1 + fabs(expected.wide));
  else
    right = memcmp(&result, &expected, sizeof result) == 0;
  if (!right)
    fail_msg("%s of %s is wrong", sumac_op_name(op), sumac_type_name(type));
}

static void every_builtin_in_one_collective(void **state) {
  (void)state;
  const sumac_type types[] = {SUMAC_F16, SUMAC_F32, SUMAC_F64, SUMAC_I8, SUMAC_U32, SUMAC_CF64};
  rng r = {1};
  for (sumac_builtin number = SUMAC_BUILTIN_SUM; sumac_builtin_op(number); number++)
    for (int t = 0; t < COUNT_OF(types); t++)
      check_builtin(&r, number, types[t]);
}

static void weighted_moments_do_not_depend_on_the_cut(void **state) {
  (void)state;
  const sumac_op *const ops[] = {SUMAC_EXACT_MEAN, SUMAC_MEAN, SUMAC_VARIANCE, SUMAC_STDDEV,
                                 SUMAC_COVARIANCE};
  rng r = {19};
  double x[N], weights[N];
  for (int i = 0; i < N; i++) {
    x[i] = 1e9 + random_unit(&r);
    weights[i] = random_unit(&r);
  }
  weights[0] = DBL_MAX;
  for (int i = 0; i < COUNT_OF(ops); i++) {
    const struct share share = draw_share(&r, N);
    sumac_options whole = {.weights = SUMAC_ARRAY(weights, N)}, own = {0};
    own.weights = part_of(whole.weights, share);
    if (ops[i] == SUMAC_COVARIANCE) {
      whole.y = SUMAC_ARRAY(x, N);
      own.y = part_of(whole.y, share);
    }
    double want, got;
    assert_ok(sumac_reduce(cpu, ops[i], SUMAC_ARRAY(x, N), SUMAC_SCALAR(&want), &whole));
    assert_ok(sumac_mpi_allreduce(queue, ops[i], part_of(SUMAC_ARRAY(x, N), share),
                                  SUMAC_SCALAR(&got), &own, WORLD));
    assert_true(fabs(got - want) <= (i == 0 ? 0 : 1e-13 * want));
    /* Only the exact mean has room for that. */
    weights[0] = 1;
  }
}

static void statistics_merge_without_cancelling(void **state) {
  (void)state;
  rng r = {2};
  double x[N];
  for (int i = 0; i < N; i++)
    x[i] = 1e9 + i;
  for (int round = 0; round < 4; round++) {
    const struct share share = draw_share(&r, N);
    sumac_statistics_f64 all;
    assert_ok(sumac_mpi_allreduce(queue, SUMAC_STATISTICS, SUMAC_ARRAY(x + share.first, share.n),
                                  SUMAC_SCALAR(&all), SUMAC_OPTIONS(.ddof = 1), WORLD));
    assert_int_equal(all.count, N);
    assert_true(all.min == x[0] && all.max == x[N - 1] && fabs(all.mean - (1e9 + 47.5)) < 1e-6);
    assert_true(fabs(all.variance - N * (N + 1) / 12.0) < 1e-4);
    assert_same_on_all_ranks(&all, sizeof all);
  }
}

static void rounded_sums_are_the_same_on_all_ranks(void **state) {
  (void)state;
  rng r = {100 + (uint64_t)my_rank};
  double x[3 * N];
  double sums[N];
  for (int i = 0; i < 3 * N; i++)
    x[i] = ldexp(random_unit(&r) - 0.5, (int)random_below(&r, 20));
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_SUM, SUMAC_ARRAY(x, 3, N), SUMAC_ARRAY(sums, N),
                                SUMAC_OPTIONS(SUMAC_AXES(0)), WORLD));
  assert_same_on_all_ranks(sums, sizeof sums);
}

static void all_ranks_empty(void **state) {
  (void)state;
  const sumac_view none = sumac_vector(NULL, SUMAC_F64, 0);
  double mean = 0;
  sumac_location_f64 where = {0, 0};
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_MEAN, none, SUMAC_SCALAR(&mean), NULL, WORLD));
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_ARGMIN, none, SUMAC_SCALAR(&where), NULL, WORLD));
  assert_true(isnan(mean) && where.index == -1 && where.value == INFINITY);
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_EXACT_SUM, SUMAC_ARRAY(&mean, 0, 1), none,
                                SUMAC_OPTIONS(SUMAC_AXES(1)), WORLD));
}

static void locations_of_columns_count_rows_through_the_ranks(void **state) {
  (void)state;
  enum { ROWS = 24, COLUMNS = 600 };
  static double x[ROWS][COLUMNS];
  static uint8_t mask[ROWS][COLUMNS];
  static int64_t expected[COLUMNS];
  static int64_t rows[COLUMNS];
  rng r = {3};
  for (int c = 0; c < COLUMNS; c++) {
    expected[c] = -1;
    for (int i = 0; i < ROWS; i++) {
      x[i][c] = one_in(&r, 60) ? NAN : (double)random_below(&r, 8);
      mask[i][c] = c % 7 != 0 && !one_in(&r, 3);
      const int64_t best = expected[c];
      if (mask[i][c] && (best < 0 || (!isnan(x[best][c]) && !(x[i][c] <= x[best][c]))))
        expected[c] = i;
    }
  }
  for (int round = 0; round < 3; round++) {
    const struct share share = draw_share(&r, ROWS);
    const int64_t first = share.n > 0 ? share.first : 0;
    collectives = 0;
    assert_ok(sumac_mpi_allreduce(
        queue, SUMAC_ARGMAX, SUMAC_ARRAY(x[first], share.n, COLUMNS), SUMAC_ARRAY(rows, COLUMNS),
        SUMAC_OPTIONS(SUMAC_AXES(0), .mask = SUMAC_ARRAY(mask[first], share.n, COLUMNS)), WORLD));
    assert_int_equal(collectives, 1);
    assert_memory_equal(rows, expected, sizeof rows);
  }
}

static void first_index_places_parts_in_any_order(void **state) {
  (void)state;
  const int32_t x[4] = {5, 1, 1, 5};
  for (int zero_rank = 0; zero_rank < rank_count; zero_rank++) {
    const int64_t first = (int64_t)((zero_rank - my_rank + rank_count) % rank_count) << 40;
    int64_t index = -2;
    assert_ok(sumac_mpi_allreduce(queue, SUMAC_ARGMIN, SUMAC_ARRAY(x, 4), SUMAC_SCALAR(&index),
                                  SUMAC_OPTIONS(.first_index = first), WORLD));
    assert_int_equal(index, 1);
  }
}

static void an_initial_value_enters_once(void **state) {
  (void)state;
  const double x[2] = {1, 2};
  const double ten = 10;
  const sumac_op *const ops[] = {SUMAC_SUM, SUMAC_EXACT_SUM};
  for (int i = 0; i < COUNT_OF(ops); i++) {
    double sum = 0;
    assert_ok(sumac_mpi_allreduce(queue, ops[i], SUMAC_ARRAY(x, 2),
                                  sumac_on_host(SUMAC_SCALAR(&sum)),
                                  SUMAC_OPTIONS(.initial = SUMAC_SCALAR(&ten)), WORLD));
    assert_true(sum == 10 + 3 * rank_count);
  }
}

static void fused_expressions(void **state) {
  (void)state;
  const struct share share = draw_share(&(rng){6}, N);
  const sumac_view points = sumac_indices(1, &share.n);
  const sumac_options options = {.arguments = &share.first};
  double area = 0;
  sumac_location_f64 vertex = {0, 1};
  assert_ok(sumac_mpi_allreduce(queue, parabola_exact_sum(), points, SUMAC_SCALAR(&area), &options,
                                WORLD));
  assert_ok(sumac_mpi_allreduce(queue, parabola_argmin(), points, SUMAC_SCALAR(&vertex), &options,
                                WORLD));
  assert_true(area == (40 * 41 * 81 + 55 * 56 * 111) / 6.0);
  assert_true(vertex.index == 40 && vertex.value == 0);
}

static void only_the_root_gets_results(void **state) {
  (void)state;
  const int32_t x[6] = {1, 2, 3, 10, 20, my_rank};
  for (int root = 0; root < rank_count; root++) {
    int64_t sums[2] = {-1, -1};
    const bool passes_out = my_rank == root || my_rank % 2 == 0;
    assert_ok(sumac_mpi_reduce(queue, SUMAC_SUM, SUMAC_ARRAY(x, 2, 3),
                               passes_out ? SUMAC_ARRAY(sums, 2) : (sumac_view){0},
                               SUMAC_OPTIONS(SUMAC_AXES(1)), root, WORLD));
    assert_int_equal(sums[0], my_rank == root ? 6 * rank_count : -1);
    assert_int_equal(sums[1],
                     my_rank == root ? 30 * rank_count + rank_count * (rank_count - 1) / 2 : -1);
  }
}

/* Every count gives a message of another size, which also turns over the cache of datatypes. */
static void many_terms_in_one_collective(void **state) {
  (void)state;
  rng r = {7};
  double u[N];
  double v[N];
  uint8_t mask[N];
  fill(&r, SUMAC_F64, false, u);
  fill(&r, SUMAC_F64, false, v);
  for (int i = 0; i < N; i++)
    mask[i] = !one_in(&r, 4);
  const sumac_view x = SUMAC_ARRAY(u, N);
  const sumac_view y = SUMAC_ARRAY(v, N);
  const sumac_term whole[] = {{SUMAC_EXACT_SUM, .x = x},
                              {SUMAC_EXACT_DOT, .x = x, .y = y, .weights = y},
                              {SUMAC_SUM, .x = x, .weights = y},
                              {SUMAC_MIN, .x = x},
                              {SUMAC_EXACT_ASUM, .x = y},
                              {SUMAC_NRM2, .x = x},
                              {SUMAC_ABSMAX, .x = y},
                              {SUMAC_DOT, .x = x, .y = y},
                              {SUMAC_MEAN, .x = y},
                              {SUMAC_MAX, .x = y},
                              {SUMAC_SUMSQ, .x = x},
                              {SUMAC_ASUM, .x = x}};
  double expected[COUNT_OF(whole)];
  assert_ok(sumac_reduce_many(cpu, whole, COUNT_OF(whole), SUMAC_ARRAY(expected, COUNT_OF(whole)),
                              SUMAC_OPTIONS(.mask = SUMAC_ARRAY(mask, N))));
  for (int count = 0; count <= COUNT_OF(whole); count++) {
    const struct share share = draw_share(&r, N);
    sumac_term terms[COUNT_OF(whole)];
    for (int t = 0; t < count; t++) {
      terms[t] = (sumac_term){whole[t].op, .x = part_of(whole[t].x, share)};
      if (whole[t].y.data)
        terms[t].y = part_of(whole[t].y, share);
      if (whole[t].weights.data)
        terms[t].weights = part_of(whole[t].weights, share);
    }
    const sumac_options options = {.mask = SUMAC_ARRAY(mask + share.first, share.n)};
    double results[COUNT_OF(whole)];
    const sumac_view out = SUMAC_ARRAY(results, count);
    sumac_mpi_request *request = NULL;
    collectives = 0;
    assert_ok(count % 2
                  ? sumac_mpi_allreduce_many(queue, terms, count, out, &options, WORLD)
                  : sumac_mpi_iallreduce_many(queue, terms, count, out, &options, WORLD, &request));
    assert_ok(sumac_mpi_wait(&request));
    assert_int_equal(collectives, 1);
    for (int t = 0; t < count; t++)
      assert_true(fabs(results[t] - expected[t]) < 1e-12);
  }
}

static void many_terms_of_floats_and_of_locations(void **state) {
  (void)state;
  const float x[3] = {(float)my_rank, -2, 0.5F};
  const sumac_view mine = SUMAC_ARRAY(x, 3);
  const sumac_term values[] = {{SUMAC_MIN, .x = mine}, {SUMAC_ASUM, .x = mine}};
  const sumac_term places[] = {{SUMAC_ARGMIN, .x = mine}, {SUMAC_ARGMAX, .x = mine}};
  float results[2] = {0, 0};
  int64_t indices[2] = {0, 0};
  assert_ok(sumac_mpi_allreduce_many(queue, values, 2, SUMAC_ARRAY(results, 2), NULL, WORLD));
  assert_ok(sumac_mpi_allreduce_many(queue, places, 2, SUMAC_ARRAY(indices, 2), NULL, WORLD));
  assert_true(results[0] == -2 && results[1] == (float)(rank_count * (rank_count + 4)) / 2);
  assert_int_equal(indices[0], 1);
  assert_int_equal(indices[1], rank_count == 1 ? 2 : 3 * (rank_count - 1));
}

static void a_part_of_the_world(void **state) {
  (void)state;
  MPI_Comm half;
  MPI_Comm_split(WORLD, my_rank % 2, -my_rank, &half);
  const int32_t x = my_rank;
  sumac_location_i32 lowest;
  assert_ok(sumac_mpi_allreduce(queue, SUMAC_ARGMIN, SUMAC_ARRAY(&x, 1), SUMAC_SCALAR(&lowest),
                                NULL, half));
  assert_int_equal(lowest.value, my_rank % 2);
  assert_int_equal(lowest.index, (rank_count - 1 - my_rank % 2) / 2);
  MPI_Comm_free(&half);
}

static void devices_are_dealt_in_turn(void **state) {
  (void)state;
  int device = -5;
  const bool has_devices = sumac_device_check(0) == SUMAC_OK;
  assert_status(sumac_mpi_pick_device(&device, WORLD),
                has_devices ? SUMAC_OK : SUMAC_ERROR_UNAVAILABLE);
  assert_int_equal(device, has_devices ? my_rank % sumac_device_count() : -5);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_builtin_in_one_collective),
    cmocka_unit_test(weighted_moments_do_not_depend_on_the_cut),
    cmocka_unit_test(statistics_merge_without_cancelling),
    cmocka_unit_test(rounded_sums_are_the_same_on_all_ranks),
    cmocka_unit_test(all_ranks_empty),
    cmocka_unit_test(locations_of_columns_count_rows_through_the_ranks),
    cmocka_unit_test(first_index_places_parts_in_any_order),
    cmocka_unit_test(an_initial_value_enters_once),
    cmocka_unit_test(fused_expressions),
    cmocka_unit_test(only_the_root_gets_results),
    cmocka_unit_test(many_terms_in_one_collective),
    cmocka_unit_test(many_terms_of_floats_and_of_locations),
    cmocka_unit_test(a_part_of_the_world),
    cmocka_unit_test(devices_are_dealt_in_turn),
};
const struct test_list reduction_tests = {tests, COUNT_OF(tests)};
