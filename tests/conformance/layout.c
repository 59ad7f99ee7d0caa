#include "layout.h"

#include "data.h"

#include <string.h>

sumac_view vector_shape(int64_t n) { return (sumac_view){.rank = 1, .extents = {n}}; }

static void shuffle_axes(rng *r, int rank, int *order) {
  for (int i = 1; i < rank; i++) {
    const int64_t j = random_below(r, i + 1);
    const int moved = order[i];
    order[i] = order[j];
    order[j] = moved;
  }
}

sumac_view draw_shape(rng *r, int rank, int64_t count) {
  sumac_view shape = {.rank = rank};
  int order[SUMAC_MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7};
  shuffle_axes(r, rank, order);
  int64_t left = count ? count : 30;
  for (int i = 0; i < rank - 1; i++) {
    shape.extents[order[i]] = draw_size(r, 1, (int64_t)pow((double)left, 1.5 / (rank - i)) + 1);
    left = (left + shape.extents[order[i]] - 1) / shape.extents[order[i]];
  }
  if (rank > 0)
    shape.extents[order[rank - 1]] = count ? left : 0;
  return shape;
}

int draw_rank(rng *r) {
  return (int)(one_in(r, 4) ? random_between(r, 1, SUMAC_MAX_RANK) : random_between(r, 2, 3));
}

void draw_strides(rng *r, layout kind, sumac_view *view) {
  int order[SUMAC_MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7};
  const bool is_dense = kind == LAYOUT_DENSE;
  const bool is_unusual = !is_dense && one_in(r, 2);
  if (!is_dense && one_in(r, 2))
    shuffle_axes(r, view->rank, order);
  int64_t stride = is_unusual && one_in(r, 3) ? random_between(r, 2, 3) : 1;
  int paddings_left = is_dense ? 0 : 2;
  for (int i = SUMAC_MAX_RANK - 1; i >= 0; i--) {
    if (i >= view->rank)
      continue;
    const int axis = order[i];
    const int64_t extent = view->extents[axis];
    const int64_t sign = is_unusual && one_in(r, 3) ? -1 : 1;
    if (kind == LAYOUT_ANY && is_unusual && one_in(r, 4)) {
      view->strides[axis] = one_in(r, 2) ? 0 : sign * draw_size(r, 1, stride);
      continue;
    }
    view->strides[axis] = sign * stride;
    int64_t padding = 0;
    if (paddings_left > 0 && one_in(r, 2)) {
      paddings_left--;
      padding = extent < 16 ? 1 : one_in(r, 2) ? random_between(r, 1, 4) : 16 - extent % 16;
    }
    stride *= (extent ? extent : 1) + padding;
  }
}

int64_t count_of(const sumac_view *view) {
  int64_t count = 1;
  for (int axis = 0; axis < view->rank; axis++)
    count *= view->extents[axis];
  return count;
}

void span_of(const sumac_view *view, int64_t *first, int64_t *last) {
  *first = 0;
  *last = count_of(view) ? 0 : -1;
  for (int axis = 0; axis < view->rank && *last >= 0; axis++)
    *(view->strides[axis] < 0 ? first : last) += (view->extents[axis] - 1) * view->strides[axis];
}

int64_t offset_of(const sumac_view *view, int64_t index) {
  int64_t offset = 0;
  for (int axis = view->rank - 1; axis >= 0; axis--) {
    offset += index % view->extents[axis] * view->strides[axis];
    index /= view->extents[axis];
  }
  return offset;
}

sumac_view with_axes_last(sumac_view view, unsigned axes) {
  sumac_view moved = view;
  int next = 0;
  for (unsigned is_last = 0; is_last < 2; is_last++) {
    for (int axis = 0; axis < view.rank; axis++) {
      if ((axes >> axis & 1) == is_last) {
        moved.extents[next] = view.extents[axis];
        moved.strides[next++] = view.strides[axis];
      }
    }
  }
  return moved;
}

/* Copies each element to `dense`, or without that sets its bytes, a run at a time. */
static char *walk(const sumac_view *view, int axis, char *element, char *dense, int byte) {
  const size_t size = size_of(view->type);
  const bool is_run = axis == view->rank - 1 && view->strides[axis] == 1;
  if (axis < view->rank && !is_run) {
    for (int64_t i = 0; i < view->extents[axis]; i++)
      dense = walk(view, axis + 1, element + i * view->strides[axis] * (int64_t)size, dense, byte);
    return dense;
  }
  const size_t bytes = is_run ? size * (size_t)view->extents[axis] : size;
  if (dense)
    return (char *)memcpy(dense, element, bytes) + bytes;
  memset(element, byte, bytes);
  return NULL;
}

void gather(const sumac_view *view, void *dense) {
  if (count_of(view) > 0)
    walk(view, 0, view->data, dense, 0);
}

void paint(const sumac_view *view, int byte) {
  if (count_of(view) > 0)
    walk(view, 0, view->data, NULL, byte);
}
