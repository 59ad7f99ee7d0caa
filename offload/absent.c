/* The device executor of a CPU-only build. It admits no device, so what needs one is never
 * reached. */
#include "offload/executor.h"
#include "offload/pass/pass.h"
#include "offload/select/select.h"
#include "offload/topk/topk.h"
#include "src/core/error.h"
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static sumac_status absent(void) {
  return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                    "no device: this build of Sumac is CPU-only; build it with Clang and "
                    "SUMAC_GPU_ARCHS to use a GPU");
}

int sumac_offload_device_count(void) { return 0; }
int sumac_offload_default_device(void) { return 0; }
bool sumac_offload_is_usable(int device) { return false; }
sumac_status sumac_offload_check(int device, const char *architectures) { return absent(); }

void sumac_offload_describe(FILE *text) {
  (void)fputs("Built for: the CPU only\nDevices: none\n", text);
  if (access("/dev/nvidiactl", F_OK) == 0 || access("/dev/kfd", F_OK) == 0)
    (void)fputs("A GPU is present, but this build has no code for it. Run scripts/setup and build "
                "again on this machine, or name its architecture in SUMAC_GPU_ARCHS.\n",
                text);
}

sumac_status sumac_offload_locate(const char *name, struct sumac_array *array, int64_t low,
                                  int64_t high, const sumac_view *view) {
  return absent();
}
sumac_status sumac_offload_alloc(int device, size_t bytes, void **pointer) { return absent(); }
void sumac_offload_free(int device, void *pointer) {}
sumac_status sumac_offload_memcpy(struct sumac_array to, struct sumac_array from, size_t bytes) {
  return absent();
}
sumac_status sumac_offload_open(int number, struct sumac_device **device) { return absent(); }
void sumac_offload_close(struct sumac_device *device) {}
sumac_status sumac_offload_reserve(struct sumac_device *device, enum sumac_device_buffer buffer,
                                   size_t bytes, void **data) {
  return absent();
}
sumac_status sumac_offload_reduce(struct sumac_device *device, const struct sumac_task *task,
                                  bool directive) {
  return absent();
}
sumac_status sumac_offload_flat(struct sumac_device *device, const struct sumac_op *op,
                                const void *x, int64_t count, const void **result) {
  return absent();
}
sumac_status sumac_offload_scan(struct sumac_device *device, const struct sumac_task *task) {
  return absent();
}
sumac_status sumac_offload_segments(struct sumac_device *device, const struct sumac_task *task,
                                    int64_t *bad_offset) {
  return absent();
}
sumac_status sumac_offload_copy(struct sumac_device *device, const struct sumac_copy *copy) {
  return absent();
}
sumac_status sumac_offload_select(struct sumac_device *device,
                                  const struct sumac_selection *selection, int64_t *count) {
  return absent();
}
sumac_status sumac_offload_many(struct sumac_device *device, const struct sumac_pass *pass,
                                double *results) {
  return absent();
}
sumac_status sumac_offload_topk(struct sumac_device *device, const struct sumac_topk_task *task) {
  return absent();
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
