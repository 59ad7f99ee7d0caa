#include "src/device_shortcut.h"

#include "src/builtins.h"
#include "src/memory.h"
#include "src/queue.h"
#include "src/shortcut.h"
#include <string.h>

struct flat_job {
  _Alignas(16) struct sumac_array x;
  int64_t count;
  const sumac_op *op;
  void *result, *value;
  size_t result_size;
};

static sumac_status run(void *job, struct sumac_workspace *workspace) {
  const struct flat_job *flat = job;
  struct sumac_device *device;
  const void *result = NULL;
  sumac_status status = sumac_open_device(workspace, flat->x.device, &device);
  if (!status)
    status = sumac_offload_flat(device, flat->op, flat->x.data, flat->count, &result);
  if (status)
    return status;
  memcpy(flat->result, result, flat->result_size);
  if (flat->value)
    memcpy(flat->value, (const char *)result + sizeof(int64_t), (size_t)flat->op->input_size);
  return SUMAC_OK;
}

/* False if the look-up fails. */
static bool find(const sumac_queue_options *queue, const sumac_view *view, int64_t bytes,
                 struct sumac_array *array) {
  *array = (struct sumac_array){view->data, view->type, SUMAC_HOST};
  if (view->memory == SUMAC_MEMORY_HOST)
    return true;
  if (view->memory == SUMAC_MEMORY_DEVICE)
    array->device = view->device;
  else if (queue->executor == SUMAC_EXECUTOR_DEVICE)
    array->device = queue->device;
  if (view->memory == SUMAC_MEMORY_AUTO && queue->memory == SUMAC_MEMORY_AUTO)
    return sumac_find_home("", array, 0, bytes, true) == SUMAC_OK;
  return view->memory == SUMAC_MEMORY_DEVICE && view->device >= 0;
}

static bool is_aligned(const void *pointer, size_t size) {
  return pointer && ((uintptr_t)pointer & (size - 1)) == 0;
}

static const sumac_op *kernels_for(const sumac_op *op, const sumac_view *x, const sumac_view *out) {
  /* Beyond this the planner checks for overflow. */
  const int64_t most = (int64_t)1 << 48;
  if (!op || op->version != SUMAC_DESCRIPTOR_VERSION || op->input_type != SUMAC_NO_TYPE ||
      x->problem || x->rank != 1 || x->strides[0] != 1 || x->extents[0] <= 0 ||
      x->extents[0] > most || x->type < SUMAC_F16 || x->type > SUMAC_CF64 || out->problem ||
      out->rank != 0)
    return NULL;
  const sumac_op *kernels = sumac_builtin_kernels(op->builtin, x->type);
  if (!kernels || kernels->exact || kernels->inputs > 1 || kernels->op_arguments_size > 0 ||
      !is_aligned(x->data, (size_t)kernels->input_size))
    return NULL;
  const bool index_alone = out->type == SUMAC_I64 && (op->builtin == SUMAC_BUILTIN_ARGMIN ||
                                                      op->builtin == SUMAC_BUILTIN_ARGMAX);
  if (!index_alone && out->type != sumac_result_type(op, x->type))
    return NULL;
  return is_aligned(out->data, (size_t)sumac_lesser((int64_t)sumac_type_size(out->type), 8))
             ? kernels
             : NULL;
}

bool sumac_try_device_shortcut(sumac_queue *q, const sumac_op *op, const sumac_view *x,
                               const sumac_view *out, void *value, sumac_status *status) {
  if (sumac_offload_device_count() == 0)
    return false;
  struct flat_job job = {.count = x->extents[0],
                         .op = kernels_for(op, x, out),
                         .result = out->data,
                         .value = value,
                         .result_size = sumac_type_size(out->type)};
  if (!job.op || sumac_read_settings() || sumac_settings.verbose || sumac_settings.directive)
    return false;
  const sumac_queue_options *queue = sumac_options_of(q);
  const int executor = queue->executor ? queue->executor : (int)sumac_settings.executor;
  const size_t size = (size_t)job.op->input_size;
  struct sumac_array result;
  if (executor == SUMAC_EXECUTOR_CPU || !find(queue, x, job.count * job.op->input_size, &job.x) ||
      !sumac_offload_is_usable(job.x.device) ||
      (queue->executor == SUMAC_EXECUTOR_DEVICE && queue->device != job.x.device) ||
      !find(queue, out, (int64_t)job.result_size, &result) || result.device != SUMAC_HOST ||
      (value && !sumac_is_apart(job.result, job.result_size, value, size)))
    return false;
  *status = sumac_submit(q, run, &job, sizeof job);
  return true;
}
