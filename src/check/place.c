#include "src/check/place.h"

#include "src/check/overlap.h"
#include "src/core/error.h"
#include "src/run/allocations.h"
#include "src/run/queue.h"

static bool has_elements(const sumac_view *view) {
  return view->data && sumac_count_elements(view) > 0;
}

static sumac_status prefixed(sumac_status status, const char *name) {
  return status ? sumac_fail(status, "%s: %s", name, sumac_last_error()) : SUMAC_OK;
}

/* A mapping to such a device cannot be seen, so every array counts as mapped. */
static bool is_all_mapped(const sumac_queue_options *queue) {
  const int executor = queue->executor ? queue->executor : (int)sumac_settings.executor;
  return executor != SUMAC_EXECUTOR_CPU && sumac_devices->has_unified_memory();
}

sumac_status sumac_locate_view(const sumac_queue_options *queue, const char *name,
                               const sumac_view *view, int preferred, struct sumac_address *at) {
  *at = sumac_host_address(view->data);
  const int memory = view->memory ? view->memory : queue->memory;
  if (memory == SUMAC_MEMORY_DEVICE) {
    at->device = view->memory ? view->device : queue->device;
  } else if (memory == SUMAC_MEMORY_HOST || !sumac_devices->may_hold_data()) {
    return SUMAC_OK;
  } else {
    int64_t low;
    int64_t high;
    (void)sumac_span(view, &low, &high);
    at->device = preferred;
    const bool follows_mappings = memory == SUMAC_MEMORY_AUTO;
    const sumac_status status =
        sumac_find_home(name, at, low, high, follows_mappings ? view : NULL);
    if (!status && at->device == SUMAC_HOST && follows_mappings && is_all_mapped(queue))
      at->device = preferred == SUMAC_HOST ? sumac_devices->default_device() : preferred;
    if (status || at->device == SUMAC_HOST)
      return status;
  }
  return prefixed(sumac_devices->check(at->device, NULL), name);
}

static bool is_in_place(const struct sumac_operand *out, const struct sumac_operand *in) {
  if (out->port->data != in->port->data || out->view->rank != in->view->rank ||
      sumac_type_size(out->view->type) != sumac_type_size(in->view->type))
    return false;
  for (int axis = 0; axis < in->view->rank; axis++)
    if (in->view->extents[axis] > 1 && in->view->strides[axis] != out->view->strides[axis])
      return false;
  return true;
}

static sumac_status check_overlaps(const struct sumac_operand *operands, int count,
                                   const struct sumac_operand *out) {
  if (sumac_overlaps_itself(out->view))
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: its elements overlap each other", out->name);
  for (const struct sumac_operand *other = operands; other < operands + count; other++) {
    if (other == out || !other->port->data || other->use & SUMAC_ADDRESS ||
        other->port->device != out->port->device)
      continue;
    const bool may_coincide =
        (other->view == operands->view && out->use & SUMAC_IN_PLACE) ||
        (out->use & other->use & SUMAC_UPDATED && !(other->use & SUMAC_WRITTEN));
    if (may_coincide && is_in_place(out, other))
      continue;
    int64_t distance = (int64_t)((uintptr_t)other->port->data - (uintptr_t)out->port->data);
    if (sumac_views_overlap(out->view, other->view, distance))
      return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: it overlaps %s", out->name, other->name);
  }
  return SUMAC_OK;
}

sumac_status sumac_choose_executor(const sumac_queue_options *queue, struct sumac_site *site) {
  const int executor = queue->executor ? queue->executor : (int)sumac_settings.executor;
  site->reason = site->executor == SUMAC_HOST ? "the data is in host memory" : "the data is there";
  if (executor == SUMAC_EXECUTOR_AUTO)
    return SUMAC_OK;
  site->reason = queue->executor ? "the queue says so" : "SUMAC_EXECUTOR says so";
  if (executor == SUMAC_EXECUTOR_CPU) {
    site->executor = SUMAC_HOST;
    return SUMAC_OK;
  }
  if (site->device == SUMAC_HOST)
    site->device = sumac_devices->default_device();
  site->executor = site->device;
  return prefixed(sumac_devices->check(site->device, NULL),
                  queue->executor ? "q" : "SUMAC_EXECUTOR");
}

sumac_status sumac_place(const sumac_queue *q, const struct sumac_operand *operands, int count,
                         struct sumac_site *site) {
  sumac_status status = sumac_read_settings();
  if (status)
    return status;
  const sumac_queue_options *queue = sumac_options_of(q);
  const char *first_on_device = "the queue";
  bool decided = false;
  *site = (struct sumac_site){
      SUMAC_HOST, queue->executor == SUMAC_EXECUTOR_DEVICE ? queue->device : SUMAC_HOST, 0, NULL};
  for (const struct sumac_operand *operand = operands; operand < operands + count; operand++) {
    *operand->port =
        sumac_make_port(NULL, SUMAC_HOST, operand->view->type, operand->use & SUMAC_WRITTEN);
    if (!has_elements(operand->view))
      continue;
    struct sumac_address at;
    status = sumac_locate_view(queue, operand->name, operand->view, site->device, &at);
    if (status)
      return status;
    const int home = operand->port->device = at.device;
    operand->port->data = at.data;
    site->owner = site->owner ? site->owner : at.owner;
    if (!decided)
      site->executor = home;
    decided = true;
    if (home == SUMAC_HOST || home == site->device)
      continue;
    if (site->device != SUMAC_HOST)
      return sumac_fail(SUMAC_ERROR_PLACEMENT, "%s: it is on device %d, but %s is on device %d",
                        operand->name, home, first_on_device, site->device);
    site->device = home;
    first_on_device = operand->name;
  }
  status = sumac_choose_executor(queue, site);
  for (const struct sumac_operand *operand = operands; !status && operand < operands + count;
       operand++) {
    if (!operand->port->data)
      operand->port->device = site->executor;
    else if (operand->use & (SUMAC_WRITTEN | SUMAC_IN_PLACE))
      status = check_overlaps(operands, count, operand);
  }
  return status;
}

void sumac_log_call(const char *call, const char *op, const sumac_view *x,
                    const struct sumac_site *site) {
  if (sumac_settings.verbose)
    sumac_log((struct sumac_log_line){call, op, sumac_count_elements(x), x->type, false}, site);
}

sumac_status sumac_choose_home(const sumac_queue *q, int *home) {
  sumac_status status = sumac_read_settings();
  if (status)
    return status;
  const sumac_queue_options *queue = sumac_options_of(q);
  int executor = queue->executor ? queue->executor : (int)sumac_settings.executor;
  *home = SUMAC_HOST;
  /* Calls on a queue that states host memory take every pointer for that. */
  if (executor == SUMAC_EXECUTOR_CPU || queue->memory == SUMAC_MEMORY_HOST ||
      (executor == SUMAC_EXECUTOR_AUTO &&
       !sumac_devices->is_usable(sumac_devices->default_device())))
    return SUMAC_OK;
  *home = queue->executor ? queue->device : sumac_devices->default_device();
  return sumac_devices->check(*home, NULL);
}
