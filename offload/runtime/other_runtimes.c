/* Any question starts the device that it is about. That takes memory there, and GCC's runtime ends
 * the process if OpenACC then comes to a device that OpenMP has started. No routine tells whether a
 * device has been started, so the questions wait for signs of it. */
#define _GNU_SOURCE
#include "offload/runtime/other_runtimes.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/objects.h"
#include "src/core/error.h"
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* NULL where the program has no such routine, or no use for it. Each thread looks for itself, and
 * so needs no lock. */
static _Thread_local struct runtime {
  uint64_t loads;
  bool is_main_thread, has_cuda_contexts, has_openacc_directives;
  void *(*acc_context)(void);
  void *(*acc_address)(const void *address);
  int (*count)(void), (*default_device)(void);
  int (*is_present)(const void *address, int device);
  void *(*mapped_address)(const void *address, int device);
  /* GCC's own. */
  void (*begin_data)(int device, size_t count, void **addresses, size_t *sizes, uint16_t *kinds);
  void (*end_data)(void);
  const char *(*property)(int device, int which);
} runtime;

/* Without a plug-in GCC's runtime has mapped nothing, and the library's own has been asked. */
static void *find_foreign(const char *name) {
  void *routine = dlsym(RTLD_DEFAULT, name);
  Dl_info owner;
  if (!routine || !dladdr(routine, &owner) || strstr(owner.dli_fname, "libgomp"))
    return NULL;
#ifdef SUMAC_KERNEL_ARCHS
  if (strstr(owner.dli_fname, "libomptarget.so"))
    return NULL;
#endif
  return routine;
}

static void look_for_runtimes(uint64_t loads) {
  const struct {
    void *routine;
    const char *name;
  } symbols[] = {{(void *)&runtime.acc_context, "acc_get_current_cuda_context"},
                 {(void *)&runtime.acc_address, "acc_deviceptr"},
                 {(void *)&runtime.count, "omp_get_num_devices"},
                 {(void *)&runtime.default_device, "omp_get_default_device"},
                 {(void *)&runtime.is_present, "omp_target_is_present"},
                 {(void *)&runtime.mapped_address, "omp_get_mapped_ptr"},
                 {(void *)&runtime.begin_data, "GOMP_target_data_ext"},
                 {(void *)&runtime.end_data, "GOMP_target_end_data"}};
  void *nvidia_plug_in = sumac_find_loaded("libgomp-plugin-nvptx");
  void *gcc = nvidia_plug_in || sumac_find_loaded("libgomp-plugin-gcn")
                  ? dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD)
                  : NULL;
  runtime = (struct runtime){.loads = loads,
                             .is_main_thread = gettid() == getpid(),
                             .has_cuda_contexts = gcc ? nvidia_plug_in != NULL : sumac_has_cuda(),
                             .has_openacc_directives = !gcc || sumac_program_names("GOACC_")};
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
    *(void **)symbols[i].routine =
        gcc ? dlsym(gcc, symbols[i].name) : find_foreign(symbols[i].name);
  if (nvidia_plug_in)
    *(void **)&runtime.property = dlsym(nvidia_plug_in, "GOMP_OFFLOAD_openacc_get_property");
  if (!runtime.count || !runtime.default_device ||
      (gcc && !sumac_program_names("GOMP_target") && !sumac_program_names("omp_target_associate")))
    runtime.is_present = NULL;
  /* LLVM's runtime has these two only as stubs. */
  if (!gcc)
    runtime.begin_data = NULL;
  /* GCC's OpenMP sees what its OpenACC has mapped, and may be asked whichever came first. */
  else if (runtime.is_present)
    runtime.has_openacc_directives = false;
}

static void *openacc_address(const void *address, int device) {
  (void)device;
  void *mapped = runtime.acc_address(address);
  return mapped == address ? NULL : mapped;
}

static int is_present_in_openacc(const void *address, int device) {
  return openacc_address(address, device) != NULL;
}

/* Gives the host's address where the device's cannot be had. GCC 12 has it only as a directive's
 * use_device_ptr clause. */
static void *openmp_address(const void *address, int device) {
  void *mapped = (void *)address;
  if (runtime.mapped_address) {
    mapped = runtime.mapped_address(address, device);
    return mapped == address ? NULL : mapped;
  }
  if (!runtime.is_present(address, device))
    return NULL;
  if (runtime.begin_data) {
    enum { USE_DEVICE_POINTER = 14 };
    runtime.begin_data(device, 1, &mapped, &(size_t){0}, &(uint16_t){USE_DEVICE_POINTER});
    runtime.end_data();
  }
  return mapped;
}

/* The plug-in can say which devices it has started, but crashes unless there is one. */
static bool is_known_to_be_started(int device) {
  enum { VENDOR = 0x10002 };
  return runtime.property && runtime.property(device, VENDOR);
}

static sumac_status follow_openmp(const struct sumac_stretch *stretch, void **mapped) {
  static _Atomic bool has_started_device;
  const int count = runtime.count();
  int first = runtime.default_device();
  int current;
  if (runtime.property && sumac_current_context() && sumac_cuda.current_gpu(&current) == 0)
    first = current;
  sumac_status status = SUMAC_OK;
  for (int i = 0; !status && !*mapped && first >= 0 && first < count && i < count; i++) {
    const struct sumac_mappings mappings = {runtime.is_present, openmp_address,
                                            (first + i) % count};
    if (runtime.property && has_started_device ? !is_known_to_be_started(mappings.device) : i > 0)
      continue;
    status = sumac_follow_mapping(stretch, mappings, mapped);
    if (runtime.property && !has_started_device)
      has_started_device = true;
  }
  if (*mapped != stretch->view->data)
    return status;
  *mapped = NULL;
  return sumac_fail(SUMAC_ERROR_PLACEMENT,
                    "%s: it is mapped, but its OpenMP runtime does not give the device's address; "
                    "pass that, from use_device_ptr or use_device_addr",
                    stretch->name);
}

sumac_status sumac_follow_other_runtimes(const struct sumac_stretch *stretch, void **mapped) {
  *mapped = NULL;
  const uint64_t loads = sumac_count_loads();
  if (loads != runtime.loads)
    look_for_runtimes(loads);
  if (!runtime.acc_address && !runtime.is_present)
    return SUMAC_OK;
  /* A runtime leaves its CUDA context on each thread that has used it. Any other thread than the
   * main one may be working on what another has mapped. */
  const bool shows_contexts = runtime.has_cuda_contexts && runtime.is_main_thread;
  if (shows_contexts && !sumac_current_context())
    return SUMAC_OK;
  const bool is_in_openacc = runtime.acc_context && runtime.acc_context();
  if (runtime.acc_address && (is_in_openacc || (runtime.has_openacc_directives &&
                                                !(shows_contexts && runtime.acc_context)))) {
    const sumac_status status = sumac_follow_mapping(
        stretch, (struct sumac_mappings){is_present_in_openacc, openacc_address, 0}, mapped);
    if (status || *mapped)
      return status;
  }
  return runtime.is_present ? follow_openmp(stretch, mapped) : SUMAC_OK;
}
