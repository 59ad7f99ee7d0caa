#define _GNU_SOURCE
#include "device.h"

#include "cuda.h"
#include <dlfcn.h>
#include <string.h>

/* The program or the library loads libomptarget only where OpenMP has devices. */
static void *routine(const char *name) {
  void *function = sumac_device_count() > 0 ? dlsym(RTLD_DEFAULT, name) : NULL;
  assert_non_null(function);
  return function;
}
#define OPENMP(name) ((__typeof__(name) *)routine(#name))

void *omp_target_alloc(size_t size, int device);
void omp_target_free(void *pointer, int device);
int omp_target_memcpy(void *destination, const void *source, size_t length,
                      size_t destination_offset, size_t source_offset, int destination_device,
                      int source_device);
int omp_target_associate_ptr(const void *host, const void *copy, size_t size, size_t offset,
                             int device);
int omp_target_disassociate_ptr(const void *host, int device);

/* Weak, so that they resolve to the runtime that libsumac brings with it. */
#define WEAK __attribute__((weak))
WEAK void omp_set_default_device(int device);
WEAK int omp_get_default_device(void);
WEAK void omp_set_num_threads(int threads);
WEAK int omp_get_max_threads(void);

int usable_devices(void) {
  int count = 0;
  while (count < sumac_device_count() && sumac_device_check(count) == SUMAC_OK)
    count++;
  return count;
}

void require_devices(int count) {
  if (usable_devices() < count)
    skip_because(count == 1 ? "there is no device" : "there are too few devices");
}

bool devices_can_map(void) { return !stand_in(); }

void *device_alloc(size_t bytes, int device) {
  if (!stand_in())
    return OPENMP(omp_target_alloc)(bytes, device);
  void *data = NULL;
  use_gpu(device);
  return cuda.allocate(&data, bytes) ? NULL : data;
}

void device_free(void *pointer, int device) {
  if (stand_in())
    assert_false(cuda.free(pointer));
  else
    OPENMP(omp_target_free)(pointer, device);
}

/* OpenMP numbers the host after the last device. */
static void copy(void *destination, const void *source, size_t bytes, int device, bool uploads) {
  const int host = sumac_device_count();
  if (!stand_in()) {
    assert_false(OPENMP(omp_target_memcpy)(destination, source, bytes, 0, 0,
                                           uploads ? device : host, uploads ? host : device));
    return;
  }
  /* As OpenMP's does, it waits for no work of the library's. */
  memcpy(destination, source, bytes);
}

void device_upload(void *destination, const void *source, size_t bytes, int device) {
  copy(destination, source, bytes, device, true);
}

void device_download(void *destination, const void *source, size_t bytes, int device) {
  copy(destination, source, bytes, device, false);
}

/* The copy keeps the host address's offset in a cache line, as it does in a larger mapping. */
enum { LINE = 64 };

void *device_map(const void *host, size_t bytes, int device) {
  const size_t offset = (uintptr_t)host % LINE;
  char *allocation = device_alloc(offset + bytes, device);
  assert_non_null(allocation);
  assert_false(OPENMP(omp_target_associate_ptr)(host, allocation, bytes, offset, device));
  return allocation + offset;
}

void device_unmap(const void *host, void *copy, int device) {
  assert_false(OPENMP(omp_target_disassociate_ptr)(host, device));
  device_free((char *)copy - (uintptr_t)host % LINE, device);
}

mirror mirror_begin(void *host, size_t bytes) {
  mirror m = {.host = host, .bytes = bytes};
  if (backend_is_device() && bytes > 0)
    m.copy = device_map(host, bytes, 0);
  mirror_send(&m);
  return m;
}

void mirror_send(const mirror *m) {
  if (m->copy)
    device_upload(m->copy, m->host, m->bytes, 0);
}

void mirror_fetch(const mirror *m) {
  if (m->copy)
    device_download(m->host, m->copy, m->bytes, 0);
}

void mirror_end(const mirror *m) {
  if (m->copy)
    device_unmap(m->host, m->copy, 0);
}

void set_default_device(int device) { omp_set_default_device(device); }

int default_device(void) { return omp_get_default_device(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

int thread_count(void) { return omp_get_max_threads(); }

sumac_queue *make_queue(sumac_executor executor, int device, bool non_blocking) {
  const sumac_queue_options options = {.size = sizeof options,
                                       .executor = executor,
                                       .device = executor == SUMAC_EXECUTOR_DEVICE ? device : 0,
                                       .non_blocking = non_blocking};
  sumac_queue *q = NULL;
  assert_ok(sumac_queue_create(&options, &q));
  return q;
}
