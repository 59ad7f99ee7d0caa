/* What a bare kernel of a user's needs from OpenMP's device runtime.
 *
 * Clang moves a local whose address escapes to the runtime's stack. A bare kernel leaves that stack
 * uninitialised, so the link would delete, without a word, all the code that leads to such a local.
 * Starting the runtime as an SPMD kernel does prevents that, and the link removes the start again
 * if nothing needs it. */
#ifndef SUMAC_DETAIL_OFFLOAD_RUNTIME_STATE_H
#define SUMAC_DETAIL_OFFLOAD_RUNTIME_STATE_H

#include <stddef.h>
#include <stdint.h>
#include <sumac/detail/names.h>

#if SUMAC_ON_GPU && !defined(SUMAC_NO_ESCAPING_LOCALS)
/* The runtime's KernelEnvironmentTy. */
struct sumac_kernel_environment {
  struct {
    uint8_t uses_state_machine, may_nest, mode;
    int32_t min_threads, max_threads, min_teams, max_teams, reduction_bytes, reduction_length;
  } configuration;
  const void *location, *debugging;
};

int32_t sumac_runtime_init(const struct sumac_kernel_environment *kernel,
                           void *launch) __asm__("__kmpc_target_init");

SUMAC_INLINE void sumac_start_runtime(void) {
  enum { SPMD = 2 };
  /* By its two underscores, the library knows that it is no variable of the program's. */
  static const struct sumac_kernel_environment environment __asm__("__sumac_runtime_start") = {
      {.mode = SPMD}, NULL, NULL};
  sumac_runtime_init(&environment, (void *)&environment);
}
#else
SUMAC_INLINE void sumac_start_runtime(void) {}
#endif

#endif
