/* The planner alone, against coordinates times strides. */
#include "src/core/planner.h"
#include "support/harness.h"
#include "support/random.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 1500 };

struct layout {
  struct sumac_shape shape;
  int64_t extents[SUMAC_MAX_RANK];
  int64_t strides[SUMAC_PORTS][SUMAC_MAX_RANK];
};

static bool is_reduced(const struct sumac_shape *shape, int axis) {
  return shape->reduced >> axis & 1;
}

static int64_t count_points(const struct sumac_shape *shape, bool reduced) {
  int64_t count = 1;
  for (int axis = 0; axis < shape->rank; axis++)
    count *= is_reduced(shape, axis) == reduced ? shape->extents[axis] : 1;
  return count;
}

/* Strides that fill memory, with the axes in any order and direction, perhaps with gaps. */
static void draw_packing(rng *r, const struct sumac_shape *shape, bool gaps, int64_t *strides) {
  int order[SUMAC_MAX_RANK] = {0};
  const bool shuffled = one_in(r, 2);
  for (int i = 0; i < shape->rank; i++) {
    int64_t other = shuffled ? random_below(r, i + 1) : i;
    order[i] = order[other];
    order[other] = shape->rank - 1 - i;
  }
  int64_t stride = 1;
  for (int i = 0; i < shape->rank; i++) {
    stride += gaps && one_in(r, 4);
    strides[order[i]] = one_in(r, 5) ? -stride : stride;
    stride *= shape->extents[order[i]];
  }
}

static void draw_extents(rng *r, struct layout *layout) {
  *layout = (struct layout){
      .shape = {.rank = (int)random_between(r, 0, SUMAC_MAX_RANK), .extents = layout->extents}};
  int64_t room = MOST_POINTS;
  for (int axis = 0; axis < layout->shape.rank; axis++) {
    layout->extents[axis] = random_between(r, 1, sumac_lesser(room, one_in(r, 8) ? 40 : 4));
    room /= layout->extents[axis];
  }
  layout->shape.reduced = (1U << layout->shape.rank) - 1;
  layout->shape.strides[SUMAC_X] = layout->strides[SUMAC_X];
}

static void draw_layout(rng *r, struct layout *layout) {
  struct sumac_shape *shape = &layout->shape;
  draw_extents(r, layout);
  shape->reduced &= one_in(r, 3) ? ~0U : (unsigned)random_bits(r);
  shape->commutes = one_in(r, 2);
  shape->uses_index = one_in(r, 2);
  const bool alike = one_in(r, 2);
  for (int port = 0; port < SUMAC_PORTS; port++) {
    int64_t *strides = layout->strides[port];
    if (port == SUMAC_INDEX || (port != SUMAC_X && one_in(r, 2)))
      continue;
    shape->strides[port] = strides;
    if (port != SUMAC_X && alike)
      memcpy(strides, layout->strides[SUMAC_X], sizeof layout->strides[SUMAC_X]);
    else if (one_in(r, 4))
      for (int axis = 0; axis < shape->rank; axis++)
        strides[axis] = random_between(r, -3, 3);
    else
      draw_packing(r, shape, true, strides);
  }
}

/* Moves to point number `position`, in logical order, of the reduced or of the kept axes. */
static struct sumac_cursor by_coordinates(struct sumac_cursor cursor,
                                          const struct sumac_shape *shape, bool reduced,
                                          int64_t position) {
  cursor.at[SUMAC_INDEX] += reduced && shape->uses_index ? position : 0;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    if (is_reduced(shape, axis) != reduced)
      continue;
    for (int port = 0; port < SUMAC_PORTS; port++)
      if (shape->strides[port])
        cursor.at[port] += position % shape->extents[axis] * shape->strides[port][axis];
    position /= shape->extents[axis];
  }
  return cursor;
}

static int compare_cursors(const void *a, const void *b) {
  return memcmp(a, b, sizeof(struct sumac_cursor));
}

