#include "src/check/flat.h"

#include "cpu/executor.h"
#include "src/check/validate.h"
#include "src/core/float_mode.h"
#include "src/ops/builtins.h"
#include "src/run/queue.h"
#include <string.h>

struct plain_job {
  _Alignas(16) struct sumac_array x;
  const void *y;
  int64_t count;
  const sumac_op *kernels;
  void *result, *value;
  size_t result_size;
  bool raw;
};

static void deliver(const struct plain_job *job, const void *result) {
  memcpy(job->result, result, job->result_size);
  if (job->value)
    memcpy(job->value, (const char *)result + sizeof(int64_t), (size_t)job->kernels->input_size);
}

static sumac_status run_on_cpu(void *plain_job, struct sumac_workspace *workspace) {
  (void)workspace;
  const struct plain_job *job = plain_job;
  struct sumac_operator bound;
  bound.op = *job->kernels;
  memset(bound.arguments, 0, sizeof(int64_t)); /* a ddof */
  sumac_cpu_bind(&bound, sumac_settings.isa, job->raw);
  sumac_any_value own;
  /* An exact accumulator takes longer to copy than a short array to sum. */
  void *accumulator =
      job->raw && (uintptr_t)job->result % _Alignof(sumac_any_value) == 0 ? job->result : &own;
  bound.op.identity(accumulator, 1);
  bound.cpu.fold(
      &(struct sumac_run){
          {job->x.data, job->y}, job->count, .index_step = 1, .arguments = bound.arguments},
      accumulator);
  sumac_any_value result;
  if (!job->raw)
    bound.op.finish(accumulator, &result, 1, bound.arguments);
  if (accumulator == &own)
    deliver(job, job->raw ? &own : &result);
  return SUMAC_OK;
}

static sumac_status run_on_device(void *plain_job, struct sumac_workspace *workspace) {
  const struct plain_job *job = plain_job;
  struct sumac_device *device;
  const void *result = NULL;
  sumac_status status = sumac_open_device(workspace, job->x.device, &device);
  if (!status)
    status = sumac_offload_flat(device, job->kernels, job->x.data, job->count, &result);
  if (!status)
    deliver(job, result);
  return status;
}

static bool has_only_y(const sumac_options *options) {
  static const char zeros[sizeof *options];
  const size_t after_y = offsetof(sumac_options, y) + sizeof options->y;
  return (options->size == 0 || options->size == sizeof *options) && options->flags == 0 &&
         options->axis_count == 0 &&
         memcmp((const char *)options + after_y, zeros, sizeof *options - after_y) == 0;
}

static bool has_rank(const sumac_view *view, int rank) {
  return view->rank == rank && !view->problem && view->memory >= SUMAC_MEMORY_AUTO &&
         view->memory <= SUMAC_MEMORY_DEVICE;
}

static bool is_dense_vector(const sumac_view *view) {
  /* Beyond this the planner checks for overflow. */
  const int64_t most = (int64_t)1 << 48;
  return has_rank(view, 1) && view->strides[0] == 1 && view->extents[0] > 0 &&
         view->extents[0] <= most && view->type >= SUMAC_F16 && view->type <= SUMAC_CF64;
}

/* The kernels that read x and write `out` with no conversion; NULL if there are none. */
static const sumac_op *kernels_for(const struct sumac_candidate *call) {
  const sumac_op *op = call->op;
  const sumac_type input = call->x->type;
  const sumac_type out = call->out->type;
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION)
    return NULL;
  const bool is_handle = op->input_type == SUMAC_NO_TYPE;
  if (!is_handle && (op->input_type != input || op->builtin || op->expression_rank ||
                     op->arguments_size || !(op->shapes & SUMAC_SHAPE_ALL)))
    return NULL;
  /* As sumac_choose_bounds(). */
  const struct sumac_row *row = sumac_row_of(op->builtin);
  const int builtin =
      call->raw && row->both_ends && sumac_is_float(input) ? row->both_ends : op->builtin;
  const sumac_op *kernels = is_handle ? sumac_builtin_kernels(builtin, input) : op;
  if (!kernels)
    return NULL;
  /* An accumulator is that of the kernels for every shape. */
  if (call->raw)
    return kernels->shapes & SUMAC_SHAPE_FLAT &&
                   out == SUMAC_STRUCT_BASE + kernels->accumulator_size
               ? kernels
               : NULL;
  const bool index_alone = out == SUMAC_I64 && (op->builtin == SUMAC_BUILTIN_ARGMIN ||
                                                op->builtin == SUMAC_BUILTIN_ARGMAX);
  const bool agrees = out != SUMAC_NO_TYPE && out == sumac_result_type(op, input);
  return index_alone || agrees ? kernels : NULL;
}

static struct sumac_bytes bytes_of(const void *start, sumac_type type, int64_t count) {
  return (struct sumac_bytes){start, sumac_type_size(type) * (size_t)count,
                              sumac_type_alignment(type)};
}

