/* The best k entries so far, as a heap with the worst of them on top. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct entry {
  uint64_t key;
  int64_t index;
  int64_t where; /* the owner's way back to what the entry stands for */
};

struct heap {
  struct entry *entries;
  int count, k;
};

static inline bool outranks(const struct entry *a, const struct entry *b) {
  return ((__uint128_t)a->key << 64 | ~(uint64_t)a->index) >
         ((__uint128_t)b->key << 64 | ~(uint64_t)b->index);
}

static inline bool heap_admits(const struct heap *heap, const struct entry *entry) {
  return heap->count < heap->k || outranks(entry, heap->entries);
}

/* Puts the entry into the vacant slot `hole` or one above it. */
static inline void heap_rise(struct entry *entries, int hole, struct entry entry) {
  for (; hole > 0 && outranks(&entries[(hole - 1) / 2], &entry); hole = (hole - 1) / 2)
    entries[hole] = entries[(hole - 1) / 2];
  entries[hole] = entry;
}

/* Most entries belong near the leaves, so the hole goes all the way down, on a path that needs no
 * unpredictable branch. */
static inline void heap_replace_worst(struct entry *entries, int count, struct entry entry) {
  int hole = 0;
  for (int child = 1; child < count; child = 2 * hole + 1) {
    child += child + 1 < count && outranks(&entries[child], &entries[child + 1]);
    entries[hole] = entries[child];
    hole = child;
  }
  heap_rise(entries, hole, entry);
}

static inline void heap_offer(struct heap *heap, struct entry entry) {
  if (heap->count < heap->k)
    heap_rise(heap->entries, heap->count++, entry);
  else if (outranks(&entry, heap->entries))
    heap_replace_worst(heap->entries, heap->count, entry);
}

/* Puts the best first. It is no heap afterwards. */
static inline void heap_sort(struct heap *heap) {
  for (int last = heap->count - 1; last > 0; last--) {
    const struct entry moved = heap->entries[last];
    heap->entries[last] = heap->entries[0];
    heap_replace_worst(heap->entries, last, moved);
  }
}