static size_t bytes_of_output;
static int compare_outputs(const void *a, const void *b) { return memcmp(a, b, bytes_of_output); }

/* Outputs may come in any order, and so may the points of each if the operator commutes. */
static void normalize(struct sumac_cursor *points, int64_t outputs, int64_t length, bool commutes) {
  for (int64_t output = 0; commutes && output < outputs; output++)
    qsort(points + output * length, (size_t)length, sizeof *points, compare_cursors);
  bytes_of_output = (size_t)length * sizeof *points;
  qsort(points, (size_t)outputs, bytes_of_output, compare_outputs);
}

TEST(each_point_is_visited_once_and_in_order_unless_the_operator_commutes) {
  static struct sumac_cursor planned[MOST_POINTS], expected[MOST_POINTS];
  rng r = {1};
  for (int64_t trial = 0; trial < scaled(3000); trial++) {
    struct layout layout;
    draw_layout(&r, &layout);
    const struct sumac_shape *shape = &layout.shape;
    struct sumac_plan plan;
    sumac_make_plan(shape, &plan);
    const int64_t outputs = count_points(shape, false);
    const int64_t length = count_points(shape, true);
    assert_int_equal(plan.kept.count, outputs);
    assert_int_equal(plan.reduced.count, length);
    for (int64_t i = 0; i < outputs * length; i++) {
      planned[i] = sumac_seek(sumac_seek(plan.origin, &plan.kept, 0, i / length), &plan.reduced, 0,
                              i % length);
      expected[i] =
          by_coordinates(by_coordinates((struct sumac_cursor){{0}}, shape, false, i / length),
                         shape, true, i % length);
    }
    normalize(planned, outputs, length, shape->commutes);
    normalize(expected, outputs, length, shape->commutes);
    assert_memory_equal(planned, expected, (size_t)(outputs * length) * sizeof *planned);
  }
}

static void check_tidy(const struct sumac_space *space, bool sorted) {
  assert_in_range(space->rank, 1, SUMAC_MAX_RANK);
  int64_t count = 1;
  for (int i = 0; i < space->rank; i++) {
    const struct sumac_axis *axis = &space->axes[i];
    count *= axis->extent;
    assert_true(axis->extent > 1 || space->rank == 1);
    assert_true(axis->step.at[SUMAC_INDEX] >= 0);
    if (i == 0)
      continue;
    const struct sumac_axis *inner = axis - 1;
    const struct sumac_cursor next =
        sumac_advance((struct sumac_cursor){{0}}, inner->step, inner->extent);
    assert_memory_not_equal(&next, &axis->step, sizeof next);
    if (sorted && axis->step.at[SUMAC_X] != 0)
      assert_in_range(llabs(inner->step.at[SUMAC_X]), 1, llabs(axis->step.at[SUMAC_X]));
  }
  assert_int_equal(space->count, count);
}

TEST(axes_are_sorted_and_no_two_could_merge) {
  rng r = {2};
  for (int64_t trial = 0; trial < scaled(20000); trial++) {
    struct layout layout;
    draw_layout(&r, &layout);
    struct sumac_plan plan;
    sumac_make_plan(&layout.shape, &plan);
    check_tidy(&plan.kept, true);
    check_tidy(&plan.reduced, layout.shape.commutes);
  }
}

TEST(a_dense_array_is_flat_however_its_axes_are_turned) {
  rng r = {3};
  for (int64_t trial = 0; trial < scaled(5000); trial++) {
    struct layout layout;
    draw_extents(&r, &layout);
    draw_packing(&r, &layout.shape, false, layout.strides[SUMAC_X]);
    layout.shape.strides[SUMAC_Y] = layout.strides[SUMAC_X];
    layout.shape.commutes = true;
    struct sumac_plan plan;
    sumac_make_plan(&layout.shape, &plan);
    assert_true(sumac_is_flat(&plan, 2));
  }
}

