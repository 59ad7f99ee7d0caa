/* The helpers that make views. A view with a problem keeps its type: the MPI layer sizes a failing
 * rank's message by it. */
#include "src/check/validate.h"
#include "src/core/error.h"

static sumac_view with_problem(sumac_view view, const char *problem) {
  if (!view.problem)
    view.problem = problem;
  return view;
}

static bool has_axis(const sumac_view *view, int axis) {
  return axis >= 0 && axis < view->rank && view->rank <= SUMAC_MAX_RANK;
}

sumac_view sumac_scalar(const void *data, sumac_type type) {
  return (sumac_view){.data = (void *)data, .type = type};
}

sumac_view sumac_vector(const void *data, sumac_type type, int64_t n) {
  return (sumac_view){
      .data = (void *)data, .type = type, .rank = 1, .extents = {n}, .strides = {1}};
}

static sumac_view with_extents(void *data, sumac_type type, int rank, const int64_t *extents) {
  sumac_view view = sumac_scalar(data, type);
  if (rank < 0 || rank > SUMAC_MAX_RANK)
    return with_problem(view, "the rank is not between 0 and 8");
  if (rank > 0 && !extents)
    return with_problem(view, "extents is null");
  view.rank = rank;
  for (int axis = 0; axis < rank; axis++)
    view.extents[axis] = extents[axis];
  return view;
}

/* Extents that overflow give wrapped strides, and the call refuses the extents. */
static sumac_view dense(sumac_view view, bool first_axis_fastest) {
  uint64_t stride = 1;
  for (int i = 0; i < view.rank; i++) {
    int axis = first_axis_fastest ? i : view.rank - 1 - i;
    view.strides[axis] = (int64_t)stride;
    stride *= (uint64_t)view.extents[axis];
  }
  return view;
}

sumac_view sumac_row_major(const void *data, sumac_type type, int rank, const int64_t *extents) {
  return dense(with_extents((void *)data, type, rank, extents), false);
}

sumac_view sumac_column_major(const void *data, sumac_type type, int rank, const int64_t *extents) {
  return dense(with_extents((void *)data, type, rank, extents), true);
}

sumac_view sumac_pitched(const void *data, sumac_type type, int64_t width, int64_t height,
                         int64_t row_stride) {
  sumac_view view =
      sumac_strided(data, type, 2, (int64_t[]){height, width}, (int64_t[]){row_stride, 1});
  if (width < 0 || height < 0)
    return with_problem(view, width < 0 ? "width is negative" : "height is negative");
  return row_stride < width ? with_problem(view, "row_stride is below the width") : view;
}

sumac_view sumac_strided(const void *data, sumac_type type, int rank, const int64_t *extents,
                         const int64_t *strides) {
  sumac_view view = with_extents((void *)data, type, rank, extents);
  if (view.rank > 0 && !strides)
    return with_problem(view, "strides is null");
  for (int axis = 0; !view.problem && axis < rank; axis++)
    view.strides[axis] = strides[axis];
  return view;
}

sumac_view sumac_indices(int rank, const int64_t *extents) {
  sumac_view view = with_extents(NULL, SUMAC_INDICES, rank, extents);
  return rank < 1 || rank > 3 ? with_problem(view, "the rank of indices is not 1, 2 or 3") : view;
}

/* Coordinates are not stored in a view of indices, so no helper can shift or reorder them. */
static sumac_view for_arrays(sumac_view view) {
  if (view.type == SUMAC_INDICES)
    return with_problem(view, "indices cannot be cut or reordered; use the option `origin`");
  if (view.rank < 0 || view.rank > SUMAC_MAX_RANK)
    return with_problem(view, "the rank is not between 0 and 8");
  return view;
}

static sumac_view shifted(sumac_view view, int axis, int64_t position) {
  int64_t bytes;
  if (__builtin_mul_overflow(position, view.strides[axis], &bytes) ||
      __builtin_mul_overflow(bytes, (int64_t)sumac_type_size(view.type), &bytes))
    return with_problem(view, "its byte span overflows");
  if (view.data)
    view.data = (char *)view.data + bytes;
  return view;
}

