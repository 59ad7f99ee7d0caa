/* The lane layer: ids, shuffles, ballots, barriers and atomics. The only device code that knows a
 * vendor. Its back ends are NVPTX (sm_70 and later), AMDGCN and, anywhere else, the emulation.
 *
 * A call that takes `members` must be made by all those lanes that still run, the caller among
 * them, with the same `members`. Teams and grids have one dimension. */
#ifndef SUMAC_OFFLOAD_LANE_H
#define SUMAC_OFFLOAD_LANE_H

#include <stdbool.h>
#include <sumac/detail/names.h>
#include <sumac/detail/offload/team_memory.h>
#include <sumac/emulation.h>

/* A bit for each lane of a hardware warp. */
typedef uint64_t sumac_lanes;

/* Lanes in a hardware warp. On a GPU it folds to a constant. */
SUMAC_INLINE int sumac_warp_size(void) {
#if defined(__NVPTX__)
  return 32;
#elif defined(__AMDGCN__) && __clang_major__ < 20 /* which folds the built-in too late */
  return __AMDGCN_WAVEFRONT_SIZE__;
#elif defined(__AMDGCN__)
  return (int)__builtin_amdgcn_wavefrontsize();
#else
  return sumac_emulated_self()->warp_size == 64 ? 64 : 32;
#endif
}

/* The caller's number within its team. */
SUMAC_INLINE int sumac_thread_id(void) {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_tid_x();
#elif defined(__AMDGCN__)
  return (int)__builtin_amdgcn_workitem_id_x();
#else
  return sumac_emulated_self()->id;
#endif
}

/* Threads in a team. */
SUMAC_INLINE int sumac_team_size(void) {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_ntid_x();
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_workgroup_size_x();
#else
  return sumac_emulated_self()->team_size;
#endif
}

/* The number of the caller's team. */
SUMAC_INLINE int sumac_team_id(void) {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_ctaid_x();
#elif defined(__AMDGCN__)
  return (int)__builtin_amdgcn_workgroup_id_x();
#else
  return sumac_emulated_self()->team_id;
#endif
}

/* Teams in the launch. */
SUMAC_INLINE int sumac_team_count(void) {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_nctaid_x();
#elif defined(__AMDGCN__)
  return (int)(__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x());
#else
  return sumac_emulated_self()->team_count;
#endif
}

/* The launch's dynamic team memory, aligned to 16 bytes. */
SUMAC_INLINE void *sumac_team_memory(void) {
  sumac_need_team_memory();
  return sumac_opaque_team_base();
}

/* The same as a number, and the byte at such a number. A loop that steps one needs no base. */
SUMAC_INLINE int sumac_team_address(void) {
#if SUMAC_ON_GPU
  return (int)(uintptr_t)(__attribute__((address_space(3))) void *)sumac_team_base();
#else
  return 0;
#endif
}

SUMAC_INLINE char *sumac_near(int address) {
#if SUMAC_ON_GPU
  return (char *)(__attribute__((address_space(3))) char *)(uintptr_t)(uint32_t)address;
#else
  return (char *)sumac_team_base() + address;
#endif
}

SUMAC_INLINE int sumac_hardware_lane(void) { return sumac_thread_id() & (sumac_warp_size() - 1); }

SUMAC_INLINE sumac_lanes sumac_all_lanes(void) { return UINT64_MAX >> (64 - sumac_warp_size()); }

/* How a shuffle finds its source lane from the caller's. */
enum sumac_route { SUMAC_ROUTE_FROM, SUMAC_ROUTE_UP, SUMAC_ROUTE_DOWN, SUMAC_ROUTE_XOR };

SUMAC_INLINE int sumac_route_source(enum sumac_route route, int operand) {
  const int lane = sumac_hardware_lane();
  const int source = route == SUMAC_ROUTE_FROM   ? operand
                     : route == SUMAC_ROUTE_UP   ? lane - operand
                     : route == SUMAC_ROUTE_DOWN ? lane + operand
                                                 : lane ^ operand;
  return source & (sumac_warp_size() - 1);
}

#if defined(__NVPTX__)
/* The relative forms take their operand as an immediate, which saves a register for each step. */
SUMAC_INLINE int sumac_shuffle_word(sumac_lanes members, int word, enum sumac_route route,
                                    int operand) {
  switch (route) {
  case SUMAC_ROUTE_UP:
    return __nvvm_shfl_sync_up_i32((uint32_t)members, word, operand, 0);
  case SUMAC_ROUTE_DOWN:
    return __nvvm_shfl_sync_down_i32((uint32_t)members, word, operand, 31);
  case SUMAC_ROUTE_XOR:
    return __nvvm_shfl_sync_bfly_i32((uint32_t)members, word, operand, 31);
  default:
    return __nvvm_shfl_sync_idx_i32((uint32_t)members, word, operand, 31);
  }
}
#elif defined(__AMDGCN__)
SUMAC_INLINE int sumac_shuffle_word(sumac_lanes members, int word, enum sumac_route route,
                                    int operand) {
  (void)members;
  return __builtin_amdgcn_ds_bpermute(sumac_route_source(route, operand) * 4, word);
}
#endif

