/* The lane layer's bulk copies: one thread has the hardware move many whole vectors between global
 * and team memory. The emulation copies them at once. */
#ifndef SUMAC_DETAIL_OFFLOAD_BULK_H
#define SUMAC_DETAIL_OFFLOAD_BULK_H

#include <sumac/detail/tiling.h>
#include <sumac/offload/lane.h>

/* They need PTX 8, of which only the library's own build is sure. */
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900 && defined(SUMAC_LIMITS_REGISTERS)
#define SUMAC_HAS_BULK_ENGINE 1
#else
#define SUMAC_HAS_BULK_ENGINE 0
#endif
#define SUMAC_COPIES_IN_BULK (SUMAC_HAS_BULK_ENGINE || !SUMAC_ON_GPU)

#if SUMAC_HAS_BULK_ENGINE
SUMAC_INLINE uint32_t sumac_bulk_barrier(struct sumac_bulk_loads *loads) {
  return (uint32_t)(uintptr_t)(__attribute__((address_space(3))) void *)&loads->barrier;
}

SUMAC_INLINE uintptr_t sumac_global_address(const void *address) {
  return (uintptr_t)(const __attribute__((address_space(1))) void *)address;
}
#endif

/* Puts the caller's accesses to team memory ahead of the copies that follow a barrier. */
SUMAC_INLINE void sumac_fence_bulk(void) {
#if SUMAC_HAS_BULK_ENGINE
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

/* Once for a team. One and the same thread opens the loads, closes each round and awaits it. */
SUMAC_INLINE void sumac_open_bulk_loads(struct sumac_bulk_loads *loads) {
#if SUMAC_HAS_BULK_ENGINE
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(sumac_bulk_barrier(loads))
                   : "memory");
#endif
  (void)loads;
  sumac_fence_bulk();
}

SUMAC_INLINE void sumac_load_bulk(struct sumac_bulk_loads *loads, int near, const void *far,
                                  int bytes) {
#if SUMAC_HAS_BULK_ENGINE
  __asm__ volatile(
      "mbarrier.expect_tx.shared::cta.b64 [%3], %2;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(near),
      "l"(sumac_global_address(far)), "r"(bytes), "r"(sumac_bulk_barrier(loads))
      : "memory");
#else
  (void)loads;
  __builtin_memcpy(sumac_near(near), far, (size_t)bytes);
#endif
}

/* A barrier must come between a round's loads and this. */
SUMAC_INLINE void sumac_close_bulk_round(struct sumac_bulk_loads *loads) {
#if SUMAC_HAS_BULK_ENGINE
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 %0, [%1];"
                   : "=l"(loads->round)
                   : "r"(sumac_bulk_barrier(loads))
                   : "memory");
#endif
  (void)loads;
}

SUMAC_INLINE void sumac_await_bulk_round(struct sumac_bulk_loads *loads) {
#if SUMAC_HAS_BULK_ENGINE
  for (uint32_t is_done = 0; !is_done;)
    __asm__ volatile("{.reg .pred p; mbarrier.try_wait.shared::cta.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p;}"
                     : "=r"(is_done)
                     : "r"(sumac_bulk_barrier(loads)), "l"(loads->round)
                     : "memory");
#endif
  (void)loads;
}

SUMAC_INLINE void sumac_store_bulk(void *far, int near, int bytes) {
#if SUMAC_HAS_BULK_ENGINE
  __asm__ volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(
                       sumac_global_address(far)),
                   "r"(near), "r"(bytes)
                   : "memory");
#else
  __builtin_memcpy(far, sumac_near(near), (size_t)bytes);
#endif
}

/* Waits until the caller's stores have left team memory. */
SUMAC_INLINE void sumac_await_bulk_stores(void) {
#if SUMAC_HAS_BULK_ENGINE
  __asm__ volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

#endif