sumac_view sumac_box(sumac_view view, const int64_t *starts, const int64_t *extents) {
  view = for_arrays(view);
  if (view.rank > 0 && (!starts || !extents))
    return with_problem(view, "the box's starts or extents are null");
  for (int axis = 0; !view.problem && axis < view.rank; axis++) {
    if (starts[axis] < 0 || extents[axis] < 0 || starts[axis] > view.extents[axis] ||
        extents[axis] > view.extents[axis] - starts[axis])
      return with_problem(view, "the box does not lie within the view");
    view = shifted(view, axis, starts[axis]);
    view.extents[axis] = extents[axis];
  }
  return view;
}

sumac_view sumac_interior(sumac_view view, int64_t halo) {
  view = for_arrays(view);
  for (int axis = 0; !view.problem && axis < view.rank; axis++) {
    if (halo < 0 || view.extents[axis] < 0 || halo > view.extents[axis] / 2)
      return with_problem(view, "the halo is negative or wider than half an extent");
    view = shifted(view, axis, halo);
    view.extents[axis] -= 2 * halo;
  }
  return view;
}

sumac_view sumac_transpose(sumac_view view, int axis_a, int axis_b) {
  view = for_arrays(view);
  if (!has_axis(&view, axis_a) || !has_axis(&view, axis_b))
    return with_problem(view, "an axis to transpose is out of range");
  sumac_view turned = view;
  turned.extents[axis_a] = view.extents[axis_b];
  turned.strides[axis_a] = view.strides[axis_b];
  turned.extents[axis_b] = view.extents[axis_a];
  turned.strides[axis_b] = view.strides[axis_a];
  return turned;
}

sumac_view sumac_slice(sumac_view view, int axis, int64_t position) {
  view = for_arrays(view);
  if (!has_axis(&view, axis) || position < 0 || position >= view.extents[axis])
    return with_problem(view, "the slice's axis or position is out of range");
  view = shifted(view, axis, position);
  view.rank--;
  for (; axis < view.rank; axis++) {
    view.extents[axis] = view.extents[axis + 1];
    view.strides[axis] = view.strides[axis + 1];
  }
  view.extents[axis] = view.strides[axis] = 0;
  return view;
}

sumac_view sumac_broadcast(sumac_view view, int axis, int64_t extent) {
  view = for_arrays(view);
  if (view.rank >= SUMAC_MAX_RANK)
    return with_problem(view, "the broadcast takes the rank above 8");
  if (axis < 0 || axis > view.rank)
    return with_problem(view, "the axis to broadcast along is out of range");
  for (int i = view.rank++; i > axis; i--) {
    view.extents[i] = view.extents[i - 1];
    view.strides[i] = view.strides[i - 1];
  }
  view.extents[axis] = extent;
  view.strides[axis] = 0;
  return view;
}

sumac_view sumac_on_host(sumac_view view) {
  view.memory = SUMAC_MEMORY_HOST;
  return view;
}

sumac_view sumac_on_device(sumac_view view, int device) {
  view.memory = SUMAC_MEMORY_DEVICE;
  view.device = device;
  return view;
}

sumac_status sumac_coordinates(sumac_view view, int64_t index, int64_t *coordinates) {
  sumac_status status = sumac_check_extents("view", &view);
  if (status)
    return status;
  if (index < 0 || index >= sumac_count_elements(&view))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "index: %" PRId64 " is not in a view of %" PRId64,
                      index, sumac_count_elements(&view));
  if (view.rank > 0 && !coordinates)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "coordinates: null pointer");
  for (int axis = view.rank - 1; axis >= 0; axis--) {
    coordinates[axis] = index % view.extents[axis];
    index /= view.extents[axis];
  }
  return SUMAC_OK;
}
