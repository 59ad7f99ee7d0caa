/* The one-liners of <sumac/typed.h>. */
#include "cpu/executor.h"
#include "src/check/call.h"
#include "src/check/flat.h"
#include "src/core/error.h"
#include "src/core/float_mode.h"
#include "src/ops/builtins.h"
#include <stdatomic.h>
#include <string.h>
#include <sumac/sumac.h>

/* A one-liner's arguments, its type aside. */
struct line {
  sumac_queue *q;
  sumac_builtin builtin;
  const void *x, *y;
  int64_t n, ddof;
};

/* For short arrays where everything runs on the CPU, even sumac_try_shortcut() takes longer than
 * the work. So the first call that succeeds notes what the next ones need. */
static struct known_line {
  _Atomic(sumac_fold_kernel *) fold; /* set last */
  const sumac_op *kernels;
  struct small_accumulator {
    _Alignas(16) char bytes[48];
  } identity;
  atomic_bool claimed;
} known_lines[SUMAC_FIRST_PRIVATE_BUILTIN][SUMAC_CF64 + 1];

static void note_line(sumac_builtin builtin, sumac_type type) {
  struct known_line *known = &known_lines[builtin][type];
  if (known->claimed || atomic_exchange(&known->claimed, true))
    return;
  const sumac_op *kernels = sumac_builtin_kernels(builtin, type);
  if (kernels->exact || kernels->accumulator_size > (int)sizeof known->identity ||
      !sumac_is_cpu_only())
    return;
  known->kernels = kernels;
  kernels->identity(&known->identity, 1);
  known->fold = sumac_cpu_fold_kernel(kernels, sumac_settings.isa, false);
}

/* For a line whose operands are plain. Inlined, so that what the one-liner knows is constant. */
__attribute__((always_inline)) static inline bool try_known_line(struct line line, sumac_type type,
                                                                 void *result) {
  const struct known_line *known = &known_lines[line.builtin][type];
  sumac_fold_kernel *fold = known->fold;
  if (!fold || line.q || line.n <= 0 || line.n > SUMAC_CPU_SPAN || line.ddof < 0)
    return false;
  const int64_t ddof = line.ddof;
  struct small_accumulator accumulator = known->identity;
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  fold(&(struct sumac_run){{line.x, line.y}, line.n, .index_step = 1, .arguments = &ddof},
       &accumulator);
  known->kernels->finish(&accumulator, result, 1, &ddof);
  sumac_restore_float_mode(mode);
  return true;
}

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

static sumac_status reduce_in_general(struct line line, sumac_type type, void *result) {
  sumac_status status = check_count("n", line.n);
  if (!status)
    status = check_pointer("result", result);
  if (status)
    return status;
  const sumac_op *op = sumac_builtin_op(line.builtin);
  const bool paired = sumac_builtin_kernels(line.builtin, type)->inputs > 1;
  sumac_options options;
  if (paired || line.ddof)
    options = (sumac_options){.y = paired ? sumac_vector(line.y, type, line.n) : (sumac_view){0},
                              .ddof = line.ddof};
  status = sumac_reduce(line.q, op, sumac_vector(line.x, type, line.n),
                        host_result(result, op, type), paired || line.ddof ? &options : NULL);
  if (!status)
    note_line(line.builtin, type);
  return status;
}

/* A location whose index and value go to two addresses. */
struct locate_job {
  int64_t *index;
  void *value;
  struct sumac_job job;
};

static void split(const sumac_location_f64 *location, int64_t *index, void *value, size_t size) {
  *index = location->index;
  if (value)
    memcpy(value, &location->value, size);
}

static sumac_status run_locate(void *job, struct sumac_workspace *workspace) {
  struct locate_job *locate = job;
  struct sumac_task *task = sumac_task_of(&locate->job);
  sumac_location_f64 location;
  task->arrays[SUMAC_OUT].data = &location;
  sumac_status status = sumac_run_reduction(workspace, locate->job.site, task);
  task->arrays[SUMAC_OUT].data = NULL;
  if (!status)
    split(&location, locate->index, locate->value, (size_t)task->bound->op.input_size);
  return status;
}

static sumac_status locate_in_general(struct line line, sumac_type type, int64_t *index,
                                      void *value) {
  sumac_status status = check_count("n", line.n);
  if (!status)
    status = check_pointer("index", index);
  if (status)
    return status;
  const sumac_op *op = sumac_builtin_op(line.builtin);
  /* Every location type has the size of this one, with the value at the same offset. */
  sumac_location_f64 location = {0, 0};
  sumac_view views[] = {sumac_vector(line.x, type, line.n), host_result(&location, op, type),
                        sumac_on_host(sumac_scalar(index, SUMAC_I64)),
                        sumac_on_host(sumac_scalar(value, type))};
  if (sumac_try_shortcut(
          &(struct sumac_candidate){line.q, op, &views[0], &views[2], .value = value}, &status)) {
    note_line(line.builtin, type);
    return status;
  }
  struct sumac_array unused[2];
  const struct sumac_operand results[] = {{"index", &views[2], SUMAC_WRITTEN, &unused[0]},
                                          {"value", &views[3], SUMAC_WRITTEN, &unused[1]}};
  struct locate_job job;
  job.index = index;
  job.value = value;
  status = sumac_prepare(&(struct sumac_call){.name = "reduce",
                                              .q = line.q,
                                              .op = op,
                                              .x = &views[0],
                                              .out = &views[1],
                                              .shape = SUMAC_SHAPE_AXES,
                                              .extra = results,
                                              .extra_count = 2},
                         &job.job);
  if (status)
    return status;
  return sumac_submit(line.q, run_locate, &job, sizeof job);
}

__attribute__((always_inline)) static inline sumac_status reduce(struct line line, sumac_type type,
                                                                 bool plain, void *result) {
  return plain && try_known_line(line, type, result) ? SUMAC_OK
                                                     : reduce_in_general(line, type, result);
}

__attribute__((always_inline)) static inline sumac_status
locate(struct line line, sumac_type type, bool plain, int64_t *index, void *value) {
  sumac_location_f64 location;
  if (!plain || !try_known_line(line, type, &location))
    return locate_in_general(line, type, index, value);
  split(&location, index, value, sumac_type_size(type));
  return SUMAC_OK;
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

#define SUMAC_SUFFIX f32
#define ELEMENT float
#define WIDE float
#define NORM float
#define REAL float
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX f64
#define ELEMENT double
#define WIDE double
#define NORM double
#define REAL double
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX i32
#define ELEMENT int32_t
#define WIDE int64_t
#define NORM uint64_t
#define REAL double
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX i64
#define ELEMENT int64_t
#define WIDE int64_t
#define NORM uint64_t
#define REAL double
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX u32
#define ELEMENT uint32_t
#define WIDE uint64_t
#define NORM uint64_t
#define REAL double
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX u64
#define ELEMENT uint64_t
#define WIDE uint64_t
#define NORM uint64_t
#define REAL double
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX cf32
#define ELEMENT sumac_cf32
#define WIDE sumac_cf32
#define NORM float
#define REAL float
#include "src/api/typed_calls.h"

#define SUMAC_SUFFIX cf64
#define ELEMENT sumac_cf64
#define WIDE sumac_cf64
#define NORM double
#define REAL double
#include "src/api/typed_calls.h"
