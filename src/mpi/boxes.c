#include "src/mpi/boxes.h"

#include <string.h>

static bool is_kept(const sumac_view *view, unsigned reduced, int axis) {
  return !(reduced >> axis & 1) && view->extents[axis] != 1;
}

struct shape sumac_mpi_shape(const sumac_view *view, unsigned reduced) {
  struct shape shape = {0};
  for (int axis = 0; axis < view->rank; axis++)
    if (is_kept(view, reduced, axis))
      shape.extents[shape.rank++] = view->extents[axis];
  return shape;
}

bool sumac_mpi_same_shape(const struct shape *a, const struct shape *b) {
  return a->rank == b->rank && memcmp(a->extents, b->extents, sizeof a->extents) == 0;
}

struct box sumac_mpi_box(const struct shape *shape, int64_t first, int64_t limit) {
  struct box box = {.count = 1};
  bool later_axes_are_whole = true;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    const int64_t extent = shape->extents[axis];
    box.starts[axis] = first % extent;
    first /= extent;
    const int64_t left = extent - box.starts[axis];
    const bool grows = later_axes_are_whole && shape->rank - axis <= BOX_RANK;
    const int64_t room = grows ? limit / box.count : 1;
    box.extents[axis] = left < room ? left : room;
    box.count *= box.extents[axis];
    later_axes_are_whole = box.extents[axis] == extent;
  }
  return box;
}

void sumac_mpi_cut(sumac_view *view, unsigned reduced, const struct box *box, int64_t *origin) {
  const int64_t size = (int64_t)sumac_type_size(view->type);
  for (int axis = 0, next = 0; axis < view->rank; axis++) {
    if (!is_kept(view, reduced, axis))
      continue;
    if (origin && view->type == SUMAC_INDICES)
      origin[axis] += box->starts[next];
    else if (view->data)
      view->data = (char *)view->data + box->starts[next] * view->strides[axis] * size;
    view->extents[axis] = box->extents[next++];
  }
}