/* Copies the source lane's `value` to the caller's `result`, which may be `value` itself. The
 * result is garbage if the source is not a member. All members give the same route and size. */
SUMAC_INLINE void sumac_shuffle_by(sumac_lanes members, void *result, const void *value,
                                   size_t size, enum sumac_route route, int operand) {
#if SUMAC_ON_GPU
  const size_t whole = size / 4 * 4;
  SUMAC_UNROLL
  for (size_t at = 0; at < whole; at += 4) {
    int word;
    __builtin_memcpy(&word, (const char *)value + at, 4);
    word = sumac_shuffle_word(members, word, route, operand);
    __builtin_memcpy((char *)result + at, &word, 4);
  }
  if (whole < size) {
    int word = 0;
    __builtin_memcpy(&word, (const char *)value + whole, size - whole);
    word = sumac_shuffle_word(members, word, route, operand);
    __builtin_memcpy((char *)result + whole, &word, size - whole);
  }
#else
  sumac_emulated_shuffle(sumac_emulated_self(), members, result, value, size,
                         sumac_route_source(route, operand));
#endif
}

/* The same, from the lane named. */
SUMAC_INLINE void sumac_shuffle(sumac_lanes members, void *result, const void *value, size_t size,
                                int source_hardware_lane) {
  sumac_shuffle_by(members, result, value, size, SUMAC_ROUTE_FROM, source_hardware_lane);
}

/* The members whose predicate is not zero. */
SUMAC_INLINE sumac_lanes sumac_ballot(sumac_lanes members, int predicate) {
#if defined(__NVPTX__)
  return __nvvm_vote_ballot_sync((uint32_t)members, predicate != 0) & (uint32_t)members;
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_ballot_w64(predicate != 0) & members;
#else
  return sumac_emulated_ballot(sumac_emulated_self(), members, predicate);
#endif
}

/* Reductions of one 32-bit integer a lane that some hardware does in one instruction. */
enum sumac_word_op {
  SUMAC_WORD_NONE,
  SUMAC_WORD_ADD,
  SUMAC_WORD_MIN_SIGNED,
  SUMAC_WORD_MAX_SIGNED,
  SUMAC_WORD_MIN_UNSIGNED,
  SUMAC_WORD_MAX_UNSIGNED
};

/* Replaces the word by the members' result. False, with nothing done, if the hardware cannot. */
SUMAC_INLINE bool sumac_reduce_word(sumac_lanes members, void *word, enum sumac_word_op op) {
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
  if (op == SUMAC_WORD_NONE)
    return false;
  const int mask = (int)members;
  int x;
  __builtin_memcpy(&x, word, 4);
  x = op == SUMAC_WORD_ADD            ? __nvvm_redux_sync_add(x, mask)
      : op == SUMAC_WORD_MIN_SIGNED   ? __nvvm_redux_sync_min(x, mask)
      : op == SUMAC_WORD_MAX_SIGNED   ? __nvvm_redux_sync_max(x, mask)
      : op == SUMAC_WORD_MIN_UNSIGNED ? (int)__nvvm_redux_sync_umin((unsigned)x, mask)
                                      : (int)__nvvm_redux_sync_umax((unsigned)x, mask);
  __builtin_memcpy(word, &x, 4);
  return true;
#else
  (void)members, (void)word, (void)op;
  return false;
#endif
}

/* If step <= reach, adds `left` to `value`, of that 32-bit type, with one predicated instruction.
 * From C, LLVM puts a select into each step of a scan as well. False, with nothing done, if the
 * back end has no such form. */
SUMAC_INLINE bool sumac_add_within(void *value, const void *left, sumac_type type, int step,
                                   int reach) {
#if defined(__NVPTX__)
  if (type != SUMAC_F32 && type != SUMAC_I32 && type != SUMAC_U32)
    return false;
  int x, y;
  __builtin_memcpy(&x, value, 4);
  __builtin_memcpy(&y, left, 4);
  if (type == SUMAC_F32)
    __asm__("{.reg .pred p; .reg .b32 t; setp.le.s32 p, %3, %4;"
            "add.rn.f32 t, %1, %2; selp.b32 %0, t, %2, p;}"
            : "=r"(x)
            : "r"(y), "r"(x), "r"(step), "r"(reach));
  else
    __asm__("{.reg .pred p; .reg .b32 t; setp.le.s32 p, %3, %4;"
            "add.s32 t, %1, %2; selp.b32 %0, t, %2, p;}"
            : "=r"(x)
            : "r"(y), "r"(x), "r"(step), "r"(reach));
  __builtin_memcpy(value, &x, 4);
  return true;
#else
  (void)value, (void)left, (void)type, (void)step, (void)reach;
  return false;
#endif
}

