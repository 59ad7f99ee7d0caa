#include "offload/runtime/devices.h"

#include "offload/runtime/mapping.h"
#include "src/core/error.h"
#include "src/core/float_mode.h"
#include "src/core/stack.h"
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

static const char built[] = SUMAC_STRING(SUMAC_KERNEL_ARCHS);
static const struct sumac_vendor *const vendors[] = {&sumac_nvidia, &sumac_amd};

static struct known_device {
  _Atomic bool known;
  bool usable;
  const struct sumac_vendor *vendor; /* NULL for a host device */
  uint64_t handle;
  struct sumac_gpu gpu;
} devices[SUMAC_MAX_DEVICES];

static _Atomic int device_count = -1;

struct sumac_settings sumac_device_settings;

bool sumac_configure_devices(struct sumac_settings *settings) {
  sumac_device_settings = *settings;
  return true;
}

/* No driver survives a fork. */
static void forget_devices(void) { device_count = 0; }

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, forget_devices);
}

/* libomptarget still counts its devices then, but runs every target region on the host. */
static bool is_offload_disabled(void) {
  const char *policy = getenv("OMP_TARGET_OFFLOAD"); /* NOLINT(concurrency-mt-unsafe) */
  return policy && strcasecmp(policy, "disabled") == 0;
}

int sumac_count_devices(void) {
  if (device_count < 0) {
    /* Here and in learn(), a driver starts up, which may compute. */
    const sumac_float_mode mode = sumac_enter_default_float_mode();
    device_count =
        is_offload_disabled() ? 0 : (int)sumac_lesser(omp_get_num_devices(), SUMAC_MAX_DEVICES);
    sumac_restore_float_mode(mode);
  }
  return device_count;
}

int sumac_default_device(void) { return sumac_count_devices() > 0 ? omp_get_default_device() : 0; }

static bool owner_of(const void *address, const struct sumac_vendor **vendor, uint64_t *handle) {
  for (size_t i = 0; i < sizeof vendors / sizeof *vendors; i++)
    if (vendors[i]->owner_of(address, handle)) {
      *vendor = vendors[i];
      return true;
    }
  return false;
}

/* OpenMP's numbers need not be the driver's, so ask the driver about memory from the device. NULL
 * if the device has none to give. */
static const struct known_device *learn(int number) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  struct known_device *device = &devices[number];
  if (device->known)
    return device;
  pthread_mutex_lock(&lock);
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  void *probe = device->known ? NULL : omp_target_alloc(1, number);
  if (probe) {
    if (owner_of(probe, &device->vendor, &device->handle))
      device->vendor->identify(device->handle, &device->gpu);
    else
      device->gpu = (struct sumac_gpu){"a host device", "host", 2};
    omp_target_free(probe, number);
    device->usable = sumac_lists_architecture(built, device->gpu.architecture);
    if (device->vendor && device->vendor->speed_up_waits && !sumac_device_settings.keep_wait_mode)
      device->vendor->speed_up_waits(device->handle);
    device->known = true;
  }
  sumac_restore_float_mode(mode);
  pthread_mutex_unlock(&lock);
  return device->known ? device : NULL;
}

bool sumac_is_usable_device(int device) {
  return device >= 0 && device < sumac_count_devices() && learn(device) && devices[device].usable;
}

sumac_status sumac_check_device(int device, const char *architectures) {
  if (device < 0 || device >= sumac_count_devices())
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "device %d is not there, as OpenMP offers %d; sumac-info may say why", device,
                      sumac_count_devices());
  const struct known_device *known = learn(device);
  if (!known)
    return sumac_fail(SUMAC_ERROR_MEMORY, "device %d is out of memory", device);
  const char *architecture = known->gpu.architecture;
  if (architectures ? sumac_lists_architecture(architectures, architecture) : known->usable)
    return SUMAC_OK;
  return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                    "device %d is %s, but the kernels are built for %s; rebuild with %s in "
                    "SUMAC_GPU_ARCHS",
                    device, architecture, architectures ? architectures : built, architecture);
}

const struct sumac_gpu *sumac_gpu_of(int device) { return &devices[device].gpu; }

void sumac_describe_devices(FILE *text) {
  const int count = sumac_count_devices();
  (void)fprintf(text, "Built for: %s\nDevices:%s\n", built, count ? "" : " none");
  for (int number = 0; number < count; number++) {
    const bool usable = sumac_check_device(number, NULL) == SUMAC_OK;
    const struct sumac_gpu *gpu = &devices[number].gpu;
    (void)fprintf(text, "  %d: %s, %s, %d multiprocessors%s%s%s\n", number, gpu->name,
                  gpu->architecture, gpu->multiprocessors,
                  number == sumac_default_device() ? " (default)" : "",
                  usable ? "" : "; unusable: ", usable ? "" : sumac_last_error());
  }
  if (is_offload_disabled())
    (void)fputs("OMP_TARGET_OFFLOAD=DISABLED hides every device. Unset it to use one.\n", text);
  else
    for (size_t i = 0; count == 0 && i < sizeof vendors / sizeof *vendors; i++)
      vendors[i]->explain_absence(text, built);
}

static sumac_status locate_allocation(const char *name, struct sumac_address *at,
                                      const struct sumac_vendor *vendor, uint64_t handle) {
  for (int number = 0; number < sumac_count_devices(); number++) {
    const struct known_device *device = learn(number);
    if (device && device->vendor == vendor && device->handle == handle) {
      at->device = number;
      return SUMAC_OK;
    }
  }
  return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                    "%s: it is on a GPU that OpenMP does not offer; sumac-info may say why", name);
}

sumac_status sumac_locate_address(const char *name, struct sumac_address *at, int64_t low,
                                  int64_t high, const sumac_view *view) {
  const struct sumac_vendor *vendor;
  uint64_t handle;
  /* Asking a driver takes longer than a short call on the CPU. */
  if (!sumac_is_on_stack(at->data) && owner_of(at->data, &vendor, &handle))
    return locate_allocation(name, at, vendor, handle);
  const int count = sumac_count_devices();
  int first = at->device == SUMAC_HOST ? sumac_default_device() : at->device;
  first = first >= 0 && first < count ? first : 0;
  at->device = SUMAC_HOST;
  sumac_status status = SUMAC_OK;
  for (int i = 0; view && !status && at->device == SUMAC_HOST && i < count; i++)
    status = sumac_follow_mapping(name, view, low, high, (first + i) % count, at);
  return status;
}
