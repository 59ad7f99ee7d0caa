#include "offload/runtime/devices.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/objects.h"
#include "offload/runtime/openmp.h"
#include "src/core/callers_openmp.h"
#include "src/core/error.h"
#include "src/core/float_mode.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

static const char built[] = SUMAC_STRING(SUMAC_KERNEL_ARCHS);

static struct sumac_known_device devices[SUMAC_MAX_DEVICES];
static _Atomic bool is_known[SUMAC_MAX_DEVICES];
static _Atomic int device_count = -1;
static bool is_offload_disabled, may_hold_data, is_forked;

struct sumac_settings sumac_device_settings;

static bool is_built_for_host(void) { return sumac_fit_of(built, "host"); }

bool sumac_has_code_for(int device, const char *architectures) {
  return sumac_fit_of(architectures, devices[device].gpu.architecture) >=
         (sumac_is_direct(device) ? SUMAC_FITS_AS_PTX : SUMAC_FITS);
}

bool sumac_configure_devices(struct sumac_settings *settings) {
  /* The reduction clause needs a runtime of OpenMP's. */
  settings->through_openmp |= settings->directive;
  sumac_device_settings = *settings;
  /* libomptarget still counts its devices then, but runs every target region on the host. */
  const char *policy = getenv("OMP_TARGET_OFFLOAD"); /* NOLINT(concurrency-mt-unsafe) */
  is_offload_disabled = policy && strcasecmp(policy, "disabled") == 0;
  may_hold_data =
      !is_forked && (is_offload_disabled ? sumac_has_driver(true)
                                         : is_built_for_host() || sumac_has_driver(false));
  return true;
}

bool sumac_devices_may_hold_data(void) { return may_hold_data; }

static _Thread_local bool has_started;

static void note_start(void) { has_started = device_count >= 0 || sumac_has_openmp(); }

/* No driver survives a fork, but a child may be the first to start one. */
static void forget_devices(void) {
  if (!has_started)
    return;
  device_count = 0;
  may_hold_data = false;
  is_forked = true;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(note_start, NULL, forget_devices);
}

int sumac_count_openmp_devices(void) {
  return may_hold_data && !is_offload_disabled && sumac_has_openmp() ? sumac_openmp.count() : 0;
}

static void identify(const struct sumac_vendor *vendor, uint64_t handle, int number) {
  struct sumac_known_device *device = &devices[number];
  *device =
      (struct sumac_known_device){.vendor = vendor,
                                  .handle = handle,
                                  .gpu = {"a host device", "host", 2, .reads_any_memory = true}};
  if (vendor)
    vendor->identify(handle, &device->gpu);
  device->usable = sumac_has_code_for(number, built);
}

/* 0 unless the library has code for one of them. No context is made. */
static int count_cuda_devices(void) {
  int count = 0;
  if (!sumac_has_cuda() || sumac_cuda.init(0) != 0 || sumac_cuda.count(&count) != 0)
    return 0;
  count = (int)sumac_lesser(count, SUMAC_MAX_DEVICES);
  bool has_usable = false;
  for (int number = 0; number < count; number++) {
    identify(&sumac_nvidia, (uint64_t)number, number);
    has_usable |= devices[number].usable;
  }
  for (int number = 0; has_usable && number < count; number++)
    is_known[number] = true;
  return has_usable ? count : 0;
}

/* Why libomptarget was not shown the library's code, or NULL. */
static const char *obstacle;

/* For when the program's OpenMP offers none. If the program has device code, none of that suits a
 * GPU here, and libomptarget does not survive a device that only some code has an image for: it
 * aborts in the program's next region, or runs the library's kernels on the host. */
static int count_devices_with_own_code(void) {
  if (sumac_has_openmp() && sumac_program_names("__tgt_register_lib"))
    obstacle = "the program has device code of its own, but none that libomptarget takes for this "
               "GPU. Compile all of that with Sumac's kernel flags";
  else if (!sumac_start_openmp())
    obstacle = "libomptarget does not load. Add the folder of LLVM's libraries to LD_LIBRARY_PATH";
  return obstacle ? 0 : sumac_openmp.count();
}