/* Waits for the members, and orders their accesses to memory. */
SUMAC_INLINE void sumac_warp_barrier(sumac_lanes members) {
#if defined(__NVPTX__)
  __nvvm_bar_warp_sync((uint32_t)members);
#elif defined(__AMDGCN__)
  (void)members;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
  (void)sumac_ballot(members, 0);
#endif
}

/* The same for the whole team, whose threads must all reach the same call. */
SUMAC_INLINE void sumac_team_barrier(void) {
#if defined(__NVPTX__)
  __syncthreads();
#elif defined(__AMDGCN__)
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#else
  sumac_emulated_barrier(sumac_emulated_self());
#endif
}

/* Acquire and release, among all the threads of the device. */
SUMAC_INLINE void sumac_device_fence(void) {
#if defined(__NVPTX__)
  __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
#elif defined(__AMDGCN__)
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent");
#else
  /* An emulated device is one host thread. */
  __atomic_signal_fence(__ATOMIC_ACQ_REL);
#endif
}

/* The atomic additions, loads and stores are relaxed and device-wide. LLVM 19 would make NVPTX
 * loads and stores system-wide, hence the assembly. */

/* Gives the old value. */
SUMAC_INLINE uint32_t sumac_atomic_add_u32(uint32_t *address, uint32_t value) {
#if defined(__AMDGCN__)
  return __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#endif
}

SUMAC_INLINE void sumac_atomic_add_i64(int64_t *address, int64_t value) {
#if defined(__AMDGCN__)
  __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#endif
}

/* Writes the value if the word is zero, and gives the old one. */
SUMAC_INLINE uint32_t sumac_claim_u32(uint32_t *address, uint32_t value) {
  uint32_t old = 0;
  __atomic_compare_exchange_n(address, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return old;
}

SUMAC_INLINE uint32_t sumac_load_u32(const uint32_t *address) {
#if defined(__NVPTX__)
  uint32_t value;
  __asm__ volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
  return value;
#elif defined(__AMDGCN__)
  return __scoped_atomic_load_n(address, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  sumac_emulated_poll(sumac_emulated_self(), address);
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

SUMAC_INLINE uint64_t sumac_load_u64(const uint64_t *address) {
#if defined(__NVPTX__)
  uint64_t value;
  __asm__ volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  return value;
#elif defined(__AMDGCN__)
  return __scoped_atomic_load_n(address, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  sumac_emulated_poll(sumac_emulated_self(), address);
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

SUMAC_INLINE void sumac_store_u64(uint64_t *address, uint64_t value) {
#if defined(__NVPTX__)
  __asm__ volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
#elif defined(__AMDGCN__)
  __scoped_atomic_store_n(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

/* Two adjacent words, aligned to 16 bytes, in one access where the hardware has it. Each is atomic
 * by itself. */
typedef struct {
  uint64_t words[2];
} sumac_word_pair;

SUMAC_INLINE sumac_word_pair sumac_load_pair(const uint64_t *address) {
#if defined(__NVPTX__)
  sumac_word_pair pair;
  __asm__ volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                   : "=l"(pair.words[0]), "=l"(pair.words[1])
                   : "l"(address)
                   : "memory");
  return pair;
#else
  return (sumac_word_pair){{sumac_load_u64(address), sumac_load_u64(address + 1)}};
#endif
}

SUMAC_INLINE void sumac_store_pair(uint64_t *address, uint64_t first, uint64_t second) {
#if defined(__NVPTX__)
  __asm__ volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(first), "l"(second)
                   : "memory");
#else
  sumac_store_u64(address, first);
  sumac_store_u64(address + 1, second);
#endif
}

/* Whether the hardware copies to team memory without a register in between. */
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
#define SUMAC_COPIES_AHEAD 1
#else
#define SUMAC_COPIES_AHEAD 0
#endif

/* Starts such a copy of 4, 8 or 16 aligned bytes from global memory. */
SUMAC_INLINE void sumac_copy_ahead(void *to, const void *from, int bytes) {
#if SUMAC_COPIES_AHEAD
  const uint32_t near = (uint32_t)(uintptr_t)(__attribute__((address_space(3))) void *)to;
  const uintptr_t far = (uintptr_t)(const __attribute__((address_space(1))) void *)from;
  if (bytes == 16)
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(near), "l"(far));
  else if (bytes == 8)
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(near), "l"(far));
  else
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(near), "l"(far));
#else
  __builtin_memcpy(to, from, (size_t)bytes);
#endif
}

/* Waits for the caller's own. */
SUMAC_INLINE void sumac_await_copies(void) {
#if SUMAC_COPIES_AHEAD
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/* Starts to bring global memory into the L2 cache, where the hardware has a way to. */
SUMAC_INLINE void sumac_prefetch(const void *address) {
#if defined(__NVPTX__)
  __asm__ volatile("prefetch.L2 [%0];" ::"l"(address));
#else
  (void)address;
#endif
}

#endif
