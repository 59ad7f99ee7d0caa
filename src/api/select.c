/* sumac_select() and sumac_select_indices(), and the staging of any selection. */
#include "src/run/select.h"

#include "cpu/select/select.h"
#include "offload/select/select.h"
#include "src/core/error.h"
#include "src/core/planner.h"
#include "src/run/settings.h"
#include "src/run/stage.h"

#include <inttypes.h>
#include <sumac/scan.h>

static bool is_away(struct sumac_array array, struct sumac_site site) {
  return array.data && array.device != site.executor;
}

static int64_t staged_size(struct sumac_array array, struct sumac_site site) {
  return is_away(array, site) ? (int64_t)sumac_type_size(array.type) : 0;
}

static int64_t piece_limit(const struct sumac_selection *selection, struct sumac_site site) {
  enum { HALF = SUMAC_STAGE_BYTES / 2 };
  const int64_t read = staged_size(selection->x, site) + staged_size(selection->mask, site) +
                       staged_size(selection->other, site);
  const int64_t written = staged_size(selection->sinks[SUMAC_VALUES].array, site) +
                          staged_size(selection->sinks[SUMAC_POSITIONS].array, site);
  /* Short outputs fit whole, however long the piece. */
  const int64_t size = written && selection->capacity > HALF / written ? read + written : read;
  return size ? sumac_greater(HALF / size, 1) : SUMAC_OFFLOAD_SELECT_LIMIT;
}

static sumac_status stage_piece(struct sumac_stage *stage, struct sumac_selection *piece) {
  const struct {
    struct sumac_array *array;
    int port;
  } inputs[] = {{&piece->x, SUMAC_X}, {&piece->mask, SUMAC_MASK}, {&piece->other, SUMAC_Y}};
  sumac_status status = SUMAC_OK;
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs && !status; i++)
    if (is_away(*inputs[i].array, stage->site))
      status = sumac_stage_input(stage, &piece->plan, inputs[i].port, inputs[i].array,
                                 inputs[i].array->type, false);
  if (stage->used)
    sumac_merge_axes(&piece->plan.reduced);
  for (int i = 0; i < SUMAC_SINKS && !status; i++) {
    struct sumac_sink *sink = &piece->sinks[i];
    if (!is_away(sink->array, stage->site))
      continue;
    sink->step = 1;
    status = sumac_stage_room(stage, sink->array.device,
                              (size_t)piece->capacity * sumac_type_size(sink->array.type),
                              &sink->array.data);
  }
  return status;
}

static sumac_status execute(struct sumac_stage *stage, const struct sumac_selection *piece,
                            int64_t *count) {
  if (stage->site.executor == SUMAC_HOST) {
    *count = sumac_cpu_select(piece, sumac_settings.isa);
    return SUMAC_OK;
  }
  struct sumac_device *device = NULL;
  sumac_status status = sumac_open_device(stage->workspace, stage->site.executor, &device);
  return status ? status : sumac_offload_select(device, piece, count);
}

sumac_status sumac_send_to_sink(struct sumac_workspace *workspace, struct sumac_sink sink,
                                int64_t first, struct sumac_array from, int64_t count) {
  const struct sumac_copy copy = {
      from.data,
      sumac_element_at(sink.array, first * sink.step),
      sumac_make_conversion(from.type, sink.array.type),
      {count, 1, {{.extent = count, .step = {{[SUMAC_X] = 1, [SUMAC_OUT] = sink.step}}}}}};
  return sumac_run_copy(workspace, sink.array.device, &copy);
}

static void drop_outputs(struct sumac_selection *selection) {
  selection->capacity = 0;
  selection->x.data = NULL;
  for (int i = 0; i < SUMAC_SINKS; i++)
    selection->sinks[i].array.data = NULL;
}

sumac_status sumac_run_selection(struct sumac_workspace *workspace, struct sumac_site site,
                                 const struct sumac_selection *selection, int64_t *count) {
  const struct sumac_space *whole = &selection->plan.reduced;
  const int64_t limit = piece_limit(selection, site);
  int64_t total = 0;
  for (int64_t position = 0; position < whole->count;) {
    struct sumac_selection piece = *selection;
    sumac_cut(whole, position, limit, &piece.plan.reduced, &piece.plan.origin);
    piece.first_index += position;
    piece.capacity = sumac_lesser(selection->capacity - total, piece.plan.reduced.count);
    position += piece.plan.reduced.count;
    if (piece.capacity <= 0)
      drop_outputs(&piece);
    for (int i = 0; i < SUMAC_SINKS; i++)
      piece.sinks[i].array.data =
          sumac_element_at(piece.sinks[i].array, total * piece.sinks[i].step);

    struct sumac_stage stage = {workspace, site, 0};
    int64_t found = 0;
    sumac_status status = stage_piece(&stage, &piece);
    if (!status)
      status = execute(&stage, &piece, &found);
    const int64_t written = sumac_lesser(found, piece.capacity);
    for (int i = 0; i < SUMAC_SINKS && written > 0 && !status; i++)
      if (is_away(selection->sinks[i].array, site))
        status = sumac_send_to_sink(workspace, selection->sinks[i], total, piece.sinks[i].array,
                                    written);
    if (status)
      return total > 0 && selection->capacity > 0 ? SUMAC_ERROR_FAULT : status;
    total += found;
  }
  *count = total;
  return SUMAC_OK;
}

