/* Linked with a user's device code. It shows the library that code and its launches, and passes on
 * to libomptarget all that the library does not take. */
#include "offload/runtime/clang_abi.h"

/* A link may hold this file twice, or need nothing else of the library and so drop it. */
#pragma weak sumac_add_binary
#pragma weak sumac_remove_binary
#pragma weak sumac_take_region
#define REPEATABLE __attribute__((weak))

void sumac_real_register(const struct sumac_clang_binary *binary) __asm__(
    "__real___tgt_register_lib");
void sumac_real_unregister(const struct sumac_clang_binary *binary) __asm__(
    "__real___tgt_unregister_lib");
int sumac_real_launch(void *location, int64_t device, int32_t teams, int32_t threads,
                      const void *region,
                      struct sumac_clang_launch *launch) __asm__("__real___tgt_target_kernel");

REPEATABLE SUMAC_WRAPPER const char sumac_link_with_the_kernel_flags = 0;

REPEATABLE void sumac_wrap_register(const struct sumac_clang_binary *binary) {
  if (sumac_add_binary)
    sumac_add_binary(binary);
  sumac_real_register(binary);
}

REPEATABLE void sumac_wrap_unregister(const struct sumac_clang_binary *binary) {
  if (sumac_remove_binary)
    sumac_remove_binary(binary);
  sumac_real_unregister(binary);
}

REPEATABLE int sumac_wrap_launch(void *location, int64_t device, int32_t teams, int32_t threads,
                                 const void *region, struct sumac_clang_launch *launch) {
  if (sumac_take_region && sumac_take_region(region, launch))
    return 0;
  return sumac_real_launch(location, device, teams, threads, region, launch);
}
