/* Vectors of the width in hand, and what GNU C's own operators can do with them. The includer
 * defines VECTOR_BYTES and VECTOR_TARGET, the functions' target attribute. */
#pragma once

#include "cpu/unrolled.h"
#include <string.h>
#include <sumac/detail/descriptor.h>
#include <sumac/detail/ops/common.h>

#define VECTOR_INLINE VECTOR_TARGET SUMAC_INLINE
#define VECTOR_KERNEL VECTOR_TARGET static __attribute__((noinline, unused))

typedef int8_t vector_i8 __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t vector_i16 __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vector_i32 __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t vector_i64 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t vector_u8 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vector_u16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vector_u32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t vector_u64 __attribute__((vector_size(VECTOR_BYTES)));
typedef float vector_f32 __attribute__((vector_size(VECTOR_BYTES)));
typedef double vector_f64 __attribute__((vector_size(VECTOR_BYTES)));

enum { DOUBLE_LANES = VECTOR_BYTES / sizeof(double) };

/* A shuffle takes a list of constants: EACH_LANE_32(f, a) is f(0, a), f(1, a) and so on, one for
 * each lane of 32 bits. */
#define EACH_OF_2(f, a, i) f(i, a), f((i) + 1, a)
#define EACH_OF_4(f, a, i) EACH_OF_2(f, a, i), EACH_OF_2(f, a, (i) + 2)
#define EACH_OF_8(f, a, i) EACH_OF_4(f, a, i), EACH_OF_4(f, a, (i) + 4)
#if VECTOR_BYTES == 16
#define EACH_LANE_32(f, a) EACH_OF_4(f, a, 0)
#define EACH_LANE_64(f, a) EACH_OF_2(f, a, 0)
#elif VECTOR_BYTES == 32
#define EACH_LANE_32(f, a) EACH_OF_8(f, a, 0)
#define EACH_LANE_64(f, a) EACH_OF_4(f, a, 0)
#else
#define EACH_LANE_32(f, a) EACH_OF_8(f, a, 0), EACH_OF_8(f, a, 8)
#define EACH_LANE_64(f, a) EACH_OF_8(f, a, 0)
#endif
#define PLUS(lane, offset) ((lane) + (offset))
#define REMAINDER(lane, divisor) ((lane) % (divisor))
#define TWICE_PLUS(lane, offset) (2 * (lane) + (offset))
#define PARTNER(lane, distance) (((lane) ^ (distance)) % (VECTOR_BYTES / 4))

/* Neighbouring groups of `bytes` change places. It is a constant power of two. */
VECTOR_INLINE vector_u32 swap_groups(vector_u32 v, int bytes) {
  switch (bytes) {
  case 1:
    return (vector_u32)((vector_u16)v >> 8 | (vector_u16)v << 8);
  case 2:
    return v >> 16 | v << 16;
  case 4:
    return __builtin_shufflevector(v, v, EACH_LANE_32(PARTNER, 1));
  case 8:
    return __builtin_shufflevector(v, v, EACH_LANE_32(PARTNER, 2));
  case 16:
    return __builtin_shufflevector(v, v, EACH_LANE_32(PARTNER, 4));
  default:
    return __builtin_shufflevector(v, v, EACH_LANE_32(PARTNER, 8));
  }
}

/* Ones in the upper of each two such groups. */
VECTOR_INLINE vector_u64 upper_halves(int bytes) {
  const vector_u32 numbers = (vector_u32){EACH_LANE_32(PLUS, 0)} * 0x04040404 + 0x03020100;
  return (vector_u64)(((vector_u8)numbers & (uint8_t)bytes) != 0);
}

/* Ones in the last `bytes` of a vector, a multiple of four. */
VECTOR_INLINE vector_u32 last_bytes(int64_t bytes) {
  return (vector_u32)((vector_i32){EACH_LANE_32(PLUS, 1)} > (int32_t)(VECTOR_BYTES - bytes) / 4);
}

