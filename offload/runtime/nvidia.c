#include "offload/runtime/cuda.h"
#include "offload/runtime/vendor.h"
#include <unistd.h>

/* Before anything has started the driver this fails, and rightly: no address is a GPU's then. */
static bool find_holder(const void *address, struct sumac_holder *holder) {
  static const int attributes[] = {SUMAC_CUDA_POINTER_MEMORY_TYPE, SUMAC_CUDA_POINTER_IS_MANAGED,
                                   SUMAC_CUDA_POINTER_DEVICE_ORDINAL, SUMAC_CUDA_POINTER_CONTEXT};
  unsigned type = 0;
  unsigned managed = 0;
  int ordinal = 0;
  void *values[] = {&type, &managed, &ordinal, (void *)&holder->context};
  if (sumac_cuda.pointer_attributes(4, attributes, values, address) != 0)
    return false;
  holder->gpu = (uint64_t)ordinal;
  holder->is_managed = managed;
  return type == SUMAC_CUDA_MEMORY_TYPE_DEVICE || managed;
}

static int attribute_of(uint64_t handle, int attribute) {
  int value = 0;
  sumac_cuda.attribute(&value, attribute, (int)handle);
  return value;
}

static void identify(uint64_t handle, struct sumac_gpu *gpu) {
  sumac_cuda.name(gpu->name, sizeof gpu->name, (int)handle);
  gpu->multiprocessors = attribute_of(handle, SUMAC_CUDA_MULTIPROCESSORS);
  gpu->team_bytes = attribute_of(handle, SUMAC_CUDA_TEAM_BYTES_OF_MULTIPROCESSOR);
  gpu->reads_any_memory = attribute_of(handle, SUMAC_CUDA_PAGEABLE_MEMORY_ACCESS);
  const int major = attribute_of(handle, SUMAC_CUDA_MAJOR);
  /* No GPU has a major of 0. The tests' driver has, to run the emulated kernels. */
  (void)snprintf(gpu->architecture, sizeof gpu->architecture, major ? "sm_%d%d" : "host", major,
                 attribute_of(handle, SUMAC_CUDA_MINOR));
}

static void explain_absence(FILE *text, const char *built, const char *obstacle) {
  int count = 0;
  int error = sumac_has_cuda() ? sumac_cuda.init(0) : -1;
  if (error == 0)
    sumac_cuda.count(&count);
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
    sumac_explain_gpu(
        text, &gpu, built,
        obstacle ? obstacle
                 : "libomptarget refused the image. LLVM 19 reads only what CUDA 12's assembler "
                   "writes, and the driver must be as new as that assembler");
  }
}

const struct sumac_vendor sumac_nvidia = {"libcuda.so.1", sumac_has_cuda, find_holder, identify,
                                          explain_absence};
