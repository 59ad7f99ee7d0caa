#include "src/check/validate.h"

#include "src/core/error.h"
#include <sumac/quantiles.h>

enum {
  OPERATOR_FLAGS = SUMAC_INITIAL_ACCUMULATOR | SUMAC_CHECK_ONLY,
  SIDE_FLAGS = SUMAC_LOWER | SUMAC_HIGHER
};

bool sumac_is_absent(const sumac_view *view) {
  return view->type == SUMAC_NO_TYPE && !view->data && view->rank == 0 && !view->problem;
}

int64_t sumac_count_elements(const sumac_view *view) {
  int64_t count = 1;
  for (int axis = 0; axis < view->rank; axis++)
    count *= view->extents[axis];
  return count;
}

sumac_status sumac_check_extents(const char *name, const sumac_view *view) {
  /* Kernels add a tile or a batch to a position without checking. */
  const int64_t most = (int64_t)1 << 62;
  if (view->problem)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: %s", name, view->problem);
  if (view->rank < 0 || view->rank > SUMAC_MAX_RANK)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: rank %d is not between 0 and 8", name, view->rank);
  int64_t count = 1;
  for (int axis = 0; axis < view->rank; axis++) {
    int64_t extent = view->extents[axis];
    if (extent < 0)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: extent %" PRId64 " of axis %d is negative", name,
                        extent, axis);
    /* Past an empty axis too, since the others may be reduced or kept without it. */
    if (__builtin_mul_overflow(count, extent ? extent : 1, &count) || count > most)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: the product of its extents overflows", name);
  }
  return SUMAC_OK;
}

bool sumac_span(const sumac_view *view, int64_t *low, int64_t *high) {
  const int64_t size = (int64_t)sumac_type_size(view->type);
  *low = 0;
  *high = size;
  for (int axis = 0; axis < view->rank; axis++) {
    int64_t reach;
    if (__builtin_mul_overflow(view->extents[axis] - 1, view->strides[axis], &reach) ||
        __builtin_mul_overflow(reach, size, &reach))
      return false;
    int64_t *end = reach < 0 ? low : high;
    if (__builtin_add_overflow(*end, reach, end))
      return false;
  }
  /* No address space is larger, and the planner may multiply a stride by a batch. */
  const int64_t most = (int64_t)1 << 56;
  return *low >= -most && *high <= most;
}

sumac_status sumac_check_view(const char *name, const sumac_view *view) {
  if (sumac_is_absent(view))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: the view is missing", name);
  sumac_status status = sumac_check_extents(name, view);
  if (status)
    return status;
  if (view->memory < SUMAC_MEMORY_AUTO || view->memory > SUMAC_MEMORY_UNMAPPED)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: %d is no kind of memory", name, view->memory);
  if (view->type == SUMAC_INDICES)
    return SUMAC_OK;
  size_t size = sumac_type_size(view->type);
  if (size == 0 || size >= SUMAC_STRUCT_BASE)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: %d is no element type", name, view->type);
  if (sumac_count_elements(view) == 0)
    return SUMAC_OK;
  int64_t low;
  int64_t high;
  if (!view->data)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", name);
  if (!sumac_span(view, &low, &high))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its byte span overflows", name);
  if ((uintptr_t)view->data & (sumac_type_alignment(view->type) - 1))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: the pointer is not aligned for %s", name,
                      sumac_type_name(view->type));
  return SUMAC_OK;
}

sumac_status sumac_check_ordered(const char *name, const sumac_view *view) {
  const sumac_status status = sumac_check_view(name, view);
  if (status || sumac_is_float(view->type) || sumac_is_integer(view->type))
    return status;
  return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "%s: elements of type %s have no order", name,
                    sumac_type_name(view->type));
}

sumac_status sumac_check_vector(const char *name, const sumac_view *view) {
  sumac_status status = sumac_check_view(name, view);
  if (!status && view->rank != 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its rank is %d, not 1", name, view->rank);
  return status;
}

sumac_status sumac_check_like(const char *name, const sumac_view *view, const sumac_view *x) {
  sumac_status status = sumac_check_view(name, view);
  if (status)
    return status;
  if (view->rank != x->rank)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its shape has rank %d, and x's %d", name,
                      view->rank, x->rank);
  for (int axis = 0; axis < x->rank; axis++)
    if (view->extents[axis] != x->extents[axis])
      return sumac_fail(SUMAC_ERROR_ARGUMENT,
                        "%s: its shape has extent %" PRId64 " on axis %d, and x's %" PRId64, name,
                        view->extents[axis], axis, x->extents[axis]);
  return SUMAC_OK;
}

sumac_status sumac_check_flags(const char *name, const sumac_view *flags, const sumac_view *x) {
  if (sumac_is_absent(flags))
    return SUMAC_OK;
  sumac_status status = sumac_check_like(name, flags, x);
  if (!status && !sumac_is_integer(flags->type))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its type is %s, not an integer", name,
                      sumac_type_name(flags->type));
  return status;
}

sumac_status sumac_check_initial(const sumac_view *initial, bool *is_many) {
  *is_many = false;
  if (sumac_is_absent(initial))
    return SUMAC_OK;
  /* C takes `.initial = &value` for the first member of the view. */
  if (initial->type == SUMAC_NO_TYPE && !initial->problem)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "initial: it is a view, not a pointer; write SUMAC_SCALAR(&value)");
  const sumac_status status = sumac_check_view("initial", initial);
  *is_many = !status && sumac_count_elements(initial) != 1;
  return status;
}

