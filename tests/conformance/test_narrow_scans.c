/* Scans of narrow types in the shapes where a device thread has a line to itself. */
#include "support/harness.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

/* Runs the scan on copies that lie where the executor reads them in place. */
static void scan_placed(const sumac_op *op, sumac_view x, sumac_view out, int axis) {
  const size_t count = (size_t)(x.extents[0] * x.extents[1]);
  const size_t x_bytes = count * sumac_type_size(x.type);
  const size_t out_bytes = count * sumac_type_size(out.type);
  sumac_view placed_x = x, placed_out = out;
  assert_ok(sumac_alloc(NULL, x_bytes, &placed_x.data));
  assert_ok(sumac_alloc(NULL, out_bytes, &placed_out.data));
  assert_ok(sumac_copy(NULL, placed_x.data, x.data, x_bytes));
  assert_ok(sumac_inclusive_scan(NULL, op, placed_x, placed_out, SUMAC_OPTIONS(SUMAC_AXES(axis))));
  assert_ok(sumac_copy(NULL, out.data, placed_out.data, out_bytes));
  assert_ok(sumac_free(NULL, placed_x.data));
  assert_ok(sumac_free(NULL, placed_out.data));
}

/* The terms span far more bits than a double has, so most additions round. */
TEST(scan_down_wide_columns_of_bf16_never_falls) {
  enum { ROWS = 700, COLUMNS = 240 };
  static sumac_bf16 x[ROWS][COLUMNS];
  static double sums[ROWS][COLUMNS];
  rng r = {1};
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      x[i][j].bits = (uint16_t)(one_in(&r, 4) ? 0 : random_between(&r, 0x1000, 0x4000));
  scan_placed(SUMAC_SUM, SUMAC_ARRAY(x[0], ROWS, COLUMNS), SUMAC_ARRAY(sums[0], ROWS, COLUMNS), 0);
  for (int j = 0; j < COLUMNS; j++) {
    double expected = 0;
    for (int i = 0; i < ROWS; i++) {
      const double last = i > 0 ? sums[i - 1][j] : 0;
      float term;
      memcpy(&term, &(uint32_t){(uint32_t)x[i][j].bits << 16}, sizeof term);
      expected += term;
      assert_true(term == 0 ? sums[i][j] == last : sums[i][j] >= last);
      assert_true(fabs(sums[i][j] - expected) <= 1e-12 * expected);
    }
  }
}

TEST(scan_of_many_short_lines_of_bytes_into_ranges) {
  enum { LINES = 5003, LONGEST = 9 };
  static int8_t x[LINES * LONGEST];
  static sumac_range_i8 ranges[LINES * LONGEST];
  rng r = {2};
  for (int i = 0; i < LINES * LONGEST; i++)
    x[i] = (int8_t)random_between(&r, INT8_MIN, INT8_MAX);
  for (int length = 2; length <= LONGEST; length++) {
    const int axis = length % 2;
    const int rows = axis ? LINES : length, columns = axis ? length : LINES;
    scan_placed(SUMAC_MINMAX, SUMAC_ARRAY(x, rows, columns), SUMAC_ARRAY(ranges, rows, columns),
                axis);
    for (int line = 0; line < LINES; line++) {
      int least = INT8_MAX, most = INT8_MIN;
      for (int i = 0; i < length; i++) {
        const int at = axis ? line * length + i : i * LINES + line;
        least = x[at] < least ? x[at] : least;
        most = x[at] > most ? x[at] : most;
        assert_true(ranges[at].min == least && ranges[at].max == most);
      }
    }
  }
}
