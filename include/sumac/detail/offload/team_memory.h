/* Where a launch's dynamic team memory begins.
 *
 * On AMDGCN, a function that is not inlined looks that up by its kernel's number. LLVM 19 adds the
 * look-up after it has decided that the function needs no such number, so the index is whatever a
 * register holds (llvm-project PR 107092). tests/operators/device_ir.sh finds such functions. */
#ifndef SUMAC_DETAIL_OFFLOAD_TEAM_MEMORY_H
#define SUMAC_DETAIL_OFFLOAD_TEAM_MEMORY_H

#include <sumac/detail/names.h>
#include <sumac/emulation.h>

#if SUMAC_ON_GPU
#pragma omp begin declare target
extern __attribute__((address_space(3), aligned(16))) char sumac_team_bytes[];
#pragma omp end declare target
#endif

/* For the templates, whose addresses should fold to constants. A function that uses this and is not
 * inlined must call sumac_need_team_memory(). */
SUMAC_INLINE void *sumac_team_base(void) {
#if SUMAC_ON_GPU
  return (void *)sumac_team_bytes;
#else
  return sumac_emulated_self()->team_memory;
#endif
}

#if defined(__AMDGCN__) && __clang_major__ < 20
#pragma omp begin declare target
int sumac_kernel_number(void) __asm__("llvm.amdgcn.lds.kernel.id");
__attribute__((address_space(3))) char *sumac_same_address(
    __attribute__((address_space(3))) char *address) __asm__("llvm.strip.invariant.group.p3");
#pragma omp end declare target

/* Has the callers pass the number. The assumption keeps it in use, and costs no instruction. */
SUMAC_INLINE void sumac_need_team_memory(void) {
  const int number = sumac_kernel_number();
  __builtin_assume(number >= 0);
}

/* LLVM would copy a constant into any function that always gets it as an argument. */
SUMAC_INLINE void *sumac_opaque_team_base(void) {
  return (void *)sumac_same_address(sumac_team_bytes);
}
#else
SUMAC_INLINE void sumac_need_team_memory(void) {}
SUMAC_INLINE void *sumac_opaque_team_base(void) { return sumac_team_base(); }
#endif

#endif