sumac_status sumac_match_output(const char *name, const sumac_view *out, const sumac_view *x,
                                unsigned reduced, int64_t *strides) {
  sumac_status status = sumac_check_view(name, out);
  if (status)
    return status;
  int next = 0;
  for (int axis = 0; axis < x->rank; axis++) {
    strides[axis] = 0;
    if (reduced >> axis & 1 || x->extents[axis] == 1)
      continue;
    while (next < out->rank && out->extents[next] == 1)
      next++;
    if (next == out->rank || out->extents[next] != x->extents[axis])
      return sumac_fail(SUMAC_ERROR_ARGUMENT,
                        "%s: its shape lacks the extent %" PRId64 " of x's axis %d", name,
                        x->extents[axis], axis);
    strides[axis] = out->strides[next++];
  }
  for (; next < out->rank; next++)
    if (out->extents[next] != 1)
      return sumac_fail(SUMAC_ERROR_ARGUMENT,
                        "%s: its shape has an axis of extent %" PRId64 " that the result lacks",
                        name, out->extents[next]);
  return SUMAC_OK;
}

/* The first option that is set and not taken. */
static const char *stray_option(const sumac_options *options, unsigned taken) {
  enum { OF_TERMS = SUMAC_TAKES_OPERATOR | SUMAC_TAKES_TERM };
  const struct {
    unsigned taken_by;
    bool set;
    const char *name;
  } all[] = {
      {SUMAC_TAKES_SKIP_NAN, options->flags & SUMAC_SKIP_NAN, "flags (SUMAC_SKIP_NAN)"},
      {SUMAC_TAKES_AXES, options->axis_count != 0, "axes"},
      {SUMAC_TAKES_MASK, !sumac_is_absent(&options->mask), "mask"},
      {SUMAC_TAKES_FIRST_INDEX, options->first_index != 0, "first_index"},
      {SUMAC_TAKES_OPERATOR, options->flags & OPERATOR_FLAGS, "flags"},
      {SUMAC_TAKES_SIDE, options->flags & SIDE_FLAGS, "flags (SUMAC_LOWER or SUMAC_HIGHER)"},
      {SUMAC_TAKES_OPERATOR, !sumac_is_absent(&options->y), "y"},
      {SUMAC_TAKES_OPERATOR, !sumac_is_absent(&options->weights), "weights"},
      {SUMAC_TAKES_OPERATOR | SUMAC_TAKES_INITIAL, !sumac_is_absent(&options->initial), "initial"},
      {OF_TERMS, options->ddof != 0, "ddof"},
      {OF_TERMS, options->arguments != NULL, "arguments"},
      {OF_TERMS, options->origin[0] || options->origin[1] || options->origin[2], "origin"},
      {SUMAC_TAKES_SCAN, !sumac_is_absent(&options->offsets), "offsets"},
      {SUMAC_TAKES_SCAN, !sumac_is_absent(&options->heads), "heads"},
      {SUMAC_TAKES_SCAN, !sumac_is_absent(&options->total), "total"},
      {SUMAC_TAKES_FIRST_BIN, options->first_bin != 0, "first_bin"},
  };
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    if (all[i].set && !(taken & all[i].taken_by))
      return all[i].name;
  return NULL;
}

sumac_status sumac_check_size(const void *options, size_t size, size_t known) {
  if (size != 0 && (size < known || size > 16 * known))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "options: size %zu is not that of the struct", size);
  for (size_t i = known; i < size; i++)
    if (((const char *)options)[i] != 0)
      return sumac_fail(SUMAC_ERROR_VERSION,
                        "options: its size is a later release's, and one of the new fields is set");
  return SUMAC_OK;
}

sumac_status sumac_read_options(const sumac_options **options, unsigned taken) {
  static const sumac_options defaults;
  const sumac_options *given = *options;
  if (!given) {
    *options = &defaults;
    return SUMAC_OK;
  }
  sumac_status status = sumac_check_size(given, given->size, sizeof *given);
  if (status)
    return status;
  if (given->flags & ~(unsigned)(SUMAC_SKIP_NAN | OPERATOR_FLAGS | SIDE_FLAGS))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "flags: unknown bits in %#x", given->flags);
  const char *stray = stray_option(given, taken);
  if (stray)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "%s: %s", stray,
                      taken == SUMAC_TAKES_TERM
                          ? "a term's options hold only arguments, ddof and origin"
                          : "this call has no use for the option");
  if (given->ddof < 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "ddof: %" PRId64 " is negative", given->ddof);
  if (given->first_index < 0 || given->first_index >= (int64_t)1 << 62)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "first_index: %" PRId64 " is negative or overflows",
                      given->first_index);
  return SUMAC_OK;
}

sumac_status sumac_read_axes(const sumac_options *options, int rank, unsigned *axes) {
  if (options->axis_count < 0 || options->axis_count > SUMAC_MAX_RANK)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "axes: axis_count %d is not between 0 and 8",
                      options->axis_count);
  *axes = options->axis_count ? 0 : (1U << rank) - 1;
  for (int i = 0; i < options->axis_count; i++) {
    int axis = options->axes[i];
    if (axis < 0 || axis >= rank)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "axes: axis %d is out of range for rank %d", axis,
                        rank);
    if (*axes >> axis & 1)
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "axes: axis %d is repeated", axis);
    *axes |= 1U << axis;
  }
  return SUMAC_OK;
}