/* A program that offloads has numbered the devices already. */
static int find_devices(void) {
  if (!may_hold_data || is_offload_disabled)
    return 0;
  int count = sumac_count_openmp_devices();
  if (count == 0 && !sumac_device_settings.through_openmp)
    count = count_cuda_devices();
  if (count == 0 &&
      (is_built_for_host() || sumac_amd.loads() || sumac_device_settings.through_openmp))
    count = count_devices_with_own_code();
  return (int)sumac_lesser(count, SUMAC_MAX_DEVICES);
}

static void count_devices(void) {
  /* Here and in learn(), a driver starts up, which may compute. */
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  device_count = find_devices();
  sumac_restore_float_mode(mode);
}

int sumac_count_devices(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (device_count < 0)
    pthread_once(&once, count_devices);
  return device_count;
}

int sumac_default_device(void) { return sumac_count_devices() > 0 ? omp_get_default_device() : 0; }

const struct sumac_known_device *sumac_known_device(int device) { return &devices[device]; }

bool sumac_is_direct(int device) {
  return devices[device].vendor == &sumac_nvidia && !sumac_device_settings.through_openmp;
}

/* OpenMP's numbers need not be the driver's, so ask the driver about memory from the device. NULL
 * if the device has none to give. */
static const struct sumac_known_device *learn(int number) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  if (is_known[number])
    return &devices[number];
  pthread_mutex_lock(&lock);
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  void *context = sumac_current_context();
  void *probe = is_known[number] ? NULL : sumac_openmp.allocate(1, number);
  if (probe) {
    struct sumac_holder holder;
    const bool is_gpu = sumac_find_holder(probe, &holder);
    identify(is_gpu ? holder.vendor : NULL, holder.gpu, number);
    sumac_openmp.free(probe, number);
    if (!sumac_is_direct(number))
      sumac_start_openmp();
    is_known[number] = true;
  }
  sumac_restore_context(context);
  sumac_restore_float_mode(mode);
  pthread_mutex_unlock(&lock);
  return is_known[number] ? &devices[number] : NULL;
}

int sumac_number_of_gpu(const struct sumac_vendor *vendor, uint64_t handle) {
  const int count = sumac_count_devices();
  /* The driver's number is the likeliest, and learning of a device loads code onto it. */
  const int first = handle < (uint64_t)count ? (int)handle : 0;
  for (int i = 0; i < count; i++) {
    const int number = i == 0 ? first : i - (i <= first);
    const struct sumac_known_device *device = learn(number);
    if (device && device->vendor == vendor && device->handle == handle)
      return number;
  }
  return SUMAC_HOST;
}

bool sumac_is_usable_device(int device) {
  return device >= 0 && device < sumac_count_devices() && learn(device) && devices[device].usable;
}

sumac_status sumac_check_device(int device, const char *architectures) {
  if (device < 0 || device >= sumac_count_devices())
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "device %d is not there, as there are %d; sumac-info may say why", device,
                      sumac_count_devices());
  const struct sumac_known_device *known = learn(device);
  if (!known)
    return sumac_fail(SUMAC_ERROR_MEMORY, "device %d is out of memory", device);
  const char *architecture = known->gpu.architecture;
  if (architectures ? sumac_has_code_for(device, architectures) : known->usable)
    return SUMAC_OK;
  return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                    "device %d is %s, but the kernels are built for %s; rebuild with %s in "
                    "SUMAC_GPU_ARCHS",
                    device, architecture, architectures ? architectures : built, architecture);
}

void sumac_describe_devices(FILE *text) {
  const int count = sumac_count_devices();
  (void)fprintf(text, "Built for: %s\nDevices:%s\n", built, count ? "" : " none");
  for (int number = 0; number < count; number++) {
    const bool usable = sumac_check_device(number, NULL) == SUMAC_OK;
    const struct sumac_gpu *gpu = &devices[number].gpu;
    (void)fprintf(text, "  %d: %s, %s%s, %d multiprocessors%s%s%s\n", number, gpu->name,
                  gpu->architecture,
                  sumac_fit_of(built, gpu->architecture) == SUMAC_FITS_AS_PTX ? " through PTX" : "",
                  gpu->multiprocessors, number == sumac_default_device() ? " (default)" : "",
                  usable ? "" : "; unusable: ", usable ? "" : sumac_last_error());
  }
  if (is_offload_disabled)
    (void)fputs("OMP_TARGET_OFFLOAD=DISABLED hides every device. Unset it to use one.\n", text);
  else if (count == 0)
    sumac_explain_absence(text, built, obstacle);
}
