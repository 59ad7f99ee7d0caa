/* The one-liners of <sumac/typed.h>. */
#include "src/check/flat.h"
#include "src/core/error.h"
#include "src/ops/builtins.h"
#include <sumac/sumac.h>

/* A one-liner's arguments. Views would take longer to make than a short array to sum. */
#define LINE(NAME, result, ...)                                                                    \
  (&(struct sumac_flat_call){                                                                      \
      q, &sumac_handles[SUMAC_BUILTIN_##NAME], TYPE, SUMAC_TYPE_OF(result),                        \
      .flat = {.count = n, .out = result, .out_size = sizeof *(result), __VA_ARGS__},              \
      .out.memory = SUMAC_MEMORY_UNMAPPED})

static sumac_status check_count(const char *name, int64_t count) {
  return count < 0 ? sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: %" PRId64 " is negative", name, count)
                   : SUMAC_OK;
}

static sumac_status check_pointer(const char *name, const void *pointer) {
  return pointer ? SUMAC_OK : sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", name);
}

static sumac_view input_of(const struct sumac_flat_call *line, int port, struct sumac_home home) {
  sumac_view view = sumac_vector(line->flat.input[port], line->type, line->flat.count);
  view.memory = home.memory;
  view.device = home.device;
  return view;
}

static sumac_status plan_reduction(const struct sumac_flat_call *line) {
  sumac_status status = check_count("n", line->flat.count);
  if (!status)
    status = check_pointer("result", line->flat.out);
  if (status)
    return status;
  const sumac_view x = input_of(line, SUMAC_X, line->x);
  const sumac_view out = sumac_result_at(line->flat.out, sumac_result_type(line->op, line->type));
  sumac_options options = {.ddof = line->flat.ddof};
  if (sumac_row_of(line->op->builtin)->inputs > 1)
    options.y = input_of(line, SUMAC_Y, line->y);
  return sumac_submit_call(&(struct sumac_call){"reduce", line->q, line->op, &x, &out,
                                                .options = &options, .shape = SUMAC_SHAPE_AXES});
}

/* A location whose index and value go to two addresses. */
struct locate_job {
  struct sumac_port index, value;
  struct sumac_job job;
};

static sumac_status run_locate(void *data, struct sumac_workspace *workspace) {
  struct locate_job *locate = data;
  const int executor = locate->job.site.executor;
  struct sumac_job_handover *handover;
  sumac_status status = sumac_get_handover(workspace, executor, &handover);
  if (status)
    return status;
  /* Every location type has the size of this one, with the value at the same offset. */
  sumac_location_f64 *location = (void *)handover->results;
  locate->job.task.ports[SUMAC_OUT].data = location;
  locate->job.task.ports[SUMAC_OUT].device = executor;
  status = sumac_run_job(&locate->job, workspace);
  if (!status)
    status = sumac_move(workspace, sumac_address_at(&locate->index, 0),
                        sumac_address_on(executor, &location->index), sizeof location->index);
  if (!status && locate->value.data)
    status = sumac_move(workspace, sumac_address_at(&locate->value, 0),
                        sumac_address_on(executor, &location->value),
                        (size_t)sumac_port_size(&locate->value));
  return status;
}

SUMAC_OWN_FRAME static sumac_status plan_location(const struct sumac_flat_call *line) {
  sumac_status status = check_count("n", line->flat.count);
  if (!status)
    status = check_pointer("index", line->flat.out);
  if (status)
    return status;
  struct locate_job job;
  sumac_location_f64 stand_in = {0};
  const sumac_view views[] = {
      input_of(line, SUMAC_X, line->x),
      sumac_on_host(sumac_scalar(&stand_in, sumac_result_type(line->op, line->type))),
      sumac_result_at(line->flat.out, SUMAC_I64), sumac_result_at(line->flat.value, line->type)};
  const struct sumac_operand results[] = {{"index", &views[2], SUMAC_WRITTEN, &job.index},
                                          {"value", &views[3], SUMAC_WRITTEN, &job.value}};
  status = sumac_prepare(&(struct sumac_call){"reduce", line->q, line->op, &views[0], &views[1],
                                              .shape = SUMAC_SHAPE_AXES, .extra = results,
                                              .extra_count = 2},
                         &job.job);
  return status ? status
                : sumac_submit(line->q, &(struct sumac_work){run_locate, &job, sizeof job,
                                                             .site = job.job.site});
}

SUMAC_INLINE sumac_status reduce(struct sumac_flat_call *line) {
  sumac_status status;
  if (sumac_try_flat(line, &status))
    return status;
  return (sumac_locates(sumac_row_of(line->op->builtin)) ? plan_location : plan_reduction)(line);
}

static sumac_status reduce_2d(sumac_queue *q, sumac_builtin builtin, sumac_view x, void *result) {
  const sumac_op *op = sumac_builtin_op(builtin);
  sumac_status status = check_pointer("result", result);
  return status
             ? status
             : sumac_reduce(q, op, x, sumac_result_at(result, sumac_result_type(op, x.type)), NULL);
}

static sumac_status segmented_sum(sumac_queue *q, sumac_view x, const int64_t *offsets,
                                  int64_t segments, void *out) {
  sumac_status status = check_count("n", x.extents[0]);
  if (!status)
    status = check_count("segments", segments);
  if (!status && segments == INT64_MAX)
    status = sumac_fail(SUMAC_ERROR_ARGUMENT, "segments: their number overflows");
  return status ? status
                : sumac_reduce_segments(
                      q, SUMAC_SUM, x, sumac_vector(offsets, SUMAC_I64, segments + 1),
                      sumac_vector(out, sumac_result_type(SUMAC_SUM, x.type), segments), NULL);
}

static sumac_status scan_sum(sumac_queue *q, sumac_view x, void *y, bool exclusive, void *total) {
  sumac_status status = check_count("n", x.extents[0]);
  if (!status && x.extents[0] > 0)
    status = check_pointer("y", y);
  if (status)
    return status;
  const sumac_view out = sumac_vector(y, x.type, x.extents[0]);
  if (!exclusive)
    return sumac_inclusive_scan(q, SUMAC_SUM, x, out, NULL);
  return sumac_exclusive_scan(
      q, SUMAC_SUM, x, out, total ? SUMAC_OPTIONS(.total = sumac_result_at(total, x.type)) : NULL);
}

static sumac_status top_k(sumac_queue *q, sumac_view x, int64_t k, void *values, int64_t *indices) {
  sumac_status status = check_count("n", x.extents[0]);
  if (!status)
    status = check_count("k", k);
  return status
             ? status
             : sumac_top_k(q, x, k,
                           values || !k ? sumac_vector(values, x.type, k) : (sumac_view){0},
                           indices ? sumac_vector(indices, SUMAC_I64, k) : (sumac_view){0}, NULL);
}

static sumac_status median(sumac_queue *q, sumac_view x, sumac_view result) {
  sumac_status status = check_count("n", x.extents[0]);
  if (!status)
    status = check_pointer("result", result.data);
  return status ? status : sumac_quantiles(q, x, (const double[]){0.5}, 1, result, NULL);
}

/* The C types of each one's elements, and of its results by the rules of <sumac/reduce.h>. */
typedef float element_f32, wide_f32, norm_f32, real_f32, norm_cf32, real_cf32;
typedef double element_f64, wide_f64, norm_f64, real_f64, norm_cf64, real_cf64;
typedef double real_i32, real_i64, real_u32, real_u64;
typedef int32_t element_i32;
typedef uint32_t element_u32;
typedef int64_t element_i64, wide_i32, wide_i64;
typedef uint64_t element_u64, wide_u32, wide_u64, norm_i32, norm_i64, norm_u32, norm_u64;
typedef sumac_cf32 element_cf32, wide_cf32;
typedef sumac_cf64 element_cf64, wide_cf64;

#define SUMAC_SUFFIX f32
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX f64
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX i32
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX i64
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX u32
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX u64
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX cf32
#include "src/api/typed_calls.h"
#define SUMAC_SUFFIX cf64
#include "src/api/typed_calls.h"
