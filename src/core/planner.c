#include "src/core/planner.h"

#include <string.h>

/* How far apart an axis's elements lie. One that stays in place goes last. */
static uint64_t distance(const struct sumac_axis *axis) {
  int64_t step = axis->step.at[SUMAC_X];
  return step == 0 ? UINT64_MAX : (uint64_t)(step < 0 ? -step : step);
}

static bool continues(const struct sumac_axis *inner, const struct sumac_axis *outer) {
  for (int port = 0; port < SUMAC_PORTS; port++)
    if (inner->step.at[port] * inner->extent != outer->step.at[port])
      return false;
  return true;
}

static bool further_continue(const struct sumac_shape *shape, int inner, int64_t extent,
                             int outer) {
  for (int i = 0; shape && i < shape->further_count; i++)
    if (shape->further[i][inner] * extent != shape->further[i][outer])
      return false;
  return true;
}

/* `sources` has the shape's axis for each of the space's, before and after. */
static void merge_axes(struct sumac_space *space, const struct sumac_shape *shape, int *sources) {
  int rank = 0;
  for (int i = 0; i < space->rank; i++) {
    const struct sumac_axis *axis = &space->axes[i];
    if (axis->extent == 1)
      continue;
    if (rank > 0 && continues(&space->axes[rank - 1], axis) &&
        further_continue(shape, sources[rank - 1], space->axes[rank - 1].extent, sources[i])) {
      space->axes[rank - 1].extent *= axis->extent;
      continue;
    }
    sources[rank] = sources[i];
    space->axes[rank++] = *axis;
  }
  space->rank = rank ? rank : 1;
  if (rank == 0)
    space->axes[0].extent = 1;
  for (int i = 0; i < rank - 1; i++)
    space->axes[i].divisor = sumac_make_divisor(space->axes[i].extent);
  space->axes[space->rank - 1].divisor = (struct sumac_divisor){0, 0};
}

void sumac_merge_axes(struct sumac_space *space) {
  merge_axes(space, NULL, (int[SUMAC_MAX_RANK]){0});
}

static void make_space(const struct sumac_shape *shape, bool reduced, struct sumac_space *space,
                       struct sumac_cursor *origin) {
  const bool indexed = reduced && shape->uses_index;
  const bool any_order = !reduced || shape->commutes;
  int own_sources[SUMAC_MAX_RANK] = {0};
  int *sources = reduced && shape->sources ? shape->sources : own_sources;
  space->count = 1;
  space->rank = 0;
  memset(&space->axes[0], 0, sizeof space->axes[0]);
  for (int i = shape->rank - 1; i >= 0; i--)
    if ((shape->reduced >> i & 1) == reduced && shape->extents[i] == 0) {
      space->count = 0;
      space->rank = 1;
      return;
    }
  for (int i = shape->rank - 1; i >= 0; i--) {
    if ((shape->reduced >> i & 1) != reduced || shape->extents[i] == 1)
      continue;
    struct sumac_axis axis = {.extent = shape->extents[i]};
    for (int port = 0; port < SUMAC_PORTS; port++)
      axis.step.at[port] = shape->strides[port] ? shape->strides[port][i] : 0;
    axis.step.at[SUMAC_INDEX] = indexed ? space->count : 0;
    if (any_order && !indexed && axis.step.at[SUMAC_X] < 0) {
      *origin = sumac_advance(*origin, axis.step, axis.extent - 1);
      axis.step = sumac_advance((struct sumac_cursor){{0}}, axis.step, -1);
    }
    int64_t at = space->rank++;
    for (; any_order && at > 0 && distance(&space->axes[at - 1]) > distance(&axis); at--) {
      space->axes[at] = space->axes[at - 1];
      sources[at] = sources[at - 1];
    }
    space->axes[at] = axis;
    sources[at] = i;
    space->count *= axis.extent;
  }
  merge_axes(space, shape, sources);
}

void sumac_make_plan(const struct sumac_shape *shape, struct sumac_plan *plan) {
  /* The strides of an empty view are unchecked, and never used. */
  struct sumac_shape own = *shape;
  bool no_input = false;
  bool no_output = false;
  for (int i = 0; i < shape->rank; i++) {
    no_input |= shape->extents[i] == 0;
    no_output |= shape->extents[i] == 0 && !(shape->reduced >> i & 1);
  }
  for (int port = 0; port < SUMAC_PORTS; port++)
    if (port < SUMAC_INDEX ? no_input : no_output)
      own.strides[port] = NULL;
  plan->origin = (struct sumac_cursor){{0}};
  make_space(&own, false, &plan->kept, &plan->origin);
  make_space(&own, true, &plan->reduced, &plan->origin);
}

void sumac_cut(const struct sumac_space *whole, int64_t position, int64_t limit,
               struct sumac_space *piece, struct sumac_cursor *origin) {
  *origin = sumac_seek(*origin, whole, 0, position);
  piece->count = 1;
  piece->rank = 0;
  for (int i = 0; i < whole->rank; i++) {
    struct sumac_axis axis = whole->axes[i];
    const int64_t room = limit / piece->count;
    const bool last = axis.extent == 0 || axis.extent > room;
    if (axis.extent > 0 && last)
      axis.extent = sumac_lesser(room, axis.extent - position / piece->count % axis.extent);
    piece->axes[piece->rank++] = axis;
    piece->count *= axis.extent;
    if (last)
      break;
  }
  sumac_merge_axes(piece);
}

bool sumac_runs_across(const struct sumac_plan *plan) {
  return plan->kept.count > 1 && (plan->reduced.count <= 1 ||
                                  distance(&plan->kept.axes[0]) < distance(&plan->reduced.axes[0]));
}

bool sumac_is_flat(const struct sumac_plan *plan, int inputs) {
  if (plan->kept.count != 1 || plan->reduced.rank != 1)
    return false;
  const struct sumac_cursor *step = &plan->reduced.axes[0].step;
  for (int input = 0; plan->reduced.count > 1 && input < inputs; input++)
    if (step->at[input] != 1)
      return false;
  /* A piece of a reordered plan may be adjacent in memory and not in its indices. */
  return plan->reduced.count <= 1 || step->at[SUMAC_INDEX] <= 1;
}
