#include "offload/runtime/scratch.h"

#include "offload/executor.h"
#include "offload/runtime/cuda.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/memory.h"
#include "offload/runtime/owners.h"
#include "src/core/buffer.h"
#include <stdlib.h>
#include <string.h>

enum {
  TICKET_BYTES = SUMAC_TICKETS * sizeof(uint32_t),
  EXACT_BYTES = SUMAC_SHARED_EXACT_SUMS * sizeof(sumac_exact),
  SLOT_BYTES = SUMAC_CONSTANTS * SUMAC_CONSTANT_BYTES,
  SCRATCH_BYTES =
      SUMAC_ZEROED_BYTES + SUMAC_PARTIAL_BYTES + SLOT_BYTES + sizeof(struct sumac_handover)
};

void sumac_close_device(struct sumac_context *context) {
  struct sumac_device *device = sumac_device_of(context);
  const bool is_alive = sumac_life_of(context->owner) == device->life;
  sumac_release_constants(device, is_alive);
  if (is_alive) {
    sumac_device_free(context->owner, false, device->tickets);
    sumac_device_free(context->owner, true, device->mailbox);
    if (device->ordering.kind == SUMAC_OWN_STREAM && device->stream)
      sumac_cuda.destroy_stream(device->stream);
  }
  free(device);
}

static sumac_status allocate_scratch(struct sumac_device *device) {
  const int owner = device->context.owner;
  device->mailbox = sumac_device_allocate(owner, true, sizeof *device->mailbox);
  if (!device->mailbox)
    return sumac_lack_of_scratch(owner, true, sizeof *device->mailbox);
  memset(device->mailbox, 0, sizeof *device->mailbox);
  device->context.refusal = &device->mailbox->refusal;
  char *bytes = sumac_device_allocate(owner, false, SCRATCH_BYTES);
  if (!bytes)
    return sumac_lack_of_scratch(owner, false, SCRATCH_BYTES);
  device->tickets = (uint32_t *)bytes;
  device->exact_sums = (sumac_exact *)(bytes + TICKET_BYTES);
  device->nodes = (uint64_t *)(bytes + TICKET_BYTES + EXACT_BYTES);
  device->partials = bytes + SUMAC_ZEROED_BYTES;
  device->constants.slots_on_device = bytes + SUMAC_ZEROED_BYTES + SUMAC_PARTIAL_BYTES;
  device->handover = (void *)(device->constants.slots_on_device + SLOT_BYTES);
  const struct sumac_halt halt = {0, device->context.refusal};
  const sumac_status status = sumac_clear_aside(device, bytes, SUMAC_ZEROED_BYTES);
  return status ? status : sumac_upload_aside(device, &device->handover->halt, &halt, sizeof halt);
}

/* A stream that is made without flags comes after the default stream. */
static sumac_status join_owner(struct sumac_device *device) {
  struct sumac_visit visit;
  const sumac_status status = sumac_enter(device->context.owner, &visit);
  if (status)
    return status;
  device->life = sumac_life_of(device->context.owner);
  device->cuda_context = sumac_context_of(device->context.owner);
  const int error =
      device->ordering.kind == SUMAC_OWN_STREAM ? sumac_cuda.create_stream(&device->stream, 0) : 0;
  sumac_leave(&visit);
  return sumac_cuda_status(error, "making a stream");
}

sumac_status sumac_open_device(int owner, struct sumac_ordering ordering,
                               struct sumac_context **context) {
  struct sumac_device *device = calloc(1, sizeof *device);
  if (!device)
    return sumac_lack_of_scratch(0, false, sizeof *device);
  device->context = (struct sumac_context){.executor = &sumac_offload_executor, .owner = owner};
  device->number = sumac_device_of_owner(owner);
  const struct sumac_gpu *gpu = &sumac_known_device(device->number)->gpu;
  device->multiprocessors = gpu->multiprocessors;
  device->tuning = sumac_tuning_of(gpu->architecture);
  device->is_direct = sumac_is_direct(device->number);
  if (device->is_direct) {
    device->ordering = ordering;
    device->stream = ordering.stream;
  }
  sumac_status status = join_owner(device);
  if (!status)
    status = allocate_scratch(device);
  if (status)
    sumac_close_device(&device->context);
  else
    *context = &device->context;
  return status;
}

sumac_status sumac_device_next_epoch(struct sumac_device *device, int64_t *flags) {
  /* A node's tag has 31 bits for it. A graph's launches have the same epochs on every replay, and
   * would take the nodes of the last one for their own. */
  if (device->epoch == INT32_MAX || (device->epoch == 0 && sumac_is_recording(device))) {
    const sumac_status status = sumac_clear(device, device->nodes, SUMAC_NODE_BYTES);
    if (status)
      return status;
    memset((void *)device->mailbox->tagged, 0, sizeof device->mailbox->tagged);
    device->epoch = 0;
  }
  *flags &= ((int64_t)1 << SUMAC_LAUNCH_EPOCH_SHIFT) - 1;
  *flags |= (int64_t)++device->epoch << SUMAC_LAUNCH_EPOCH_SHIFT;
  return SUMAC_OK;
}

sumac_status sumac_begin_check(struct sumac_device *device, uint32_t *check) {
  sumac_status status = SUMAC_OK;
  /* Each replay starts afresh. The refusal keeps its reason, for the queue's wait to report. */
  if (device->context.checks == 0 && sumac_is_recording(device)) {
    status = sumac_clear(device, &device->handover->halt.is_set, sizeof(uint32_t));
    if (!status)
      status = sumac_clear(device, &device->mailbox->refusal.check, sizeof(uint32_t));
  }
  if (!status)
    *check = ++device->context.checks;
  return status;
}

sumac_status sumac_resume_device(struct sumac_context *context) {
  struct sumac_device *device = sumac_device_of(context);
  const bool is_halted = context->refusal->check;
  *context->refusal = (struct sumac_refusal){0};
  context->checks = 0;
  return is_halted ? sumac_clear_aside(device, &device->handover->halt.is_set, sizeof(uint32_t))
                   : SUMAC_OK;
}
