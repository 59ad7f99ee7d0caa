/* The CUDA driver API, as far as Sumac needs it. The numbers are those of cuda.h. */
#include "offload/runtime/vendor.h"
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

enum {
  POINTER_MEMORY_TYPE = 2,
  POINTER_IS_MANAGED = 8,
  POINTER_DEVICE_ORDINAL = 9,
  MEMORY_TYPE_DEVICE = 2,
  DEVICE_MULTIPROCESSORS = 16,
  DEVICE_MAJOR = 75,
  DEVICE_MINOR = 76,
  SCHEDULING_BITS = 7,
  SCHEDULE_BLOCKING = 4
};

static struct {
  int (*init)(unsigned flags);
  int (*count)(int *count);
  int (*name)(char *name, int capacity, int device);
  int (*attribute)(int *value, int attribute, int device);
  int (*pointer_attributes)(unsigned count, const int *attributes, void **values,
                            uintptr_t address);
  int (*context_state)(int device, unsigned *flags, int *active);
  int (*set_context_flags)(int device, unsigned flags);
} cuda;

static void open_driver(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library)
    return;
  *(void **)&cuda.init = dlsym(library, "cuInit");
  *(void **)&cuda.count = dlsym(library, "cuDeviceGetCount");
  *(void **)&cuda.name = dlsym(library, "cuDeviceGetName");
  *(void **)&cuda.attribute = dlsym(library, "cuDeviceGetAttribute");
  *(void **)&cuda.pointer_attributes = dlsym(library, "cuPointerGetAttributes");
  *(void **)&cuda.context_state = dlsym(library, "cuDevicePrimaryCtxGetState");
  *(void **)&cuda.set_context_flags = dlsym(library, "cuDevicePrimaryCtxSetFlags_v2");
}

static bool has_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_driver);
  return cuda.set_context_flags != NULL;
}

static bool owner_of(const void *address, uint64_t *handle) {
  static const int attributes[] = {POINTER_MEMORY_TYPE, POINTER_IS_MANAGED, POINTER_DEVICE_ORDINAL};
  unsigned type = 0;
  unsigned managed = 0;
  int ordinal = 0;
  void *values[] = {&type, &managed, &ordinal};
  if (!has_driver() || cuda.pointer_attributes(3, attributes, values, (uintptr_t)address) != 0)
    return false;
  *handle = (uint64_t)ordinal;
  return type == MEMORY_TYPE_DEVICE || managed;
}

static void identify(uint64_t handle, struct sumac_gpu *gpu) {
  int major = 0;
  int minor = 0;
  cuda.name(gpu->name, sizeof gpu->name, (int)handle);
  cuda.attribute(&gpu->multiprocessors, DEVICE_MULTIPROCESSORS, (int)handle);
  cuda.attribute(&major, DEVICE_MAJOR, (int)handle);
  cuda.attribute(&minor, DEVICE_MINOR, (int)handle);
  (void)snprintf(gpu->architecture, sizeof gpu->architecture, "sm_%d%d", major, minor);
}

/* libomptarget asks for blocking waits, which add 20 to 150 microseconds to a call. */
static void speed_up_waits(uint64_t handle) {
  unsigned flags = 0;
  int active = 0;
  if (cuda.context_state((int)handle, &flags, &active) == 0 &&
      (flags & SCHEDULING_BITS) == SCHEDULE_BLOCKING)
    cuda.set_context_flags((int)handle, flags & ~(unsigned)SCHEDULING_BITS);
}

static void explain_absence(FILE *text, const char *built) {
  int count = 0;
  int error = has_driver() ? cuda.init(0) : -1;
  if (error == 0)
    cuda.count(&count);
  if (count == 0 && access("/dev/nvidiactl", F_OK) == 0) {
    if (error < 0)
      (void)fputs("An NVIDIA GPU is present, but libcuda.so.1 does not load. Add the driver's "
                  "folder to LD_LIBRARY_PATH.\n",
                  text);
    else
      (void)fprintf(text,
                    "An NVIDIA GPU is present, but its driver offers none (CUDA error %d). Check "
                    "nvidia-smi and CUDA_VISIBLE_DEVICES.\n",
                    error);
  }
  for (int ordinal = 0; ordinal < count; ordinal++) {
    struct sumac_gpu gpu = {0};
    identify((uint64_t)ordinal, &gpu);
    sumac_explain_gpu(text, &gpu, built,
                      "libomptarget refused the image. LLVM 19 reads only what CUDA 12's assembler "
                      "writes, and the driver must be as new as that assembler");
  }
}

const struct sumac_vendor sumac_nvidia = {owner_of, identify, speed_up_waits, explain_absence};
