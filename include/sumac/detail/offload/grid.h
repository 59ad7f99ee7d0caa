/* What the grid kernels share that knows no operator. */
#ifndef SUMAC_DETAIL_OFFLOAD_GRID_H
#define SUMAC_DETAIL_OFFLOAD_GRID_H

#include <sumac/detail/batch.h>
#include <sumac/detail/launch.h>
#include <sumac/warp.h>

/* Kernel bodies are compiled where they can run: for a GPU, or for the emulation. */
#if SUMAC_ON_GPU || defined(SUMAC_EMULATE_LANES)
#define SUMAC_KERNEL_BODIES 1
#else
#define SUMAC_KERNEL_BODIES 0
#endif

/* For a pointer to a local, in a function that takes an address through it. Clang would keep the
 * pointer in memory, LLVM 19's OpenMP pass can lose track of it there, and loads through it then
 * become undefined values. tests/operators/pointers_in_memory.sh finds where this is missing. */
#if SUMAC_ON_GPU
#include <omp.h>
#define SUMAC_IN_REGISTERS(...)                                                                    \
  _Pragma(SUMAC_STRING(omp allocate(__VA_ARGS__) allocator(omp_thread_mem_alloc)))
#else
#define SUMAC_IN_REGISTERS(...)
#endif

typedef uint32_t sumac_words __attribute__((vector_size(SUMAC_VECTOR_BYTES), may_alias));

SUMAC_INLINE void sumac_load_vector(void *elements, const void *aligned) {
  sumac_words words = *(const sumac_words *)aligned;
  __builtin_memcpy(elements, &words, sizeof words);
}

/* The same word, which the compiler can no longer tell is the same. */
SUMAC_INLINE int sumac_opaque_word(int word) {
#ifdef __NVPTX__
  __asm__ volatile("" : "+r"(word));
#endif
  return word;
}

/* For a long loop, out of which the compiler would move all that depends on the thread alone, to
 * keep it in registers. */
SUMAC_INLINE int sumac_thread_anew(void) {
  const int thread = sumac_opaque_word(sumac_thread_id());
  __builtin_assume(thread >= 0 && thread < SUMAC_TEAM_THREADS);
  return thread;
}

SUMAC_INLINE sumac_words sumac_opaque(sumac_words words) {
  SUMAC_UNROLL
  for (int i = 0; i < SUMAC_VECTOR_BYTES / 4; i++)
    words[i] = (uint32_t)sumac_opaque_word((int)words[i]);
  return words;
}

/* The same for an index. Nothing that depends on it is moved out of a loop. */
SUMAC_INLINE int64_t sumac_opaque_index(int64_t index) {
#ifdef __NVPTX__
  __asm__ volatile("" : "+l"(index));
#endif
  return index;
}

/* For a step in bytes, which the compiler would otherwise scale again for each element. */
SUMAC_INLINE int64_t sumac_opaque_step(int64_t step) {
#ifdef __NVPTX__
  __asm__("" : "+l"(step));
#endif
  return step;
}

/* The lesser of a constant and a number that is not negative. */
SUMAC_INLINE uint32_t sumac_clamp(int constant, int last) {
  return __builtin_elementwise_min((uint32_t)constant, (uint32_t)last);
}

/* A bit for each of the first `valid` of `count` flags, `step` apart, that is not zero. A flag has
 * one byte, or four if `wide`. */
SUMAC_INLINE uint32_t sumac_read_mask(const uint8_t *mask, bool wide, int64_t offset, int64_t step,
                                      int count, int valid) {
  enum { AT_ONCE = 4 };
  uint32_t bits = 0;
  SUMAC_ROLLED
  for (int first = 0; first < valid; first += AT_ONCE) {
    uint32_t flags[AT_ONCE];
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE && k < count; k++) {
      const int64_t at = offset + sumac_clamp(first + k, valid - 1) * step;
      flags[k] = wide ? ((const uint32_t *)mask)[at] : mask[at];
    }
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE && k < count; k++)
      bits |= (uint32_t)(flags[k] != 0) << (first + k);
  }
  return bits & sumac_first_bits(valid);
}

/* Team memory begins with one word that a thread hands to the whole team. */
SUMAC_INLINE void *sumac_team_scratch(void) {
  return (char *)sumac_team_base() + SUMAC_TEAM_HEADER_BYTES;
}

/* Thread 0's word, for every thread. A barrier must come between two calls. */
SUMAC_INLINE uint32_t sumac_share_word(uint32_t word) {
  uint32_t *shared = (uint32_t *)sumac_team_base();
  if (sumac_thread_id() == 0)
    *shared = word;
  sumac_team_barrier();
  return *shared;
}