/* Everything that can be told without asking where the operands live. */
static bool describe(const struct sumac_candidate *call, struct plain_job *job) {
  const sumac_view *x = call->x;
  if (!is_dense_vector(x) || !has_rank(call->out, 0) ||
      (call->options && !has_only_y(call->options)))
    return false;
  const sumac_view *y =
      call->options && !sumac_is_absent(&call->options->y) ? &call->options->y : NULL;
  const sumac_op *kernels = kernels_for(call);
  if (!kernels || kernels->inputs != (y ? 2 : 1))
    return false;
  const struct sumac_bytes result = bytes_of(call->out->data, call->out->type, 1);
  *job = (struct plain_job){.count = x->extents[0],
                            .kernels = kernels,
                            .result = call->out->data,
                            .value = call->value,
                            .result_size = result.size,
                            .raw = call->raw};
  if (y && !(is_dense_vector(y) && y->type == x->type && y->extents[0] == job->count &&
             sumac_are_plain(bytes_of(y->data, y->type, job->count), result)))
    return false;
  job->y = y ? y->data : x->data;
  const struct sumac_bytes input = bytes_of(x->data, x->type, job->count);
  return call->value ? sumac_is_plain_location(input, result, bytes_of(call->value, x->type, 1))
                     : sumac_are_plain(input, result);
}

static bool is_on_host(const sumac_queue_options *queue, const sumac_view *view, int preferred) {
  struct sumac_array array;
  return sumac_locate_view(queue, "", view, preferred, &array) == SUMAC_OK &&
         array.device == SUMAC_HOST;
}

static bool suits_device(const struct sumac_candidate *call, const struct plain_job *job) {
  const sumac_op *kernels = job->kernels;
  const void *start = job->x.data;
  return call->op->builtin && !job->raw && !kernels->exact && kernels->inputs == 1 &&
         kernels->op_arguments_size == 0 &&
         sumac_suits_flat_kernel(&start, 1, (size_t)kernels->input_size);
}

/* Looks the operands up. NULL if the planner must decide. */
static sumac_job_function *choose_executor(const struct sumac_candidate *call,
                                           struct plain_job *job) {
  const sumac_queue_options *queue = sumac_options_of(call->q);
  const int executor = queue->executor ? queue->executor : (int)sumac_settings.executor;
  const int forced = queue->executor == SUMAC_EXECUTOR_DEVICE ? queue->device : SUMAC_HOST;
  if (sumac_locate_view(queue, "", call->x, forced, &job->x) != SUMAC_OK)
    return NULL;
  const int home = job->x.device;
  call->x->data = job->x.data;
  call->x->memory = home == SUMAC_HOST ? SUMAC_MEMORY_HOST : SUMAC_MEMORY_DEVICE;
  call->x->device = home;

  const bool suits =
      home == SUMAC_HOST
          ? executor != SUMAC_EXECUTOR_DEVICE && job->count <= SUMAC_CPU_SPAN &&
                (job->kernels->inputs == 1 || is_on_host(queue, &call->options->y, home))
          : executor != SUMAC_EXECUTOR_CPU && (forced == SUMAC_HOST || forced == home) &&
                suits_device(call, job);
  if (!suits || !is_on_host(queue, call->out, home))
    return NULL;
  return home == SUMAC_HOST ? run_on_cpu : run_on_device;
}

bool sumac_try_shortcut(const struct sumac_candidate *call, sumac_status *status) {
  struct plain_job job;
  if (!describe(call, &job) || sumac_read_settings() || sumac_settings.verbose)
    return false;
  sumac_job_function *run = choose_executor(call, &job);
  if (!run)
    return false;
  if (run != run_on_cpu || call->q) {
    *status = sumac_submit(call->q, run, &job, sizeof job);
    return true;
  }
  /* The CPU needs no workspace. */
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  *status = run_on_cpu(&job, NULL);
  sumac_restore_float_mode(mode);
  return true;
}

bool sumac_try_short_scan(const sumac_op *op, const sumac_view *x, const sumac_view *out,
                          bool exclusive) {
  if (op != SUMAC_SUM || !is_dense_vector(x) || !is_dense_vector(out) || out->type != x->type ||
      out->extents[0] != x->extents[0])
    return false;
  const struct sumac_bytes input = bytes_of(x->data, x->type, x->extents[0]);
  if (input.size > SUMAC_CPU_SCAN_BYTES || sumac_type_size(x->type) < 4 ||
      !(out->data == x->data ? sumac_is_sound(input)
                             : sumac_are_plain(input, bytes_of(out->data, x->type, x->extents[0]))))
    return false;
  /* With a device, the look-ups would cost more than the planner, and be made again if they fail.
   */
  if (sumac_read_settings() || !sumac_is_cpu_only() || x->memory == SUMAC_MEMORY_DEVICE ||
      out->memory == SUMAC_MEMORY_DEVICE)
    return false;
  const bool wraps = x->type == SUMAC_I32 || x->type == SUMAC_U32;
  struct sumac_operator bound;
  bound.op = *sumac_builtin_kernels(wraps ? SUMAC_BUILTIN_ADD : SUMAC_BUILTIN_SUM, x->type);
  sumac_cpu_bind(&bound, sumac_settings.isa, false);
  if (!bound.cpu_scan)
    return false;
  sumac_any_value carry;
  bound.op.identity(&carry, 1);
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  bound.cpu_scan(&(struct sumac_run){{x->data}, x->extents[0], .index_step = 1}, exclusive, &carry,
                 out->data);
  sumac_restore_float_mode(mode);
  return true;
}
