#define _GNU_SOURCE
#include "allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* glibc's own entry points, which need no dlsym() and so no allocation to find. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void real_free(void *pointer) __asm__("__libc_free");

static uintptr_t code_begin, code_end;

static int note_library_code(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size;
  (void)unused;
  for (int i = 0; i < object->dlpi_phnum && strstr(object->dlpi_name, "libsumac.so"); i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
      code_begin = object->dlpi_addr + segment->p_vaddr;
      code_end = code_begin + segment->p_memsz;
    }
  }
  return 0;
}

__attribute__((constructor)) static void find_library(void) {
  dl_iterate_phdr(note_library_code, NULL);
}

#define CALLER_IS_LIBRARY                                                                          \
  ((uintptr_t)__builtin_return_address(0) - code_begin < code_end - code_begin)

enum { MAX_BLOCKS = 4096 };
static struct block {
  void *pointer;
  size_t bytes;
} blocks[MAX_BLOCKS];
static usage now;
static int64_t failing_request = -1;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

usage library_usage(void) {
  pthread_mutex_lock(&lock);
  const usage result = now;
  pthread_mutex_unlock(&lock);
  return result;
}

void fail_request_after(int64_t successes) {
  pthread_mutex_lock(&lock);
  failing_request = now.requests + successes;
  pthread_mutex_unlock(&lock);
}

bool stop_failing(void) {
  pthread_mutex_lock(&lock);
  const bool has_failed = now.requests > failing_request;
  failing_request = -1;
  pthread_mutex_unlock(&lock);
  return has_failed;
}

static bool is_granted(void) {
  pthread_mutex_lock(&lock);
  const bool granted = now.requests++ != failing_request;
  pthread_mutex_unlock(&lock);
  return granted;
}

static void *remember(void *pointer, size_t bytes) {
  if (!pointer)
    return NULL;
  pthread_mutex_lock(&lock);
  if (now.blocks == MAX_BLOCKS)
    abort();
  blocks[now.blocks++] = (struct block){pointer, bytes};
  now.bytes += bytes;
  pthread_mutex_unlock(&lock);
  return pointer;
}

/* Whoever the caller seems to be: a tail call hides the library. */
static void forget(void *pointer) {
  pthread_mutex_lock(&lock);
  for (int64_t i = 0; i < now.blocks; i++) {
    if (blocks[i].pointer == pointer) {
      now.bytes -= blocks[i].bytes;
      blocks[i] = blocks[--now.blocks];
      break;
    }
  }
  pthread_mutex_unlock(&lock);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */
void *malloc(size_t size) {
  if (!CALLER_IS_LIBRARY)
    return real_malloc(size);
  return is_granted() ? remember(real_malloc(size), size) : NULL;
}

void *calloc(size_t count, size_t size) {
  if (!CALLER_IS_LIBRARY)
    return real_calloc(count, size);
  return is_granted() ? remember(real_calloc(count, size), count * size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size) {
  if (!CALLER_IS_LIBRARY)
    return real_memalign(alignment, size);
  return is_granted() ? remember(real_memalign(alignment, size), size) : NULL;
}

void free(void *pointer) {
  forget(pointer);
  real_free(pointer);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
  __typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
  return CALLER_IS_LIBRARY && !is_granted() ? EAGAIN : next(thread, attributes, start, argument);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void *allocate_for_device(const char *name, bool is_library, size_t size, int device) {
  void *(*next)(size_t, int) = dlsym(RTLD_NEXT, name);
  if (!is_library)
    return next(size, device);
  return is_granted() ? remember(next(size, device), size) : NULL;
}

static void free_for_device(const char *name, void *pointer, int device) {
  void (*next)(void *, int) = dlsym(RTLD_NEXT, name);
  forget(pointer);
  next(pointer, device);
}

/* NOLINTBEGIN(misc-use-internal-linkage): the dynamic linker uses these. */
void *omp_target_alloc(size_t size, int device) {
  return allocate_for_device(__func__, CALLER_IS_LIBRARY, size, device);
}

void *llvm_omp_target_alloc_host(size_t size, int device) {
  return allocate_for_device(__func__, CALLER_IS_LIBRARY, size, device);
}

void omp_target_free(void *pointer, int device) { free_for_device(__func__, pointer, device); }

void llvm_omp_target_free_host(void *pointer, int device) {
  free_for_device(__func__, pointer, device);
}
/* NOLINTEND(misc-use-internal-linkage) */
