#include "device.h"

/* Weak, because a CPU-only build has no libomptarget. They resolve to the runtime that libsumac
 * brings with it, so one test program serves any build of the library. */
#define WEAK __attribute__((weak))
WEAK void *omp_target_alloc(size_t size, int device);
WEAK void omp_target_free(void *pointer, int device);
WEAK int omp_target_memcpy(void *destination, const void *source, size_t length,
                           size_t destination_offset, size_t source_offset, int destination_device,
                           int source_device);
WEAK int omp_target_associate_ptr(const void *host, const void *copy, size_t size, size_t offset,
                                  int device);
WEAK int omp_target_disassociate_ptr(const void *host, int device);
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

void *device_alloc(size_t bytes, int device) { return omp_target_alloc(bytes, device); }

void device_free(void *pointer, int device) { omp_target_free(pointer, device); }

/* OpenMP numbers the host after the last device. */
void device_upload(void *destination, const void *source, size_t bytes, int device) {
  assert_false(omp_target_memcpy(destination, source, bytes, 0, 0, device, sumac_device_count()));
}

void device_download(void *destination, const void *source, size_t bytes, int device) {
  assert_false(omp_target_memcpy(destination, source, bytes, 0, 0, sumac_device_count(), device));
}

/* The copy keeps the host address's offset in a cache line, as it does in a larger mapping. */
enum { LINE = 64 };

void *device_map(const void *host, size_t bytes, int device) {
  const size_t offset = (uintptr_t)host % LINE;
  char *allocation = device_alloc(offset + bytes, device);
  assert_non_null(allocation);
  assert_false(omp_target_associate_ptr(host, allocation, bytes, offset, device));
  return allocation + offset;
}

void device_unmap(const void *host, void *copy, int device) {
  assert_false(omp_target_disassociate_ptr(host, device));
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
