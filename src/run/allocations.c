#include "src/run/allocations.h"

#include "src/core/error.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct allocation {
  uintptr_t start;
  size_t size;
  int device, owner;
  uint64_t life; /* of its owner. After a reset the address may be another allocation's */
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

static struct allocation *find(const void *address, size_t size) {
  struct allocation **node = (struct allocation **)tfind(
      &(struct allocation){(uintptr_t)address, .size = size}, &allocations, compare);
  return node ? *node : NULL;
}

static uint64_t life_of(int owner) { return owner ? sumac_devices->life(owner) : 0; }

sumac_status sumac_find_home(const char *name, struct sumac_address *at, int64_t low, int64_t high,
                             const sumac_view *view) {
  pthread_rwlock_rdlock(&lock);
  const struct allocation *found = find(at->data, 1);
  struct allocation own = found ? *found : (struct allocation){.device = SUMAC_HOST};
  pthread_rwlock_unlock(&lock);
  if (own.device == SUMAC_HOST || own.life != life_of(own.owner))
    return sumac_devices->locate(name, at, low, high, view);
  int64_t offset = (int64_t)((uintptr_t)at->data - own.start);
  if (offset + low < 0 || offset + high > (int64_t)own.size)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: it reaches outside its allocation of %zu bytes",
                      name, own.size);
  at->device = own.device;
  at->owner = own.owner;
  return SUMAC_OK;
}

void *sumac_allocate(int home, int owner, size_t bytes) {
  const struct sumac_executor_table *executor = sumac_executor_of(home);
  void *memory = executor->allocate(owner, false, bytes);
  struct allocation *entry = memory ? malloc(sizeof *entry) : NULL;
  if (entry) {
    *entry = (struct allocation){(uintptr_t)memory, bytes, home, owner, life_of(owner)};
    pthread_rwlock_wrlock(&lock);
    for (struct allocation *stale; (stale = find(memory, bytes)); free(stale))
      (void)tdelete(stale, &allocations, compare);
    const bool noted = tsearch(entry, &allocations, compare) != NULL;
    pthread_rwlock_unlock(&lock);
    if (noted)
      return memory;
  }
  free(entry);
  if (memory)
    executor->free(owner, false, memory);
  return NULL;
}

bool sumac_deallocate(void *pointer) {
  pthread_rwlock_wrlock(&lock);
  struct allocation *entry = find(pointer, 1);
  const bool ours = entry && entry->start == (uintptr_t)pointer;
  if (ours)
    (void)tdelete(entry, &allocations, compare);
  pthread_rwlock_unlock(&lock);
  if (ours) {
    if (entry->life == life_of(entry->owner))
      sumac_executor_of(entry->device)->free(entry->owner, false, pointer);
    free(entry);
  }
  return ours;
}