sumac_status sumac_count_selection(struct sumac_workspace *workspace, struct sumac_site site,
                                   const struct sumac_selection *selection, int64_t *count) {
  struct sumac_selection counting = *selection;
  drop_outputs(&counting);
  return sumac_run_selection(workspace, site, &counting, count);
}

struct select_job {
  struct sumac_site site;
  struct sumac_selection selection;
  int64_t *count;
};

static sumac_status run_job(void *data, struct sumac_workspace *workspace) {
  const struct select_job *job = data;
  const struct sumac_selection *selection = &job->selection;
  if (selection->capacity < selection->plan.reduced.count) {
    int64_t needed = 0;
    sumac_status status = sumac_count_selection(workspace, job->site, selection, &needed);
    if (status)
      return status;
    if (needed > selection->capacity)
      return sumac_fail(SUMAC_ERROR_DATA,
                        "out: it holds %" PRId64 " elements, but the mask selects %" PRId64,
                        selection->capacity, needed);
  }
  return sumac_run_selection(workspace, job->site, selection, job->count);
}

sumac_status sumac_check_vector(const char *name, const sumac_view *view) {
  sumac_status status = sumac_check_view(name, view);
  if (!status && view->rank != 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its rank is %d, not 1", name, view->rank);
  return status;
}

static sumac_status check_output(const sumac_view *out, const int64_t *count) {
  return count ? sumac_check_vector("out", out)
               : sumac_fail(SUMAC_ERROR_ARGUMENT, "count: null pointer");
}

/* Without x, the indices. */
static sumac_status submit(const char *name, sumac_queue *q, const sumac_view *x,
                           const sumac_view *mask, const sumac_view *out, int64_t *count) {
  struct select_job job = {.selection.capacity = out->extents[0], .count = count};
  struct sumac_selection *selection = &job.selection;
  struct sumac_sink *sink = &selection->sinks[x ? SUMAC_VALUES : SUMAC_POSITIONS];
  sink->step = sumac_step_of(out);
  const struct sumac_operand operands[] = {{"x", x, SUMAC_READ, &selection->x},
                                           {"mask", mask, SUMAC_READ, &selection->mask},
                                           {"out", out, SUMAC_WRITTEN, &sink->array}};
  sumac_status status = sumac_place(q, x ? operands : operands + 1, x ? 3 : 2, &job.site);
  if (status)
    return status;
  sumac_log_call(name, NULL, x ? x : mask, &job.site);
  const struct sumac_shape shape = {
      .rank = mask->rank,
      .extents = mask->extents,
      .reduced = (1U << mask->rank) - 1,
      .strides = {[SUMAC_X] = x ? x->strides : mask->strides, [SUMAC_MASK] = mask->strides}};
  sumac_make_plan(&shape, &selection->plan);
  return sumac_submit(q, run_job, &job, sizeof job);
}

static sumac_status check_mask(const sumac_view *mask, const sumac_view *x) {
  sumac_status status = sumac_check_view("mask", mask);
  return status ? status : sumac_check_mask(mask, x);
}

sumac_status sumac_select(sumac_queue *q, sumac_view x, sumac_view mask, sumac_view out,
                          int64_t *count) {
  sumac_status status = sumac_check_view("x", &x);
  if (!status)
    status = check_mask(&mask, &x);
  if (!status)
    status = check_output(&out, count);
  if (status)
    return status;
  if (x.type == SUMAC_INDICES)
    return sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                      "x: it has no elements to copy; use sumac_select_indices()");
  if (out.type != x.type)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its type is %s (%zu bytes), and x's %s (%zu)",
                      sumac_type_name(out.type), sumac_type_size(out.type), sumac_type_name(x.type),
                      sumac_type_size(x.type));
  return submit("select", q, &x, &mask, &out, count);
}

sumac_status sumac_select_indices(sumac_queue *q, sumac_view mask, sumac_view out, int64_t *count) {
  sumac_status status = check_mask(&mask, &mask);
  if (!status)
    status = check_output(&out, count);
  if (status)
    return status;
  if (!sumac_is_integer(out.type) || sumac_integer_bytes(out.type) < 4)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its type is %s, not a 32- or 64-bit integer",
                      sumac_type_name(out.type));
  const int64_t last = sumac_greater(sumac_count_elements(&mask) - 1, 0);
  if (sumac_saturate((uint64_t)last, false, out.type) != (uint64_t)last)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "out: its type, %s, cannot hold indices up to %" PRId64,
                      sumac_type_name(out.type), last);
  return submit("select indices", q, NULL, &mask, &out, count);
}
