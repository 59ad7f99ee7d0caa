/* A running sum of terms that are not negative never falls, and stands still at a zero. */
#include "support/device.h"
#include "support/random.h"

#include <math.h>
#include <sumac/operators.h>

enum { MOST = 600000, MEAN_SEGMENT = 20000, SEGMENTS = MOST / MEAN_SEGMENT };

static float terms[MOST], sums[MOST];
static double wide_terms[MOST], wide_sums[MOST];

struct weights {
  const float *terms;
};

static inline float weight_at(int64_t i, const struct weights *weights) {
  return weights->terms[i];
}
#define SUMAC_EXPRESSION_NAME weight
#define SUMAC_EXPRESSION_OP sumac_sum_f32
#define SUMAC_EXPRESSION_RANK 1
#define SUMAC_EXPRESSION_ARGUMENTS struct weights
#define SUMAC_EXPRESSION_POINTERS terms
#define SUMAC_EXPRESSION_SHAPES SUMAC_SHAPE_SCAN
#include <sumac/define_expression.h>

/* Most are too small to move the sum, so that any other order of adding shows. */
static void fill(void) {
  rng r = {7};
  for (int i = 0; i < MOST; i++) {
    wide_terms[i] = one_in(&r, 3) ? 0 : ldexp(random_unit(&r), -(int)random_below(&r, 60));
    terms[i] = (float)wide_terms[i];
  }
}

struct line {
  int64_t first, step, count;
};

static void assert_rises(struct line line, bool is_wide, bool exclusive) {
  double total = 0, last = 0;
  for (int64_t k = 0, i = line.first; k < line.count; k++, i += line.step) {
    const int64_t added = i - exclusive * line.step;
    const double term = k < exclusive ? 0 : is_wide ? wide_terms[added] : terms[added];
    const double sum = is_wide ? wide_sums[i] : sums[i];
    if (term == 0 ? sum != last : sum < last)
      fail_msg("element %d of %d goes from %a to %a", (int)k, (int)line.count, last, sum);
    total += term;
    last = sum;
  }
  assert_true(fabs(last - total) <= 0x1p-17 * total);
}

/* Scans in both precisions and both ways, and checks each of the lines. */
static void check_scans(int64_t rows, int64_t columns, const sumac_options *options,
                        const struct line *lines, int count) {
  const int rank = columns > 1 ? 2 : 1;
  const int64_t extents[] = {rows, columns};
  for (int variant = 0; variant < 4; variant++) {
    const bool is_wide = variant & 1, exclusive = variant & 2;
    const sumac_type type = is_wide ? SUMAC_F64 : SUMAC_F32;
    const size_t bytes = is_wide ? sizeof wide_sums : sizeof sums;
    const mirror in = mirror_begin(is_wide ? (void *)wide_terms : terms, bytes);
    const mirror out = mirror_begin(is_wide ? (void *)wide_sums : sums, bytes);
    assert_ok((exclusive ? sumac_exclusive_scan : sumac_inclusive_scan)(
        NULL, SUMAC_SUM, sumac_row_major(in.host, type, rank, extents),
        sumac_row_major(out.host, type, rank, extents), options));
    mirror_fetch(&out);
    mirror_end(&in);
    mirror_end(&out);
    for (int i = 0; i < count; i++)
      assert_rises(lines[i], is_wide, exclusive);
  }
}

TEST(running_sums_rise_through_a_whole_array) {
  fill();
  check_scans(MOST, 1, NULL, &(struct line){0, 1, MOST}, 1);
}

TEST(running_sums_rise_along_axes) {
  fill();
  static const int64_t widths[] = {3, 100, 50000};
  for (int i = 0; i < COUNT_OF(widths); i++) {
    const int64_t columns = widths[i], rows = MOST / 2 / columns;
    const struct line down[] = {{0, columns, rows}, {columns - 1, columns, rows}};
    const struct line along[] = {{0, 1, columns}, {(rows - 1) * columns, 1, columns}};
    check_scans(rows, columns, SUMAC_OPTIONS(SUMAC_AXES(0)), down, 2);
    check_scans(rows, columns, SUMAC_OPTIONS(SUMAC_AXES(1)), along, 2);
  }
}

TEST(running_sums_rise_within_segments) {
  fill();
  rng r = {8};
  int64_t offsets[SEGMENTS + 1] = {0};
  struct line lines[SEGMENTS];
  for (int i = 0; i < SEGMENTS; i++) {
    lines[i] = (struct line){offsets[i], 1, random_below(&r, MEAN_SEGMENT)};
    offsets[i + 1] = offsets[i] + lines[i].count;
  }
  check_scans(MOST, 1, SUMAC_OPTIONS(.offsets = SUMAC_ARRAY(offsets, SEGMENTS + 1)), lines,
              SEGMENTS);
}

TEST(running_sums_of_an_expression_rise) {
  fill();
  const mirror in = mirror_begin(terms, sizeof terms);
  assert_ok(sumac_inclusive_scan(NULL, weight_op(), sumac_indices(1, (int64_t[]){MOST}),
                                 SUMAC_ARRAY(sums, MOST),
                                 SUMAC_OPTIONS(.arguments = &(struct weights){terms})));
  mirror_end(&in);
  assert_rises((struct line){0, 1, MOST}, false, false);
}
