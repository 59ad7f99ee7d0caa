/* Reductions by index against their model, and the examples that the manual gives. */
#include "cases.h"
#include "support/device.h"
#include "support/fp_mode.h"

#include <math.h>
#include <string.h>

static sumac_view copy_of(sumac_view view, int64_t rows, int64_t width) {
  const sumac_view copy = take_array(view.type, rows, width);
  for (int64_t i = 0; view.data && i < rows * (width ? width : 1); i++)
    memcpy(element_of(copy, i % rows, i / rows), element_of(view, i % rows, i / rows),
           sumac_type_size(view.type));
  return view.data ? copy : view;
}

/* Mostly all the operands are where the work is. */
static sumac_view place(rng *r, sumac_view view, bool scatters) {
  return scatters && one_in(r, 2) ? view : send_array(view);
}

static void run_cases(uint64_t seed, int64_t count, int64_t most_elements, int64_t most_bins) {
  sumac_queue *const queued = make_queue(SUMAC_EXECUTOR_AUTO, 0, true);
  for (int64_t number = 0; number < count; number++) {
    rng r = {seed << 32 | (uint64_t)number};
    const struct bin_case c = draw_bin_case(&r, most_elements, most_bins);
    const sumac_view initial = copy_of(c.options.initial, c.bins, c.width);
    const bool scatters = one_in(&r, 4);
    sumac_queue *const q = one_in(&r, 3) ? queued : NULL;
    sumac_options options = c.options;
    const sumac_view x = place(&r, c.x, scatters), indices = place(&r, c.indices, scatters);
    const sumac_view out = place(&r, c.out, scatters);
    options.y = place(&r, options.y, scatters);
    options.weights = place(&r, options.weights, scatters);
    options.mask = place(&r, options.mask, scatters);
    options.initial =
        options.initial.data == c.out.data ? out : place(&r, options.initial, scatters);
    set_fp_mode((int)random_below(&r, FP_MODE_COUNT));
    const sumac_status status =
        sumac_reduce_by_index(q, sumac_builtin_op(c.op), x, indices, out, &options);
    set_fp_mode(0);
    assert_ok(status);
    assert_ok(sumac_queue_wait(q));
    fetch_array(c.out, out);
    check_bin_case(&c, initial, number);
    release_arrays();
  }
  assert_ok(sumac_queue_destroy(queued));
}

static int64_t cases(int64_t count) {
  return scaled(backend_is_device() && backend_is_emulated() ? count / 8 : count);
}

TEST(short_calls_match_the_model) { run_cases(1, cases(2400), 300, 40); }

TEST(long_calls_match_the_model) { run_cases(2, cases(400), 60000, 30000); }

TEST(tiny_terms_keep_their_bin_beside_huge_ones) {
  const double x[] = {1e308, 0x1p-1074, 1e308, INFINITY, 1, -1e308, 0x1p-1074, NAN, -1e308, -0.0};
  const int32_t indices[] = {0, 1, 0, 2, 0, 0, 1, 4, 0, 5};
  const double wanted[] = {1, 0x1p-1073, INFINITY, 0, NAN, 0};
  double out[6];
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, send_array(SUMAC_ARRAY(x, 10)),
                                  send_array(SUMAC_ARRAY(indices, 10)), SUMAC_ARRAY(out, 6), NULL));
  assert_memory_equal(out, wanted, sizeof out);
  release_arrays();
}

TEST(a_bit_far_below_breaks_a_tie) {
  const double x[] = {1, 0x1p-53, 0x1p-900, 1, 0x1p-53, -0x1p-900, 1, 0x1p-53};
  const uint8_t indices[] = {0, 0, 0, 1, 1, 1, 2, 2};
  double out[3];
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 8), SUMAC_ARRAY(indices, 8),
                                  SUMAC_ARRAY(out, 3), NULL));
  assert_memory_equal(out, ((double[]){1 + 0x1p-52, 1, 1}), sizeof out);
}

TEST(regions_of_a_field_in_any_layout) {
  const float field[2][3] = {{1, 2, 4}, {8, 16, 32}};
  const int16_t regions[3][2] = {{0, 1}, {1, 1}, {2, 0}};
  const sumac_view x =
      sumac_strided(&field[1][2], SUMAC_F32, 2, (int64_t[]){2, 3}, (int64_t[]){-3, -1});
  const sumac_view indices = sumac_transpose(SUMAC_ARRAY(&regions[0][0], 3, 2), 0, 1);
  float sums[3];
  int64_t places[3];
  int32_t counts[4];
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, x, indices, SUMAC_ARRAY(sums, 3), NULL));
  assert_memory_equal(sums, ((float[]){33, 22, 8}), sizeof sums);
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_ARGMIN, x, indices, SUMAC_ARRAY(places, 3), NULL));
  assert_memory_equal(places, ((int64_t[]){5, 4, 2}), sizeof places);
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_COUNT, (sumac_view){0}, indices,
                                  SUMAC_ARRAY(counts, 4), NULL));
  assert_memory_equal(counts, ((int32_t[]){2, 3, 1, 0}), sizeof counts);
}

TEST(the_first_bin_may_have_any_index) {
  const double x[] = {1, 2, 4};
  const int32_t around_zero[] = {-1, 1, -1}, from_one[] = {1, 3, 1};
  const int64_t far[] = {(int64_t)1 << 40, ((int64_t)1 << 40) + 2, (int64_t)1 << 40};
  const sumac_view indices[] = {SUMAC_ARRAY(around_zero, 3), SUMAC_ARRAY(from_one, 3),
                                SUMAC_ARRAY(far, 3)};
  for (int i = 0; i < COUNT_OF(indices); i++) {
    double out[3];
    sumac_options options = {.first_bin = integer_at(indices[i].data, indices[i].type)};
    assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 3), indices[i],
                                    SUMAC_ARRAY(out, 3), &options));
    assert_memory_equal(out, ((double[]){5, 0, 2}), sizeof out);
    options.first_bin += (int64_t)1 << 32;
    assert_status(sumac_reduce_by_index(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 3), indices[i],
                                        SUMAC_ARRAY(out, 3), &options),
                  SUMAC_ERROR_DATA);
  }
}

TEST(one_initial_value_may_be_among_the_results) {
  const double x[] = {1, 2, 4};
  const int64_t indices[] = {0, 1, 2};
  double out[3] = {10, 0, 0};
  const sumac_view sent = send_array(SUMAC_ARRAY(out, 3));
  assert_ok(sumac_reduce_by_index(NULL, SUMAC_SUM, SUMAC_ARRAY(x, 3), SUMAC_ARRAY(indices, 3), sent,
                                  SUMAC_OPTIONS(.initial = sumac_slice(sent, 0, 0))));
  fetch_array(SUMAC_ARRAY(out, 3), sent);
  assert_memory_equal(out, ((double[]){11, 12, 14}), sizeof out);
  release_arrays();
}
