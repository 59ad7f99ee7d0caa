/* Whether views share a byte, against marking every byte that each of them covers. */
#include "src/check/overlap.h"
#include "support/harness.h"
#include "support/random.h"
#include <string.h>

/* A drawn view reaches at most 4 axes x 4 steps x 30 elements x 12 bytes from its data. */
enum { MIDDLE = 8000, FARTHEST = 1000 };

static const sumac_type types[] = {
    SUMAC_U8, SUMAC_I16, SUMAC_F32, SUMAC_F64, SUMAC_STRUCT(char[3]), SUMAC_STRUCT(float[3])};

static sumac_view draw_view(rng *r) {
  sumac_view view = {.type = types[random_below(r, COUNT_OF(types))]};
  view.rank = (int32_t)random_between(r, 0, 4);
  const int64_t most = one_in(r, 2) ? 30 : 6;
  for (int axis = 0; axis < view.rank; axis++) {
    view.extents[axis] = random_between(r, 1, 5);
    view.strides[axis] = random_between(r, -most, most);
  }
  return view;
}

/* Sets `bit` in each byte of the view. Returns the bits that those bytes had. */
static int mark(const sumac_view *view, char *data, int axis, int bit) {
  const int64_t size = (int64_t)sumac_type_size(view->type);
  int found = 0;
  if (axis < view->rank)
    for (int64_t i = 0; i < view->extents[axis]; i++)
      found |= mark(view, data + i * view->strides[axis] * size, axis + 1, bit);
  else
    for (int64_t i = 0; i < size; i++) {
      found |= data[i];
      data[i] = (char)(data[i] | bit);
    }
  return found;
}

TEST(small_views_are_decided_exactly) {
  rng r = {1};
  int64_t shared = 0;
  int64_t repeated = 0;
  const int64_t trials = scaled(30000);
  for (int64_t trial = 0; trial < trials; trial++) {
    char bytes[2 * MIDDLE] = {0};
    const sumac_view a = draw_view(&r);
    const sumac_view b = draw_view(&r);
    const int64_t distance = random_between(&r, -FARTHEST, FARTHEST) / (1 << random_below(&r, 7));
    const bool repeats = mark(&a, bytes + MIDDLE, 0, 1) & 1;
    const bool shares = mark(&b, bytes + MIDDLE + distance, 0, 2) & 1;
    assert_int_equal(sumac_overlaps_itself(&a), repeats);
    assert_int_equal(sumac_views_overlap(&a, &b, distance), shares);
    assert_int_equal(sumac_views_overlap(&b, &a, -distance), shares);
    shared += shares;
    repeated += repeats;
  }
  assert_in_range(shared, trials / 10, trials - trials / 10);
  assert_in_range(repeated, trials / 10, trials - trials / 10);
}

/* The search gives up on tangled layouts. It must not on those that programs really have. */
TEST(large_interleaved_views_are_apart) {
  const int64_t n = 3000;
  const sumac_view field =
      sumac_strided(NULL, SUMAC_F64, 3, (int64_t[]){n, n, n}, (int64_t[]){3 * n * n, 3 * n, 3});
  assert_false(sumac_overlaps_itself(&field));
  assert_false(sumac_views_overlap(&field, &field, 8));
  assert_true(sumac_views_overlap(&field, &field, 24));

  const int64_t rows = (int64_t)1 << 30;
  const sumac_view half = sumac_pitched(NULL, SUMAC_F32, 500, rows, 1001);
  const sumac_view column = sumac_slice(half, 1, 0);
  assert_false(sumac_overlaps_itself(&half));
  assert_false(sumac_views_overlap(&half, &half, 500 * 4));
  assert_true(sumac_views_overlap(&half, &half, 499 * 4));
  assert_false(sumac_views_overlap(&half, &column, 1000 * 4));
  assert_true(sumac_views_overlap(&half, &column, 1001 * 4));
}

TEST(dense_arrays_of_the_highest_rank_do_not_overlap_themselves) {
  const int64_t extents[SUMAC_MAX_RANK] = {30, 31, 32, 33, 34, 35, 36, 37};
  const sumac_view rows = sumac_row_major(NULL, SUMAC_F32, SUMAC_MAX_RANK, extents);
  const sumac_view columns = sumac_column_major(NULL, SUMAC_F32, SUMAC_MAX_RANK, extents);
  const sumac_view views[] = {rows, columns, sumac_transpose(rows, 1, 6),
                              sumac_interior(columns, 2)};
  for (int i = 0; i < COUNT_OF(views); i++)
    assert_false(sumac_overlaps_itself(&views[i]));
}

TEST(a_tall_fortran_array_does_not_overlap_itself) {
  for (int64_t n = 10; n <= 1000000; n *= 10) {
    const sumac_view views[] = {sumac_column_major(NULL, SUMAC_F64, 2, (int64_t[]){n, n}),
                                sumac_column_major(NULL, SUMAC_F64, 3, (int64_t[]){n, n, 5}),
                                sumac_column_major(NULL, SUMAC_F64, 3, (int64_t[]){5, n, n})};
    for (int i = 0; i < COUNT_OF(views); i++)
      assert_false(sumac_overlaps_itself(&views[i]));
  }
}
