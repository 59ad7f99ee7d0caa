/* The device executor of a CPU-only build. It admits no device, so it needs no more of the table.
 */
#include "offload/executor.h"

#include "src/core/error.h"
#include <unistd.h>

static bool configure(struct sumac_settings *settings) { return (void)settings, true; }
static int zero(void) { return 0; }
static bool is_usable(int device) { return (void)device, false; }

static sumac_status check(int device, const char *architectures) {
  (void)device, (void)architectures;
  return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                    "no device: this build of Sumac is CPU-only; build it with Clang and "
                    "SUMAC_GPU_ARCHS to use a GPU");
}

static void describe(FILE *text) {
  (void)fputs("Built for: the CPU only\nDevices: none\n", text);
  if (access("/dev/nvidiactl", F_OK) == 0 || access("/dev/kfd", F_OK) == 0)
    (void)fputs("A GPU is present, but this build has no code for it. Run scripts/setup and build "
                "again on this machine, or name its architecture in SUMAC_GPU_ARCHS.\n",
                text);
}

const struct sumac_executor_table sumac_offload_executor = {.configure = configure,
                                                            .count = zero,
                                                            .default_device = zero,
                                                            .check = check,
                                                            .is_usable = is_usable,
                                                            .describe = describe};
