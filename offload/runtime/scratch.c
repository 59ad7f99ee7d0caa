#include "offload/runtime/scratch.h"

#include "offload/executor.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/memory.h"
#include "src/core/buffer.h"
#include <stdlib.h>
#include <string.h>

enum {
  TICKET_BYTES = SUMAC_TICKETS * sizeof(uint32_t),
  EXACT_BYTES = SUMAC_SHARED_EXACT_SUMS * sizeof(sumac_exact),
  ZEROED_BYTES = TICKET_BYTES + EXACT_BYTES + SUMAC_NODE_BYTES,
  SCRATCH_BYTES = ZEROED_BYTES + SUMAC_PARTIAL_BYTES + SUMAC_CONSTANTS * SUMAC_CONSTANT_BYTES
};

void sumac_close_device(struct sumac_context *context) {
  sumac_device_free(context->device, false, sumac_device_of(context)->tickets);
  sumac_device_free(context->device, true, sumac_device_of(context)->reply);
  free(context);
}

static sumac_status send(const struct sumac_device *device, void *to, void *from, size_t bytes) {
  return sumac_device_memcpy((struct sumac_address){to, device->context.device},
                             sumac_host_address(from), bytes);
}

/* Not const, so that it takes no room in the library's file. */
static char zeros[ZEROED_BYTES];

static sumac_status allocate_scratch(struct sumac_device *device) {
  const int number = device->context.device;
  device->reply = sumac_device_allocate(number, true, SUMAC_REPLY_BYTES);
  if (!device->reply)
    return sumac_lack_of_scratch(number, true, SUMAC_REPLY_BYTES);
  char *bytes = sumac_device_allocate(number, false, SCRATCH_BYTES);
  if (!bytes)
    return sumac_lack_of_scratch(number, false, SCRATCH_BYTES);
  device->tickets = (uint32_t *)bytes;
  device->exact_sums = (sumac_exact *)(bytes + TICKET_BYTES);
  device->nodes = (uint64_t *)(bytes + TICKET_BYTES + EXACT_BYTES);
  device->partials = bytes + ZEROED_BYTES;
  device->constants_on_device = bytes + ZEROED_BYTES + SUMAC_PARTIAL_BYTES;
  return send(device, bytes, zeros, ZEROED_BYTES);
}

sumac_status sumac_open_device(int number, struct sumac_context **context) {
  struct sumac_device *device = calloc(1, sizeof *device);
  if (!device)
    return sumac_lack_of_scratch(SUMAC_HOST, false, sizeof *device);
  device->context = (struct sumac_context){&sumac_offload_executor, number};
  device->multiprocessors = sumac_gpu_of(number)->multiprocessors;
  device->tuning = sumac_tuning_of(sumac_gpu_of(number)->architecture);
  const sumac_status status = allocate_scratch(device);
  if (status)
    sumac_close_device(&device->context);
  else
    *context = &device->context;
  return status;
}

sumac_status sumac_expect_reply(struct sumac_device *device, sumac_status launched, void *to,
                                size_t offset, size_t size) {
  if (!launched && to)
    device->deliveries[device->delivery_count++] = (struct sumac_delivery){to, offset, size};
  return launched;
}

/* libomptarget has waited for each kernel as it launched it. */
sumac_status sumac_wait_for_device(struct sumac_context *context) {
  struct sumac_device *device = sumac_device_of(context);
  for (int i = 0; i < device->delivery_count; i++) {
    const struct sumac_delivery delivery = device->deliveries[i];
    memcpy(delivery.to, (char *)device->reply + delivery.offset, delivery.size);
  }
  device->delivery_count = 0;
  return SUMAC_OK;
}

sumac_status sumac_device_constant(struct sumac_device *device, const void *bytes, size_t size,
                                   const void **copy) {
  *copy = NULL;
  if (!bytes || size == 0)
    return SUMAC_OK;
  struct sumac_constant *slot = device->constants;
  bool found = false;
  for (int i = 0; !found && i < SUMAC_CONSTANTS; i++) {
    struct sumac_constant *other = &device->constants[i];
    found = other->size == size && memcmp(other->bytes, bytes, size) == 0;
    if (found || other->last_used < slot->last_used)
      slot = other;
  }
  char *address = device->constants_on_device + (slot - device->constants) * SUMAC_CONSTANT_BYTES;
  slot->last_used = ++device->clock;
  *copy = address;
  if (found)
    return SUMAC_OK;
  memcpy(slot->bytes, bytes, size);
  const sumac_status status = send(device, address, slot->bytes, size);
  slot->size = status ? 0 : size;
  return status;
}

sumac_status sumac_device_next_epoch(struct sumac_device *device, int64_t *flags) {
  /* A node's tag has 31 bits for it. */
  if (device->epoch == INT32_MAX) {
    sumac_status status = send(device, device->nodes, zeros, SUMAC_NODE_BYTES);
    if (status)
      return status;
    device->epoch = 0;
  }
  *flags &= ((int64_t)1 << SUMAC_LAUNCH_EPOCH_SHIFT) - 1;
  *flags |= (int64_t)++device->epoch << SUMAC_LAUNCH_EPOCH_SHIFT;
  return SUMAC_OK;
}
