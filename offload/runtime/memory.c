#include "offload/runtime/memory.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/openmp.h"
#include "offload/runtime/order.h"
#include "offload/runtime/owners.h"
#include "src/core/error.h"

void *sumac_device_allocate(int owner, bool pinned, size_t bytes) {
  const int device = sumac_device_of_owner(owner);
  struct sumac_visit visit;
  if (sumac_enter(owner, &visit))
    return NULL;
  void *data = NULL;
  if (!sumac_is_direct(device))
    data = (pinned ? sumac_openmp.allocate_pinned : sumac_openmp.allocate)(bytes, device);
  else if (pinned ? sumac_cuda.allocate_pinned(&data, bytes, SUMAC_CUDA_HOST_PORTABLE)
                  : sumac_cuda.allocate(&data, bytes))
    data = NULL;
  sumac_leave(&visit);
  return data;
}

void sumac_device_free(int owner, bool pinned, void *data) {
  const int device = sumac_device_of_owner(owner);
  struct sumac_visit visit;
  if (!data || sumac_enter(owner, &visit))
    return;
  if (sumac_is_direct(device))
    (pinned ? sumac_cuda.free_pinned : sumac_cuda.free)(data);
  else
    (pinned ? sumac_openmp.free_pinned : sumac_openmp.free)(data, device);
  sumac_leave(&visit);
}

static int openmp_number(int device) {
  return device == SUMAC_HOST ? sumac_openmp.count() : device;
}

static sumac_status copy_by_openmp(struct sumac_address to, struct sumac_address from,
                                   size_t bytes) {
  if (sumac_openmp.copy(to.data, from.data, bytes, 0, 0, openmp_number(to.device),
                        openmp_number(from.device)) != 0)
    return sumac_fail(SUMAC_ERROR_FAULT, "device: a copy of %zu bytes failed", bytes);
  return SUMAC_OK;
}

sumac_status sumac_device_copy(struct sumac_context *context, struct sumac_address to,
                               struct sumac_address from, size_t bytes) {
  struct sumac_device *device = sumac_device_of(context);
  void *previous = sumac_turn_to(device);
  sumac_status status =
      device->is_direct
          ? sumac_cuda_status(sumac_cuda.copy(to.data, from.data, bytes, device->stream), "a copy")
          : sumac_drain_stream(device);
  if (!status && !device->is_direct)
    status = copy_by_openmp(to, from, bytes);
  sumac_turn_back(device, previous);
  return status;
}

/* The driver puts up to 64 KiB of pageable memory into the stream itself, and does not wait. */
sumac_status sumac_upload(struct sumac_device *device, void *to, const void *from, size_t bytes) {
  return sumac_device_copy(&device->context, sumac_address_on(device->number, to),
                           sumac_host_address((void *)from), bytes);
}

/* Not const, so that it takes no room in the library's file. */
static char zeros[SUMAC_ZEROED_BYTES];

sumac_status sumac_clear(struct sumac_device *device, void *to, size_t bytes) {
  if (!device->is_direct)
    return sumac_upload(device, to, zeros, bytes);
  void *previous = sumac_turn_to(device);
  const int error = sumac_cuda.fill_words(to, 0, bytes / sizeof(uint32_t), device->stream);
  sumac_turn_back(device, previous);
  return sumac_cuda_status(error, "clearing scratch");
}

/* Without `from`, it clears. */
static sumac_status write_aside(struct sumac_device *device, void *to, const void *from,
                                size_t bytes) {
  if (!device->is_direct)
    return sumac_upload(device, to, from ? from : zeros, bytes);
  struct sumac_visit visit;
  const sumac_status status = sumac_enter(device->context.owner, &visit);
  if (status)
    return status;
  void *stream = sumac_side_stream(device->context.owner);
  int error = from ? sumac_cuda.copy(to, from, bytes, stream)
                   : sumac_cuda.fill_words(to, 0, bytes / sizeof(uint32_t), stream);
  if (!error)
    error = sumac_cuda.wait_for_stream(stream);
  sumac_leave(&visit);
  return sumac_cuda_status(error, "preparing scratch");
}

sumac_status sumac_upload_aside(struct sumac_device *device, void *to, const void *from,
                                size_t bytes) {
  return write_aside(device, to, from, bytes);
}

sumac_status sumac_clear_aside(struct sumac_device *device, void *to, size_t bytes) {
  return write_aside(device, to, NULL, bytes);
}
