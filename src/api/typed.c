/* The one-liners of <sumac/typed.h>. */
#include "src/check/flat.h"
#include "src/core/error.h"
#include "src/ops/builtins.h"
#include <string.h>
#include <sumac/sumac.h>

/* A one-liner's arguments. Views would take longer to make than a short array to sum. */
#define LINE(NAME, result, ...)                                                                    \
  (&(struct sumac_flat_call){                                                                      \
      q, &sumac_handles[SUMAC_BUILTIN_##NAME], TYPE, SUMAC_TYPE_OF(result),                        \
      .flat = {.count = n, .out = result, .out_size = sizeof *(result), __VA_ARGS__},              \
      .out.memory = SUMAC_MEMORY_HOST})

static sumac_status check_count(const char *name, int64_t count) {
  return count < 0 ? sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: %" PRId64 " is negative", name, count)
                   : SUMAC_OK;
}

static sumac_status check_pointer(const char *name, const void *pointer) {
  return pointer ? SUMAC_OK : sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", name);
}

static sumac_view host_result(void *result, const sumac_op *op, sumac_type type) {
  return sumac_on_host(sumac_scalar(result, sumac_result_type(op, type)));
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
  const sumac_view out = host_result(line->flat.out, line->op, line->type);
  sumac_options options = {.ddof = line->flat.ddof};
  if (sumac_row_of(line->op->builtin)->inputs > 1)
    options.y = input_of(line, SUMAC_Y, line->y);
  return sumac_submit_call(&(struct sumac_call){"reduce", line->q, line->op, &x, &out,
                                                .options = &options, .shape = SUMAC_SHAPE_AXES});
}

/* A location whose index and value go to two addresses. */
struct locate_job {
  int64_t *index;
  void *value;
  /* Every location type has the size of this one, with the value at the same offset. */
  sumac_location_f64 location;
  struct sumac_job job;
};

static sumac_status run_locate(void *job, struct sumac_workspace *workspace) {
  struct locate_job *locate = job;
  locate->job.task.ports[SUMAC_OUT].data = &locate->location;
  sumac_status status = sumac_run_job(&locate->job, workspace);
  if (!status)
    status = sumac_wait(workspace);
  if (status)
    return status;
  *locate->index = locate->location.index;
  if (locate->value)
    memcpy(locate->value, &locate->location.value, (size_t)locate->job.bound.op.input_size);
  return SUMAC_OK;
}

SUMAC_OWN_FRAME static sumac_status plan_location(const struct sumac_flat_call *line) {
  sumac_status status = check_count("n", line->flat.count);
  if (!status)
    status = check_pointer("index", line->flat.out);
  if (status)
    return status;
  struct locate_job job = {.index = line->flat.out, .value = line->flat.value};
  const sumac_view views[] = {input_of(line, SUMAC_X, line->x),
                              host_result(&job.location, line->op, line->type),
                              sumac_on_host(sumac_scalar(job.index, SUMAC_I64)),
                              sumac_on_host(sumac_scalar(job.value, line->type))};
  struct sumac_port unused[2];
  const struct sumac_operand results[] = {{"index", &views[2], SUMAC_WRITTEN, &unused[0]},
                                          {"value", &views[3], SUMAC_WRITTEN, &unused[1]}};
  status = sumac_prepare(&(struct sumac_call){"reduce", line->q, line->op, &views[0], &views[1],
                                              .shape = SUMAC_SHAPE_AXES, .extra = results,
                                              .extra_count = 2},
                         &job.job);
  return status ? status : sumac_submit(line->q, run_locate, &job, sizeof job);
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
  return status ? status : sumac_reduce(q, op, x, host_result(result, op, x.type), NULL);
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
      q, SUMAC_SUM, x, out,
      total ? SUMAC_OPTIONS(.total = sumac_on_host(sumac_scalar(total, x.type))) : NULL);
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
