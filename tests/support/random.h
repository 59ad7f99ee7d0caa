/* Seeded random numbers (SplitMix64): the same on every machine. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rng {
  uint64_t state;
} rng;

static inline uint64_t random_bits(rng *r) {
  uint64_t z = r->state += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

/* In [0, bound), for a positive bound. */
static inline int64_t random_below(rng *r, int64_t bound) {
  return (int64_t)(((unsigned __int128)random_bits(r) * (uint64_t)bound) >> 64);
}

/* In [low, high]. */
static inline int64_t random_between(rng *r, int64_t low, int64_t high) {
  return low + random_below(r, high - low + 1);
}

static inline bool one_in(rng *r, int64_t chances) { return random_below(r, chances) == 0; }

/* In [0, 1). */
static inline double random_unit(rng *r) { return (double)(random_bits(r) >> 11) * 0x1p-53; }

#endif