TEST(a_flat_plan_is_one_run_in_memory_and_in_its_indices) {
  rng r = {4};
  int flat = 0;
  for (int64_t trial = 0; trial < scaled(20000); trial++) {
    struct layout layout;
    draw_layout(&r, &layout);
    struct sumac_plan plan;
    sumac_make_plan(&layout.shape, &plan);
    if (!sumac_is_flat(&plan, 1))
      continue;
    flat++;
    assert_int_equal(count_points(&layout.shape, false), 1);
    for (int64_t i = 0; i < plan.reduced.count; i++) {
      const struct sumac_cursor point = sumac_seek(plan.origin, &plan.reduced, 0, i);
      assert_int_equal(point.at[SUMAC_X], plan.origin.at[SUMAC_X] + i);
      assert_int_equal(point.at[SUMAC_INDEX], layout.shape.uses_index ? i : 0);
    }
  }
  assert_true(flat > 0);
}

TEST(column_sums_run_across_and_row_sums_do_not) {
  for (unsigned axis = 0; axis < 2; axis++) {
    const struct sumac_shape shape = {
        2, (int64_t[]){5, 7}, 1U << axis, {(int64_t[]){7, 1}}, .commutes = true};
    struct sumac_plan plan;
    sumac_make_plan(&shape, &plan);
    assert_int_equal(sumac_runs_across(&plan), axis == 0);
  }
}

TEST(an_empty_space_is_one_axis_of_extent_zero) {
  rng r = {5};
  for (int64_t trial = 0; trial < scaled(5000); trial++) {
    struct layout layout;
    draw_layout(&r, &layout);
    if (layout.shape.rank == 0)
      continue;
    const int axis = (int)random_below(&r, layout.shape.rank);
    const bool reduced = is_reduced(&layout.shape, axis);
    layout.extents[axis] = 0;
    /* Nothing checks the strides of an empty input, so nothing may compute with them. */
    for (int i = 0; i < layout.shape.rank; i++)
      layout.strides[SUMAC_X][i] = INT64_MIN;
    struct sumac_plan plan;
    sumac_make_plan(&layout.shape, &plan);
    const struct sumac_space *empty = reduced ? &plan.reduced : &plan.kept;
    assert_int_equal(empty->rank, 1);
    assert_int_equal(empty->axes[0].extent, 0);
    assert_int_equal(plan.origin.at[SUMAC_X], 0);
    assert_int_equal(plan.kept.count, count_points(&layout.shape, false));
    assert_int_equal(plan.reduced.count, count_points(&layout.shape, true));
  }
}

TEST(pieces_tile_the_space_in_order) {
  rng r = {6};
  for (int64_t trial = 0; trial < scaled(5000); trial++) {
    struct layout layout;
    draw_layout(&r, &layout);
    struct sumac_plan plan;
    sumac_make_plan(&layout.shape, &plan);
    const struct sumac_space *whole = one_in(&r, 3) ? &plan.kept : &plan.reduced;
    const int64_t limit = random_between(&r, 1, 1 + (whole->count >> random_below(&r, 6)));
    int64_t pieces = 0;
    for (int64_t position = 0; position < whole->count; pieces++) {
      struct sumac_space piece;
      struct sumac_cursor origin = plan.origin;
      sumac_cut(whole, position, limit, &piece, &origin);
      assert_in_range(piece.count, 1, sumac_lesser(limit, whole->count - position));
      check_tidy(&piece, false);
      for (int64_t i = 0; i < piece.count; i++, position++) {
        const struct sumac_cursor in_piece = sumac_seek(origin, &piece, 0, i);
        const struct sumac_cursor in_whole = sumac_seek(plan.origin, whole, 0, position);
        assert_memory_equal(&in_piece, &in_whole, sizeof in_piece);
      }
    }
    /* Each piece costs a launch. Every other one at least is over half the limit. */
    assert_true(whole->count <= limit ? pieces == 1 : pieces * limit < 4 * whole->count);
  }
}
