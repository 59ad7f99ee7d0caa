#include "offload/runtime/memory.h"

#include "offload/runtime/devices.h"
#include "src/core/error.h"
#include <omp.h>

/* LLVM's calls for pinned host memory, which omp.h leaves out. */
void *llvm_omp_target_alloc_host(size_t bytes, int device);
void llvm_omp_target_free_host(void *pointer, int device);

void *sumac_device_allocate(int device, bool pinned, size_t bytes) {
  return (pinned ? llvm_omp_target_alloc_host : omp_target_alloc)(bytes, device);
}

void sumac_device_free(int device, bool pinned, void *data) {
  /* A forked child has no devices, and must leave its parent's alone. */
  if (data && sumac_count_devices() > 0)
    (pinned ? llvm_omp_target_free_host : omp_target_free)(data, device);
}

static int openmp_number(int device) {
  return device == SUMAC_HOST ? omp_get_initial_device() : device;
}

sumac_status sumac_device_memcpy(struct sumac_address to, struct sumac_address from, size_t bytes) {
  if (omp_target_memcpy(to.data, from.data, bytes, 0, 0, openmp_number(to.device),
                        openmp_number(from.device)) != 0)
    return sumac_fail(SUMAC_ERROR_FAULT, "device: a copy of %zu bytes failed", bytes);
  return SUMAC_OK;
}
