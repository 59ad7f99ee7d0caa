/* Allocating on a queue's executor, and copying. */
#include "src/run/allocations.h"

#include "offload/executor.h"
#include "src/core/error.h"
#include "src/run/queue.h"
#include "src/run/settings.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct allocation {
  uintptr_t start;
  size_t size;
  int device;
};

static void *allocations;
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

static void lock_for_fork(void) { pthread_rwlock_wrlock(&lock); }
static void unlock_in_parent(void) { pthread_rwlock_unlock(&lock); }
/* The lock knows its writer by a thread id, which the child does not share. */
static void unlock_in_child(void) { pthread_rwlock_init(&lock, NULL); }

__attribute__((constructor)) static void keep_allocations_across_forks(void) {
  pthread_atfork(lock_for_fork, unlock_in_parent, unlock_in_child);
}

/* Ranges that intersect are equal, so a search finds the allocation around any address. */
static int compare(const void *left, const void *right) {
  const struct allocation *a = left;
  const struct allocation *b = right;
  return a->start + a->size <= b->start ? -1 : b->start + b->size <= a->start;
}

static struct allocation *find(const void *address) {
  struct allocation **node = (struct allocation **)tfind(
      &(struct allocation){(uintptr_t)address, 1, 0}, &allocations, compare);
  return node ? *node : NULL;
}

sumac_status sumac_find_home(const char *name, struct sumac_array *array, int64_t low, int64_t high,
                             const sumac_view *view) {
  pthread_rwlock_rdlock(&lock);
  const struct allocation *found = find(array->data);
  struct allocation own = found ? *found : (struct allocation){.device = SUMAC_HOST};
  pthread_rwlock_unlock(&lock);
  if (own.device == SUMAC_HOST)
    return sumac_offload_locate(name, array, low, high, view);
  int64_t offset = (int64_t)((uintptr_t)array->data - own.start);
  if (offset + low < 0 || offset + high > (int64_t)own.size)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: it reaches outside its allocation of %zu bytes",
                      name, own.size);
  array->device = own.device;
  return SUMAC_OK;
}

static sumac_status choose_home(const sumac_queue *q, int *home) {
  sumac_status status = sumac_read_settings();
  if (status)
    return status;
  const sumac_queue_options *queue = sumac_options_of(q);
  int executor = queue->executor ? queue->executor : (int)sumac_settings.executor;
  *home = SUMAC_HOST;
  /* Calls on a queue that states host memory take every pointer for that. */
  if (executor == SUMAC_EXECUTOR_CPU || queue->memory == SUMAC_MEMORY_HOST ||
      (executor == SUMAC_EXECUTOR_AUTO && !sumac_offload_is_usable(sumac_offload_default_device())))
    return SUMAC_OK;
  *home = queue->executor ? queue->device : sumac_offload_default_device();
  return sumac_offload_check(*home, NULL);
}

static void release(int home, void *pointer) {
  if (home == SUMAC_HOST)
    free(pointer);
  else
    sumac_offload_free(home, pointer);
}

sumac_status sumac_alloc(sumac_queue *q, size_t bytes, void **pointer) {
  enum { ALIGNMENT = 64 };
  if (!pointer)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "pointer: null pointer");
  int home;
  sumac_status status = choose_home(q, &home);
  if (status)
    return status;
  size_t size = bytes ? bytes : 1;
  void *memory = NULL;
  if (size <= PTRDIFF_MAX - ALIGNMENT) {
    if (home == SUMAC_HOST)
      memory = aligned_alloc(ALIGNMENT, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    else
      (void)sumac_offload_alloc(home, size, &memory);
  }
  struct allocation *entry = memory ? malloc(sizeof *entry) : NULL;
  if (entry) {
    *entry = (struct allocation){(uintptr_t)memory, size, home};
    pthread_rwlock_wrlock(&lock);
    bool noted = tsearch(entry, &allocations, compare) != NULL;
    pthread_rwlock_unlock(&lock);
    if (noted) {
      *pointer = memory;
      return SUMAC_OK;
    }
  }
  free(entry);
  if (memory)
    release(home, memory);
  return sumac_fail(SUMAC_ERROR_MEMORY, "bytes: out of %s memory for %zu",
                    home == SUMAC_HOST ? "host" : "device", bytes);
}

sumac_status sumac_free(sumac_queue *q, void *pointer) {
  if (!pointer)
    return SUMAC_OK;
  sumac_drain(q);
  pthread_rwlock_wrlock(&lock);
  struct allocation *entry = find(pointer);
  bool ours = entry && entry->start == (uintptr_t)pointer;
  if (ours)
    (void)tdelete(entry, &allocations, compare);
  pthread_rwlock_unlock(&lock);
  if (!ours)
    return sumac_fail(SUMAC_ERROR_ARGUMENT,
                      "pointer: sumac_alloc() did not give it, or it is freed");
  release(entry->device, pointer);
  free(entry);
  return SUMAC_OK;
}

struct copy_job {
  struct sumac_array to, from;
  size_t bytes;
};

static sumac_status run_copy(void *job, struct sumac_workspace *workspace) {
  (void)workspace;
  const struct copy_job *copy = job;
  if (copy->to.device != SUMAC_HOST || copy->from.device != SUMAC_HOST)
    return sumac_offload_memcpy(copy->to, copy->from, copy->bytes);
  memcpy(copy->to.data, copy->from.data, copy->bytes);
  return SUMAC_OK;
}

static sumac_status locate_end(const char *name, const void *pointer, size_t bytes,
                               struct sumac_array *array) {
  if (!pointer)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", name);
  *array = (struct sumac_array){(void *)pointer, SUMAC_U8, SUMAC_HOST};
  if (sumac_offload_device_count() == 0)
    return SUMAC_OK;
  return sumac_find_home(name, array, 0, (int64_t)bytes, NULL);
}

sumac_status sumac_copy(sumac_queue *q, void *destination, const void *source, size_t bytes) {
  if (bytes == 0)
    return SUMAC_OK;
  if (bytes > PTRDIFF_MAX / 2)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "bytes: %zu overflows", bytes);
  struct copy_job job = {.bytes = bytes};
  sumac_status status = locate_end("destination", destination, bytes, &job.to);
  if (!status)
    status = locate_end("source", source, bytes, &job.from);
  if (status)
    return status;
  if (job.to.device == job.from.device &&
      compare(&(struct allocation){(uintptr_t)destination, bytes, 0},
              &(struct allocation){(uintptr_t)source, bytes, 0}) == 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "destination: it overlaps source");
  return sumac_submit(q, run_copy, &job, sizeof job);
}
