#include "guarded.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* A multiple of every page size, and wider than any unrolled loop's overrun. */
static const size_t GUARD = (size_t)1 << 16;

enum { SLOTS = 128 };
static struct slot {
  char *start;
  size_t capacity;
} slots[SLOTS];
static int taken;

static void grow(struct slot *slot, size_t bytes) {
  if (slot->start)
    munmap(slot->start - GUARD, slot->capacity + 2 * GUARD);
  slot->capacity = (bytes / GUARD + 1) * GUARD;
  char *pages = mmap(NULL, slot->capacity + 2 * GUARD, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + GUARD, slot->capacity, PROT_READ | PROT_WRITE) != 0) {
    perror("guarded memory");
    abort();
  }
  slot->start = pages + GUARD;
}

void *guarded_take(size_t bytes, bool at_end) {
  if (taken == SLOTS)
    abort();
  struct slot *slot = &slots[taken++];
  if (slot->capacity <= bytes)
    grow(slot, bytes);
  return at_end ? slot->start + slot->capacity - bytes : slot->start;
}

void guarded_release_all(void) { taken = 0; }
