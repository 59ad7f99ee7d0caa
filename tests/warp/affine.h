/* An operator that does not commute: composing the maps x -> scale * x + shift. */
#ifndef TESTS_WARP_AFFINE_H
#define TESTS_WARP_AFFINE_H

#include "trial.h"

struct map {
  uint32_t scale, shift;
  uint32_t invalid;
};

/* What combine has been given. Kept in the emulation only. */
static struct {
  int64_t calls, invalid_operands;
} affine_log;

static inline struct map compose(struct map first, struct map then) {
  return (struct map){first.scale * then.scale, first.shift * then.scale + then.shift,
                      first.invalid | then.invalid};
}

static inline struct map affine_identity(void) { return (struct map){1, 0, 0}; }
static inline struct map affine_lift(struct map x, int64_t index) {
  (void)index;
  return x;
}
static inline struct map affine_combine(struct map left, struct map right) {
#if !SUMAC_ON_GPU
  affine_log.calls++;
  affine_log.invalid_operands += left.invalid || right.invalid;
#endif
  return compose(left, right);
}
static inline struct map affine_finish(struct map all) { return all; }
#define SUMAC_OP_NAME affine
#define SUMAC_OP_INPUT struct map
#define SUMAC_OP_ACCUMULATOR struct map
#define SUMAC_OP_RESULT struct map
#define SUMAC_OP_COMMUTES 0
#define SUMAC_OP_SHAPES SUMAC_SHAPE_NONE
#include <sumac/define_op.h>

/* The scale is odd, so no map forgets those before it. */
SUMAC_INLINE struct map map_of(int sequence, int thread) {
  const uint64_t bits = bits_of(sequence, thread);
  return (struct map){(uint32_t)bits | 1, (uint32_t)(bits >> 32), 0};
}

/* The reference: the maps of `count` threads, `step` apart, in order. */
static inline struct map composed(int sequence, int first, int count, int step) {
  struct map all = {1, 0, 0};
  SUMAC_ROLLED
  for (int i = 0; i < count; i++)
    all = compose(all, map_of(sequence, first + i * step));
  return all;
}

SUMAC_INLINE bool same(struct map a, struct map b) {
  return a.scale == b.scale && a.shift == b.shift && a.invalid == b.invalid;
}

#endif
