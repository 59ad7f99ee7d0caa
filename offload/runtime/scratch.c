/* Device memory, and a workspace's scratch in it. */
#include "offload/runtime/device.h"
#include "src/core/error.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* LLVM's calls for pinned host memory, which omp.h leaves out. */
void *llvm_omp_target_alloc_host(size_t bytes, int device);
void llvm_omp_target_free_host(void *pointer, int device);

enum {
  TICKET_BYTES = SUMAC_TICKETS * sizeof(uint32_t),
  EXACT_BYTES = SUMAC_SHARED_EXACT_SUMS * sizeof(sumac_exact),
  ZEROED_BYTES = TICKET_BYTES + EXACT_BYTES + SUMAC_NODE_BYTES,
  SCRATCH_BYTES = ZEROED_BYTES + SUMAC_PARTIAL_BYTES + SUMAC_CONSTANTS * SUMAC_CONSTANT_BYTES
};

static sumac_status out_of_memory(const char *kind, size_t bytes) {
  return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of %s memory for %zu bytes", kind, bytes);
}

sumac_status sumac_offload_alloc(int device, size_t bytes, void **pointer) {
  *pointer = omp_target_alloc(bytes, device);
  return *pointer ? SUMAC_OK : out_of_memory("device", bytes);
}

void sumac_offload_free(int device, void *pointer) { omp_target_free(pointer, device); }

static int openmp_number(int device) {
  return device == SUMAC_HOST ? omp_get_initial_device() : device;
}

sumac_status sumac_offload_memcpy(struct sumac_array to, struct sumac_array from, size_t bytes) {
  if (omp_target_memcpy(to.data, from.data, bytes, 0, 0, openmp_number(to.device),
                        openmp_number(from.device)) != 0)
    return sumac_fail(SUMAC_ERROR_FAULT, "device: a copy of %zu bytes failed", bytes);
  return SUMAC_OK;
}

static bool is_pinned(enum sumac_device_buffer buffer) {
  return buffer == SUMAC_DEVICE_PINNED || buffer == SUMAC_DEVICE_PINNED_SMALL;
}

static void release(struct sumac_device *device, enum sumac_device_buffer buffer) {
  void *data = device->buffers[buffer].data;
  if (data)
    (is_pinned(buffer) ? llvm_omp_target_free_host : omp_target_free)(data, device->number);
  device->buffers[buffer] = (struct sumac_buffer){NULL, 0};
}

sumac_status sumac_offload_reserve(struct sumac_device *device, enum sumac_device_buffer buffer,
                                   size_t bytes, void **data) {
  struct sumac_buffer *own = &device->buffers[buffer];
  if (own->size < bytes) {
    release(device, buffer);
    own->data =
        (is_pinned(buffer) ? llvm_omp_target_alloc_host : omp_target_alloc)(bytes, device->number);
    if (!own->data)
      return out_of_memory(is_pinned(buffer) ? "pinned host" : "device", bytes);
    own->size = bytes;
  }
  *data = own->data;
  return SUMAC_OK;
}

void sumac_offload_close(struct sumac_device *device) {
  /* A forked child has no devices, and must leave its parent's alone. */
  if (sumac_offload_device_count() > 0) {
    for (int buffer = 0; buffer < SUMAC_DEVICE_BUFFERS; buffer++)
      release(device, buffer);
    if (device->tickets)
      omp_target_free(device->tickets, device->number);
    if (device->reply)
      llvm_omp_target_free_host(device->reply, device->number);
  }
  free(device);
}

static sumac_status clear(struct sumac_device *device, void *memory, size_t bytes) {
  /* Not const, so that it takes no room in the library's file. */
  static char zeros[ZEROED_BYTES];
  return sumac_offload_memcpy((struct sumac_array){memory, SUMAC_U8, device->number},
                              (struct sumac_array){zeros, SUMAC_U8, SUMAC_HOST}, bytes);
}

static sumac_status furnish(struct sumac_device *device) {
  device->reply = llvm_omp_target_alloc_host(SUMAC_REPLY_BYTES, device->number);
  if (!device->reply)
    return out_of_memory("pinned host", SUMAC_REPLY_BYTES);
  void *memory;
  sumac_status status = sumac_offload_alloc(device->number, SCRATCH_BYTES, &memory);
  if (status)
    return status;
  char *bytes = memory;
  device->tickets = memory;
  device->exact_sums = (sumac_exact *)(bytes + TICKET_BYTES);
  device->nodes = (uint64_t *)(bytes + TICKET_BYTES + EXACT_BYTES);
  device->partials = bytes + ZEROED_BYTES;
  device->constants_on_device = bytes + ZEROED_BYTES + SUMAC_PARTIAL_BYTES;
  return clear(device, memory, ZEROED_BYTES);
}

sumac_status sumac_offload_open(int number, struct sumac_device **device) {
  struct sumac_device *fresh = calloc(1, sizeof *fresh);
  if (!fresh)
    return out_of_memory("host", sizeof *fresh);
  fresh->number = number;
  sumac_device_facts(number, &fresh->multiprocessors, &fresh->tuning);
  sumac_status status = furnish(fresh);
  if (status)
    sumac_offload_close(fresh);
  else
    *device = fresh;
  return status;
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
  sumac_status status =
      sumac_offload_memcpy((struct sumac_array){address, SUMAC_U8, device->number},
                           (struct sumac_array){slot->bytes, SUMAC_U8, SUMAC_HOST}, size);
  slot->size = status ? 0 : size;
  return status;
}

sumac_status sumac_device_next_epoch(struct sumac_device *device, int64_t *flags) {
  /* A node's tag has 31 bits for it. */
  if (device->epoch == INT32_MAX) {
    sumac_status status = clear(device, device->nodes, SUMAC_NODE_BYTES);
    if (status)
      return status;
    device->epoch = 0;
  }
  *flags &= ((int64_t)1 << SUMAC_LAUNCH_EPOCH_SHIFT) - 1;
  *flags |= (int64_t)++device->epoch << SUMAC_LAUNCH_EPOCH_SHIFT;
  return SUMAC_OK;
}
