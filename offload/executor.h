/* The device executor, as the rest of the library sees it. absent.c stands in for it in a CPU-only
 * build. Every call returns when the device has finished. */
#ifndef SUMAC_OFFLOAD_EXECUTOR_H
#define SUMAC_OFFLOAD_EXECUTOR_H

#include "src/core/task.h"
#include <stdio.h>

int sumac_offload_device_count(void);
int sumac_offload_default_device(void);

/* Whether kernels built for `architectures` (NULL: the library's own) can run on the device. If
 * not, the message says why and what to do. Nothing else here may be given an unchecked device. */
sumac_status sumac_offload_check(int device, const char *architectures);

/* The same for the library's own kernels, with no message. */
bool sumac_offload_is_usable(int device);

/* Lines for sumac-info. */
void sumac_offload_describe(FILE *text);

/* Finds the home of the bytes array->data + low .. high - 1: the device that they are mapped to (if
 * there is a `view` of them), whose address then replaces array->data, or allocated on, or else the
 * host. Of several mappings it takes the one on array->device. */
sumac_status sumac_offload_locate(const char *name, struct sumac_array *array, int64_t low,
                                  int64_t high, const sumac_view *view);

sumac_status sumac_offload_alloc(int device, size_t bytes, void **pointer);
void sumac_offload_free(int device, void *pointer);
sumac_status sumac_offload_memcpy(struct sumac_array to, struct sumac_array from, size_t bytes);

/* Fetches one of an array of offsets, wherever it lives. */
static inline sumac_status sumac_fetch_offset(struct sumac_array offsets, int64_t i,
                                              int64_t *offset) {
  const int size = sumac_integer_bytes(offsets.type);
  union {
    int32_t narrow;
    int64_t wide;
  } copy = {.wide = 0};
  sumac_status status = SUMAC_OK;
  offsets.data = (char *)offsets.data + i * size;
  if (offsets.device != SUMAC_HOST) {
    const struct sumac_array here = {&copy, offsets.type, SUMAC_HOST};
    status = sumac_offload_memcpy(here, offsets, (size_t)size);
    offsets = here;
  }
  *offset = (int64_t)sumac_read_integer(offsets.data, offsets.type);
  return status;
}

/* One workspace's scratch on one device. */
struct sumac_device;
sumac_status sumac_offload_open(int number, struct sumac_device **device);
void sumac_offload_close(struct sumac_device *device);

enum sumac_device_buffer {
  SUMAC_DEVICE_STAGING,
  SUMAC_DEVICE_PINNED, /* host memory that kernels can reach */
  SUMAC_DEVICE_PINNED_SMALL,
  SUMAC_DEVICE_SPARE, /* for a call that is made of several tasks */
  SUMAC_DEVICE_BUFFERS
};

/* Makes a buffer hold `bytes`. Its contents do not survive growing. */
sumac_status sumac_offload_reserve(struct sumac_device *device, enum sumac_device_buffer buffer,
                                   size_t bytes, void **data);

/* These need every array of the task within the device's reach, and in the kernel's own types. */
sumac_status sumac_offload_reduce(struct sumac_device *device, const struct sumac_task *task,
                                  bool directive);
sumac_status sumac_offload_scan(struct sumac_device *device, const struct sumac_task *task);

/* The tuned engine on one aligned array, for an operator with no arguments. The result is in host
 * memory until the device's next use. */
sumac_status sumac_offload_flat(struct sumac_device *device, const struct sumac_op *op,
                                const void *x, int64_t count, const void **result);

/* Checks the offsets first. If one is bad it sets *bad_offset as sumac_cpu_find_bad_offset() would,
 * and writes nothing. With no outputs in the task it only checks. */
sumac_status sumac_offload_segments(struct sumac_device *device, const struct sumac_task *task,
                                    int64_t *bad_offset);

sumac_status sumac_offload_copy(struct sumac_device *device, const struct sumac_copy *copy);

/* Whether the kernel for one contiguous array can read these inputs of `size` bytes an element. */
static inline bool sumac_suits_vectors(const void *const *inputs, int count, size_t size) {
  for (int i = 1; i < count; i++)
    if (((uintptr_t)inputs[i] - (uintptr_t)inputs[0]) % SUMAC_VECTOR_BYTES != 0)
      return false;
  return (uintptr_t)inputs[0] % size == 0;
}

#endif