/* Draws the next of `count` tickets. Whoever draws the last resets the counter. */
SUMAC_INLINE uint32_t sumac_draw_ticket(uint32_t *counter, uint32_t count) {
  uint32_t ticket = sumac_atomic_add_u32(counter, 1);
  if (ticket == count - 1)
    *counter = 0;
  return ticket;
}

/* True for the last of `count` callers, which then sees what the others wrote before they came. */
SUMAC_INLINE bool sumac_arrive(uint32_t *counter, uint32_t count) {
  sumac_device_fence();
  if (sumac_draw_ticket(counter, count) != count - 1)
    return false;
  sumac_device_fence();
  return true;
}

/* The same for whole teams. Writes by other threads than 0 need a barrier first. */
SUMAC_INLINE bool sumac_team_arrives_last(uint32_t *counter, uint32_t count) {
  return sumac_share_word(sumac_thread_id() == 0 && sumac_arrive(counter, count));
}

/* For one thread, once every team of the launch has begun. */
SUMAC_INLINE void sumac_refuse(const struct sumac_launch *launch, enum sumac_reason reason,
                               int64_t found, int64_t limit) {
  SUMAC_IN_REGISTERS(launch)
  *launch->halt->refusal = (struct sumac_refusal){launch->check, reason, found, limit};
  launch->halt->is_set = launch->check;
}

SUMAC_INLINE uint32_t sumac_epoch(int64_t flags) {
  return (uint32_t)(flags >> SUMAC_LAUNCH_EPOCH_SHIFT);
}

/* See SUMAC_LAUNCH_TAGGED. */
SUMAC_INLINE void sumac_send_word(void *out, int64_t flags, size_t number, uint32_t payload) {
  ((volatile uint64_t *)out)[number] = (uint64_t)sumac_epoch(flags) << 32 | payload;
}

/* A thread's place in the fold kernel; see struct sumac_geometry. */
struct sumac_seat {
  int place; /* among the team's outputs */
  int member;
};

SUMAC_INLINE struct sumac_seat sumac_take_seat(const struct sumac_geometry *geometry) {
  int thread = sumac_thread_id();
  int spacing_log = geometry->spacing_log;
  int members_log = geometry->members_log;
  return (struct sumac_seat){(thread & ((1 << spacing_log) - 1)) +
                                 (thread >> (spacing_log + members_log) << spacing_log),
                             thread >> spacing_log & ((1 << members_log) - 1)};
}

SUMAC_INLINE struct sumac_cursor sumac_seek_output(const struct sumac_launch *launch,
                                                   int64_t output) {
  SUMAC_IN_REGISTERS(launch)
  const struct sumac_plan *plan = &launch->layout->plan;
  return sumac_seek(SUMAC_VALUE(plan->origin), &plan->kept, 0, output);
}

SUMAC_INLINE void sumac_prefetch_offset(struct sumac_offsets offsets, int64_t i) {
  sumac_prefetch((const char *)offsets.data +
                 i * (offsets.type == SUMAC_I32 || offsets.type == SUMAC_U32 ? 4 : 8));
}

/* What a warp of the segments kernel has to fold of one segment. */
struct sumac_piece {
  int64_t begin;
  int32_t length;  /* -1 if it has nothing to do with the segment */
  int32_t partial; /* other warps have pieces too */
};

SUMAC_INLINE struct sumac_piece sumac_piece_of(const struct sumac_launch *launch, int64_t segment,
                                               int64_t last_segment, int warp) {
  if (segment > last_segment)
    return (struct sumac_piece){0, -1, false};
  const int64_t stretch = (int64_t)1 << launch->layout->geometry.stretch_log;
  const int64_t low = warp * stretch - segment * SUMAC_SEGMENT_WEIGHT;
  int64_t begin = sumac_offset(sumac_launch_offsets(launch), segment);
  int64_t end = sumac_offset(sumac_launch_offsets(launch), segment + 1);
  if (end - begin <= stretch) {
    bool starts_here = begin >= low && begin < low + stretch;
    return (struct sumac_piece){starts_here ? begin : end,
                                starts_here ? (int32_t)(end - begin) : -1, false};
  }
  begin = sumac_greater(begin, low);
  end = sumac_lesser(end, low + stretch);
  return (struct sumac_piece){begin, begin < end ? (int32_t)(end - begin) : -1, begin < end};
}

SUMAC_INLINE struct sumac_cursor sumac_scale(struct sumac_cursor step, int64_t times) {
  return sumac_advance((struct sumac_cursor){{0}}, step, times);
}

#endif