/* The sums of the even and of the odd lanes, which are the two parts of a complex number. */
VECTOR_INLINE sumac_complex_f64 add_pairs(vector_f64 v) {
  UNROLLED
  for (int bytes = VECTOR_BYTES / 2; bytes >= 16; bytes /= 2)
    v += (vector_f64)swap_groups((vector_u32)v, bytes);
  return (sumac_complex_f64){v[0], v[1]};
}

/* Asks for the `bytes` that a loop now at `address` will want soon. It helps a loop that computes
 * much. A prefetch cannot fault, so it may pass the end of the run. */
VECTOR_INLINE void look_ahead(const void *address, int bytes) {
  enum { AHEAD = 2048 };
  const char *ahead = (const char *)((uintptr_t)address + AHEAD);
  UNROLLED
  for (int line = 0; line < bytes; line += 64)
    __builtin_prefetch(ahead + line);
}

/* For a loop that jumps between rows, which the processor cannot foresee: starts the line `rows`
 * below `address` on its way from memory to the second-level cache. It may be past the last row. */
VECTOR_INLINE void ask_below(enum sumac_fetch fetch, const void *address, int64_t pitch_bytes,
                             int rows) {
  if (fetch != SUMAC_FROM_CACHE)
    __builtin_prefetch(
        (const void *)((uintptr_t)address + (uintptr_t)pitch_bytes * (uintptr_t)rows), 0, 2);
}

/* How a loop reads a run: in `steps` steps of `advance` elements, each taking two vectors from each
 * of the sweeps that go through it side by side. These start `apart` elements apart, and cover the
 * first `covered`. */
struct sweeps {
  int64_t steps, advance, apart, covered;
  bool look_ahead;
};

/* This many sweeps, over all inputs, cost nothing in cache; twice as many do. */
enum { MOST_SWEEPS = 4 };

/* Sweeps that would share a page are read as one. With AVX-512, look_ahead() gains a tenth on
 * sweeps from memory; in cache it loses. */
SUMAC_INLINE struct sweeps sweeps_of(int64_t count, int size, int sweeps, enum sumac_fetch fetch) {
  const int stretch = 2 * VECTOR_BYTES / size;
  const int64_t steps = count / (sweeps * stretch);
  if (count * size < 16 << 10)
    return (struct sweeps){steps, sweeps * stretch, stretch, steps * sweeps * stretch, false};
  return (struct sweeps){steps, stretch, steps * stretch, steps * sweeps * stretch,
                         VECTOR_BYTES == 64 && fetch == SUMAC_FROM_MEMORY_IN_SWEEPS};
}

/* Whether each sweep has a stretch of the run to itself. */
SUMAC_INLINE bool are_separate(struct sweeps sweeps) { return sweeps.apart > sweeps.advance; }

SUMAC_INLINE int64_t at_most(int64_t limit, int64_t count) { return count < limit ? count : limit; }

/* For an ISA's layer: lesser_T and greater_T from its instructions, which take `native` vectors.
 * A float's returns b if that is NaN, and either operand if a is, or given two zeros. */
#define DEFINE_ORDER(T, native, min, max)                                                          \
  VECTOR_INLINE vector_##T lesser_##T(vector_##T a, vector_##T b) {                                \
    return (vector_##T)min((native)a, (native)b);                                                  \
  }                                                                                                \
  VECTOR_INLINE vector_##T greater_##T(vector_##T a, vector_##T b) {                               \
    return (vector_##T)max((native)a, (native)b);                                                  \
  }

/* The same where the ISA only compares. */
#define DEFINE_ORDER_BY_COMPARISON(T)                                                              \
  VECTOR_INLINE vector_##T lesser_##T(vector_##T a, vector_##T b) {                                \
    return (vector_##T)choose((vector_u64)(a < b), (vector_u64)a, (vector_u64)b);                  \
  }                                                                                                \
  VECTOR_INLINE vector_##T greater_##T(vector_##T a, vector_##T b) {                               \
    return (vector_##T)choose((vector_u64)(a > b), (vector_u64)a, (vector_u64)b);                  \
  }

VECTOR_INLINE vector_u64 choose(vector_u64 mask, vector_u64 set, vector_u64 clear) {
  return (mask & set) | (~mask & clear);
}
