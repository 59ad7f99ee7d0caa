/* OpenMP's routines for device memory, on the CUDA driver. libomptarget offers no GPU that has only
 * PTX, so there the suites preload this to place and map their data. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CUDA(name, ...) ((int (*)(__VA_ARGS__))dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))

enum { MOST_MAPPINGS = 1024 };

static struct mapping {
  const char *host;
  char *copy;
  size_t bytes;
} mappings[MOST_MAPPINGS];
static int mapping_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool use_gpu(int device) {
  void *context;
  return !CUDA("cuInit", unsigned)(0) &&
         !CUDA("cuDevicePrimaryCtxRetain", void **, int)(&context, device) &&
         !CUDA("cuCtxSetCurrent", void *)(context);
}

int omp_get_num_devices(void) { return 1; }

void *omp_target_alloc(size_t bytes, int device) {
  void *data = NULL;
  return use_gpu(device) && !CUDA("cuMemAlloc_v2", void **, size_t)(&data, bytes) ? data : NULL;
}

void omp_target_free(void *data, int device) {
  if (use_gpu(device))
    CUDA("cuMemFree_v2", void *)(data);
}

int omp_target_memcpy(char *to, const char *from, size_t bytes, size_t to_offset,
                      size_t from_offset, int to_device, int from_device) {
  return !use_gpu(to_device < from_device ? to_device : from_device) ||
         CUDA("cuMemcpy", void *, const void *, size_t)(to + to_offset, from + from_offset,
                                                        bytes) ||
         CUDA("cuStreamSynchronize", void *)(NULL);
}

int omp_target_associate_ptr(const char *host, char *copy, size_t bytes, size_t offset,
                             int device) {
  pthread_mutex_lock(&lock);
  const bool has_room = device == 0 && mapping_count < MOST_MAPPINGS;
  if (has_room)
    mappings[mapping_count++] = (struct mapping){host, copy + offset, bytes};
  pthread_mutex_unlock(&lock);
  return !has_room;
}

int omp_target_disassociate_ptr(const char *host, int device) {
  pthread_mutex_lock(&lock);
  const int before = mapping_count;
  for (int i = 0; device == 0 && i < mapping_count; i++)
    if (mappings[i].host == host)
      mappings[i] = mappings[--mapping_count];
  const bool is_unknown = mapping_count == before;
  pthread_mutex_unlock(&lock);
  return is_unknown;
}

void *omp_get_mapped_ptr(const char *host, int device) {
  char *copy = NULL;
  pthread_mutex_lock(&lock);
  for (const struct mapping *m = mappings; device == 0 && m < mappings + mapping_count; m++)
    if ((uintptr_t)host - (uintptr_t)m->host < m->bytes)
      copy = m->copy + (host - m->host);
  pthread_mutex_unlock(&lock);
  return copy;
}

int omp_target_is_present(const char *host, int device) {
  return omp_get_mapped_ptr(host, device) != NULL;
}
