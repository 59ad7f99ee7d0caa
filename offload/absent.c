/* The device executor of a CPU-only build. It admits no device, so it needs no more of the table.
 */
#include "offload/executor.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/other_runtimes.h"
#include "offload/runtime/vendor.h"
#include "src/core/error.h"
#include <unistd.h>

static bool has_driver;

static bool configure(struct sumac_settings *settings) {
  (void)settings;
  has_driver = sumac_has_driver(false);
  return true;
}

static bool may_hold_data(void) { return has_driver; }
static bool no(void) { return false; }
static int zero(void) { return 0; }
static bool is_usable(int device) { return (void)device, false; }

static sumac_status check(int device, const char *architectures) {
  (void)device, (void)architectures;
  return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                    "no device: this build of Sumac is CPU-only; build it with Clang and "
                    "SUMAC_GPU_ARCHS to use a GPU");
}

/* The CPU can read managed memory, once the default stream has written it. */
static sumac_status locate(const char *name, struct sumac_address *at, int64_t low, int64_t high,
                           const sumac_view *view) {
  struct sumac_holder holder;
  at->device = SUMAC_HOST;
  const bool is_held = sumac_find_holder(at->data, &holder);
  void *mapped = NULL;
  const sumac_status status =
      view && !is_held
          ? sumac_follow_other_runtimes(&(struct sumac_stretch){name, view, low, high}, &mapped)
          : SUMAC_OK;
  if (!is_held && !mapped)
    return status;
  if (mapped || !holder.is_managed)
    return sumac_fail(
        SUMAC_ERROR_UNAVAILABLE,
        "%s: it is on a GPU, but this build of Sumac is CPU-only; build it with Clang "
        "and SUMAC_GPU_ARCHS",
        name);
  if (!holder.context)
    return SUMAC_OK;
  void *previous = sumac_current_context();
  sumac_restore_context(holder.context);
  const int error = sumac_cuda.wait_for_stream(NULL);
  sumac_restore_context(previous);
  return sumac_cuda_status(error, "waiting for the default stream");
}

static sumac_status adopt(struct sumac_ordering *ordering) {
  return (void)ordering, check(0, NULL);
}

static void describe(FILE *text) {
  (void)fputs("Built for: the CPU only\nDevices: none\n", text);
  if (access("/dev/nvidiactl", F_OK) == 0 || access("/dev/kfd", F_OK) == 0)
    (void)fputs("A GPU is present, but this build has no code for it. Run scripts/setup and build "
                "again on this machine, or name its architecture in SUMAC_GPU_ARCHS.\n",
                text);
}

const struct sumac_executor_table sumac_offload_executor = {
    .configure = configure,
    .may_hold_data = may_hold_data,
    .locate = locate,
    .has_unified_memory = no,
    .streams = &(const struct sumac_stream_table){.adopt = adopt},
    .count = zero,
    .default_device = zero,
    .check = check,
    .is_usable = is_usable,
    .describe = describe};
