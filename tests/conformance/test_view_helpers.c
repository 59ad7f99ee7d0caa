/* The helpers of <sumac/view.h>, which the random cases build their views without. */
#include "layout.h"
#include "support/harness.h"

#define LIST(...) ((const int64_t[]){__VA_ARGS__})

static float field[4][5][6];

static void assert_layout(sumac_view view, const void *data, int rank, const int64_t *extents,
                          const int64_t *strides) {
  assert_null(view.problem);
  assert_ptr_equal(view.data, data);
  assert_int_equal(view.type, SUMAC_F32);
  assert_int_equal(view.rank, rank);
  assert_memory_equal(view.extents, extents, (size_t)rank * sizeof *extents);
  assert_memory_equal(view.strides, strides, (size_t)rank * sizeof *strides);
}

TEST(view_helpers_describe_arrays) {
  const float *u = &field[0][0][0];
  assert_layout(SUMAC_SCALAR(u), u, 0, LIST(0), LIST(0));
  assert_layout(sumac_vector(u, SUMAC_F32, 7), u, 1, LIST(7), LIST(1));
  assert_layout(SUMAC_ARRAY(u, 4, 5, 6), u, 3, LIST(4, 5, 6), LIST(30, 6, 1));
  assert_layout(sumac_column_major(u, SUMAC_F32, 3, LIST(6, 5, 4)), u, 3, LIST(6, 5, 4),
                LIST(1, 6, 30));
  assert_layout(sumac_pitched(u, SUMAC_F32, 4, 5, 6), u, 2, LIST(5, 4), LIST(6, 1));
  assert_layout(sumac_strided(u, SUMAC_F32, 2, LIST(2, 3), LIST(0, -1)), u, 2, LIST(2, 3),
                LIST(0, -1));
}

TEST(view_helpers_derive_views) {
  const sumac_view u = SUMAC_ARRAY(&field[0][0][0], 4, 5, 6);
  assert_layout(sumac_box(u, LIST(1, 2, 3), LIST(3, 1, 2)), &field[1][2][3], 3, LIST(3, 1, 2),
                LIST(30, 6, 1));
  assert_layout(sumac_interior(u, 1), &field[1][1][1], 3, LIST(2, 3, 4), LIST(30, 6, 1));
  assert_layout(sumac_transpose(u, 0, 2), u.data, 3, LIST(6, 5, 4), LIST(1, 6, 30));
  assert_layout(sumac_slice(u, 1, 4), &field[0][4][0], 2, LIST(4, 6), LIST(30, 1));
  assert_layout(sumac_broadcast(u, 1, 9), u.data, 4, LIST(4, 9, 5, 6), LIST(30, 0, 6, 1));
  assert_int_equal(sumac_on_host(u).memory, SUMAC_MEMORY_HOST);

  const sumac_view stated = sumac_interior(sumac_on_device(u, 2), 1);
  assert_int_equal(stated.memory, SUMAC_MEMORY_DEVICE);
  assert_int_equal(stated.device, 2);
}

TEST(view_helpers_give_coordinates) {
  const sumac_view u = sumac_transpose(SUMAC_ARRAY(&field[0][0][0], 4, 5, 6), 0, 2);
  for (int64_t index = 0; index < count_of(&u); index++) {
    int64_t at[3];
    assert_ok(sumac_coordinates(u, index, at));
    assert_memory_equal(at, LIST(index / 20, index / 4 % 5, index % 4), sizeof at);
  }
}
