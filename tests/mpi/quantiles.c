/* Quantiles across ranks, which must be those of one process however the elements are dealt. */
#include "world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 3, COLUMNS = 2, LINES = ROWS * COLUMNS, FRACTIONS = 3 };

static void draw_elements(rng *r, void *x, sumac_type type, int64_t count) {
  const int64_t values = one_in(r, 3) ? 2 : INT32_MAX;
  for (int64_t i = 0; i < count; i++) {
    const int64_t whole = random_below(r, values) - values / 2;
    const double real = one_in(r, count) ? NAN : (double)whole / 7;
    if (type == SUMAC_F64)
      ((double *)x)[i] = real;
    else if (type == SUMAC_F32)
      ((float *)x)[i] = (float)real;
    else
      memcpy((char *)x + (size_t)i * sumac_type_size(type), &whole, sumac_type_size(type));
  }
}

/* Odd ranks keep their parts in the other order of axes, which must not renumber the results. */
static sumac_view take_part(sumac_view whole, struct share share, char *room) {
  const size_t size = sumac_type_size(whole.type);
  const int64_t extents[] = {share.n, ROWS, COLUMNS};
  const int64_t forwards[] = {LINES, COLUMNS, 1}, backwards[] = {1, share.n, share.n * ROWS};
  const int64_t *strides = my_rank % 2 ? backwards : forwards;
  for (int64_t i = 0; i < share.n * LINES; i++) {
    const int64_t at =
        i / LINES * strides[0] + i / COLUMNS % ROWS * strides[1] + i % COLUMNS * strides[2];
    memcpy(room + (size_t)at * size, (char *)whole.data + (size_t)(share.first * LINES + i) * size,
           size);
  }
  return sumac_strided(room, whole.type, 3, extents, strides);
}

static void quantiles_match_those_of_one_process(void **state) {
  (void)state;
  static const sumac_type types[] = {SUMAC_F32, SUMAC_F64, SUMAC_I16, SUMAC_I64, SUMAC_U8};
  for (int64_t number = 0; number < scaled(rank_count > 3 ? 10 : 30); number++) {
    rng r = {(uint64_t)number};
    const sumac_type type = types[number % COUNT_OF(types)];
    const int64_t n = random_below(&r, number % 3 ? 4000 : 9);
    char *x = malloc((size_t)(n + 1) * LINES * 8), *room = malloc((size_t)(n + 1) * LINES * 8);
    assert_true(x && room);
    draw_elements(&r, x, type, n * LINES);
    const sumac_view whole = sumac_row_major(x, type, 3, (int64_t[]){n, ROWS, COLUMNS});
    const double fractions[FRACTIONS] = {random_unit(&r), 0.5, (double)(number % 2)};
    const bool is_whole = one_in(&r, 2);
    const sumac_options options = {.flags = (one_in(&r, 3) ? 0 : SUMAC_SKIP_NAN) |
                                            (one_in(&r, 3) ? SUMAC_HIGHER : 0),
                                   .axis_count = !is_whole};
    double got[FRACTIONS * LINES] = {0}, wanted[FRACTIONS * LINES] = {0};
    sumac_view out =
        is_whole ? SUMAC_ARRAY(wanted, FRACTIONS) : SUMAC_ARRAY(wanted, FRACTIONS, ROWS, COLUMNS);
    assert_ok(sumac_quantiles(cpu, whole, fractions, FRACTIONS, out, &options));
    out.data = got;
    assert_ok(sumac_mpi_quantiles(queue, take_part(whole, draw_share(&r, n), room), fractions,
                                  FRACTIONS, out, &options, WORLD));
    assert_memory_equal(got, wanted, sizeof got);
    free(x);
    free(room);
  }
}

static void a_median_takes_a_few_small_collectives(void **state) {
  (void)state;
  enum { N = 100001 };
  static float x[N];
  static uint8_t mask[N];
  for (int i = 0; i < N; i++) {
    x[i] = (float)(i * rank_count + my_rank);
    mask[i] = i > 0;
  }
  double median;
  collectives = largest_message_bytes = 0;
  assert_ok(sumac_mpi_quantiles(queue, SUMAC_ARRAY(x, N), &(double){0.5}, 1, SUMAC_SCALAR(&median),
                                SUMAC_OPTIONS(.mask = SUMAC_ARRAY(mask, N)), WORLD));
  assert_true(median == ((N + 1) * rank_count - 1) / 2.0);
  assert_in_range(collectives, 0, 8);
  assert_in_range(largest_message_bytes, 0, 65 << 10);
}

static void ranks_must_agree_on_their_quantiles(void **state) {
  (void)state;
  const bool is_odd_one = my_rank == rank_count / 2;
  const sumac_status disputed = rank_count > 1 ? SUMAC_ERROR_ARGUMENT : SUMAC_OK;
  double result = 7;
  const sumac_view x = SUMAC_SCALAR(&(double){7}), out = SUMAC_SCALAR(&result);
  assert_status(sumac_mpi_quantiles(queue, x, &(double){is_odd_one}, 1, out, NULL, WORLD),
                disputed);
  assert_status(sumac_mpi_quantiles(queue, x, &(double){1}, 1, out,
                                    SUMAC_OPTIONS(.flags = is_odd_one ? SUMAC_LOWER : 0), WORLD),
                disputed);
  result = 0;
  assert_status(sumac_mpi_quantiles(queue, x, &(double){1 + is_odd_one}, 1, out, NULL, WORLD),
                is_odd_one ? SUMAC_ERROR_ARGUMENT : SUMAC_ERROR_REMOTE);
  assert_true(result == 0);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(quantiles_match_those_of_one_process),
                                          cmocka_unit_test(a_median_takes_a_few_small_collectives),
                                          cmocka_unit_test(ranks_must_agree_on_their_quantiles)};
const struct test_list quantile_tests = {tests, COUNT_OF(tests)};
