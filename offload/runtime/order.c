#include "offload/runtime/order.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/memory.h"
#include "src/core/error.h"
#include <stdatomic.h>
#include <string.h>
#include <time.h>

/* Watching a result ends a call 2 microseconds sooner than the driver's wait does. After this long
 * that hardly counts, and the driver takes over, since only it can tell of a fault. */
enum { WATCH_NANOSECONDS = 100000, LOOKS_PER_CLOCK = 256 };

void *sumac_turn_to(struct sumac_device *device) {
  void *previous = NULL;
  device->debt.is_last = false;
  if (device->cuda_context && sumac_cuda.get_current(&previous) == 0 &&
      previous != device->cuda_context)
    sumac_cuda.set_current(device->cuda_context);
  return previous;
}

void sumac_turn_back(const struct sumac_device *device, void *previous) {
  if (device->cuda_context && (previous != device->cuda_context || !device->is_direct))
    sumac_cuda.set_current(previous);
}

sumac_status sumac_drain_stream(const struct sumac_device *device) {
  return device->cuda_context
             ? sumac_cuda_status(sumac_cuda.wait_for_stream(device->stream), "work on its stream")
             : SUMAC_OK;
}

void sumac_ask_for_result(struct sumac_device *device, const sumac_op *op,
                          struct sumac_launch *launch) {
  const bool is_small = op->exact ? !(launch->flags & SUMAC_LAUNCH_RAW)
                                  : op->accumulator_size <= SUMAC_MOST_TAGGED_BYTES &&
                                        op->result_size <= SUMAC_MOST_TAGGED_BYTES;
  launch->flags |= is_small ? SUMAC_LAUNCH_TAGGED : 0;
  launch->out = is_small ? (void *)device->mailbox->tagged : &device->mailbox->untagged;
}

void sumac_owe_result(struct sumac_device *device, const struct sumac_launch *launch, size_t size,
                      struct sumac_delivery first, struct sumac_delivery second) {
  const bool is_tagged = launch->flags & SUMAC_LAUNCH_TAGGED;
  device->debt = (struct sumac_debt){{first, second}, size, is_tagged ? device->epoch : 0, true};
}

static bool read_tagged(const struct sumac_device *device, uint32_t *payloads) {
  for (size_t i = 0; i * sizeof *payloads < device->debt.size; i++) {
    const uint64_t word = atomic_load_explicit(&device->mailbox->tagged[i], memory_order_acquire);
    if (word >> 32 != device->debt.epoch)
      return false;
    payloads[i] = (uint32_t)word;
  }
  return true;
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool watch(const struct sumac_device *device, uint32_t *payloads) {
  if (!device->debt.epoch || !device->debt.is_last || sumac_device_settings.keep_wait_mode)
    return false;
  for (const int64_t end = nanoseconds() + WATCH_NANOSECONDS; nanoseconds() < end;)
    for (int look = 0; look < LOOKS_PER_CLOCK; look++)
      if (read_tagged(device, payloads))
        return true;
  return false;
}

sumac_status sumac_wait_for_device(struct sumac_context *context) {
  struct sumac_device *device = sumac_device_of(context);
  uint32_t payloads[SUMAC_MOST_TAGGED_BYTES / 4];
  sumac_status status = SUMAC_OK;
  bool has_result = watch(device, payloads);
  /* libomptarget has waited for each kernel as it launched it. */
  if (!has_result && device->is_direct) {
    void *previous = sumac_turn_to(device);
    status = sumac_drain_stream(device);
    sumac_turn_back(device, previous);
  }
  const struct sumac_debt *debt = &device->debt;
  /* A kernel that was halted gives none. */
  if (!has_result && !status && debt->size && !context->refusal->check) {
    has_result = !debt->epoch || read_tagged(device, payloads);
    if (!has_result)
      status = sumac_fail(SUMAC_ERROR_FAULT, "device: a kernel ended without its result");
  }
  const char *result = debt->epoch ? (const char *)payloads : device->mailbox->untagged.bytes;
  for (int i = 0; has_result && i < 2; i++)
    if (debt->parts[i].to)
      memcpy(debt->parts[i].to, result + debt->parts[i].offset, debt->parts[i].size);
  device->debt.size = device->debt.epoch = 0;
  device->constants.pinned = 0;
  return status;
}

sumac_status sumac_device_then(struct sumac_context *context, void (*function)(void *data),
                               void *data, bool checks) {
  struct sumac_device *device = sumac_device_of(context);
  uint32_t check;
  const sumac_status status = checks ? sumac_begin_check(device, &check) : SUMAC_OK;
  if (status)
    return status;
  void *previous = sumac_turn_to(device);
  int error = sumac_cuda.launch_on_host(device->stream, function, data);
  /* The function can write host memory alone, so the stream tells the kernels behind it. */
  if (!error && checks)
    error = sumac_cuda.copy(&device->handover->halt.is_set, &context->refusal->check, sizeof check,
                            device->stream);
  sumac_turn_back(device, previous);
  return sumac_cuda_status(error, "queueing a step on the host");
}

bool sumac_device_is_idle(struct sumac_context *context) {
  struct sumac_device *device = sumac_device_of(context);
  void *previous = sumac_turn_to(device);
  const bool is_idle =
      !device->is_direct || sumac_cuda.query_stream(device->stream) != SUMAC_CUDA_NOT_READY;
  sumac_turn_back(device, previous);
  return is_idle;
}
