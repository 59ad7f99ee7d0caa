/* sumac_select() and sumac_select_indices(). */
#include "src/check/call.h"
#include "src/core/error.h"
#include "src/core/planner.h"
#include <sumac/scan.h>

static sumac_status check_output(const sumac_view *out, const int64_t *count) {
  return count ? sumac_check_vector("out", out)
               : sumac_fail(SUMAC_ERROR_ARGUMENT, "count: null pointer");
}

/* Without x, the indices. */
static sumac_status submit(const char *name, sumac_queue *q, const sumac_view *x,
                           const sumac_view *mask, const sumac_view *out, int64_t *count) {
  struct sumac_job job;
  struct sumac_task *task = &job.task;
  sumac_begin_job(&job, SUMAC_SELECT);
  task->slots = task->tally.limit = out->extents[0];
  task->selection.excess = SUMAC_NO_REASON;
  const sumac_view counted = sumac_result_at(count, SUMAC_I64);
  struct sumac_port *sink = &task->ports[x ? SUMAC_OUT : SUMAC_POSITIONS];
  const struct sumac_operand operands[] = {
      {"x", x, SUMAC_READ, &task->ports[SUMAC_X]},
      {"mask", mask, SUMAC_READ, &task->ports[SUMAC_MASK]},
      {"out", out, SUMAC_WRITTEN, sink},
      {"count", &counted, SUMAC_WRITTEN, &task->selection.count}};
  sumac_status status = sumac_place(q, x ? operands : operands + 1, x ? 4 : 3, &job.site);
  if (status)
    return status;
  sink->slot_step = sumac_step_of(out);
  if (task->selection.count.device == job.site.executor && sink->device == job.site.executor)
    task->tally.after = task->selection.count.data;
  sumac_log_call(name, NULL, x ? x : mask, &job.site);
  const struct sumac_shape shape = {
      .rank = mask->rank,
      .extents = mask->extents,
      .reduced = (1U << mask->rank) - 1,
      .strides = {[SUMAC_X] = x ? x->strides : mask->strides, [SUMAC_MASK] = mask->strides}};
  sumac_make_plan(&shape, &task->plan);
  return sumac_submit_job(q, &job);
}

static sumac_status check_mask(const sumac_view *mask, const sumac_view *x) {
  sumac_status status = sumac_check_view("mask", mask);
  return status ? status : sumac_check_flags("mask", mask, x);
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
