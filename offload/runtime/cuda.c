#include "offload/runtime/cuda.h"

#include "src/core/error.h"
#include <dlfcn.h>
#include <pthread.h>

struct sumac_cuda sumac_cuda;
static bool is_loaded;

static void load(void) {
  static const struct {
    void *function;
    const char *name;
  } symbols[] = {
      {(void *)&sumac_cuda.init, "cuInit"},
      {(void *)&sumac_cuda.error_name, "cuGetErrorName"},
      {(void *)&sumac_cuda.count, "cuDeviceGetCount"},
      {(void *)&sumac_cuda.name, "cuDeviceGetName"},
      {(void *)&sumac_cuda.attribute, "cuDeviceGetAttribute"},
      {(void *)&sumac_cuda.pointer_attributes, "cuPointerGetAttributes"},
      {(void *)&sumac_cuda.primary_state, "cuDevicePrimaryCtxGetState"},
      {(void *)&sumac_cuda.set_primary_flags, "cuDevicePrimaryCtxSetFlags_v2"},
      {(void *)&sumac_cuda.retain_primary, "cuDevicePrimaryCtxRetain"},
      {(void *)&sumac_cuda.get_current, "cuCtxGetCurrent"},
      {(void *)&sumac_cuda.set_current, "cuCtxSetCurrent"},
      {(void *)&sumac_cuda.current_gpu, "cuCtxGetDevice"},
      {(void *)&sumac_cuda.allocate, "cuMemAlloc_v2"},
      {(void *)&sumac_cuda.free, "cuMemFree_v2"},
      {(void *)&sumac_cuda.allocate_pinned, "cuMemHostAlloc"},
      {(void *)&sumac_cuda.free_pinned, "cuMemFreeHost"},
      {(void *)&sumac_cuda.copy, "cuMemcpyAsync"},
      {(void *)&sumac_cuda.fill_words, "cuMemsetD32Async"},
      {(void *)&sumac_cuda.load_module, "cuModuleLoadData"},
      {(void *)&sumac_cuda.get_function, "cuModuleGetFunction"},
      {(void *)&sumac_cuda.function_attribute, "cuFuncGetAttribute"},
      {(void *)&sumac_cuda.set_function_attribute, "cuFuncSetAttribute"},
      {(void *)&sumac_cuda.launch, "cuLaunchKernel"},
      {(void *)&sumac_cuda.launch_on_host, "cuLaunchHostFunc"},
      {(void *)&sumac_cuda.create_stream, "cuStreamCreate"},
      {(void *)&sumac_cuda.destroy_stream, "cuStreamDestroy_v2"},
      {(void *)&sumac_cuda.context_of_stream, "cuStreamGetCtx"},
      {(void *)&sumac_cuda.query_stream, "cuStreamQuery"},
      {(void *)&sumac_cuda.wait_for_stream, "cuStreamSynchronize"},
      {(void *)&sumac_cuda.exchange_capture_mode, "cuThreadExchangeStreamCaptureMode"},
      {(void *)&sumac_cuda.capture_info, "cuStreamGetCaptureInfo_v2"},
      {(void *)&sumac_cuda.create_user_object, "cuUserObjectCreate"},
      {(void *)&sumac_cuda.give_to_graph, "cuGraphRetainUserObject"},
  };
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  is_loaded = library;
  for (size_t i = 0; is_loaded && i < sizeof symbols / sizeof *symbols; i++) {
    void *found = dlsym(library, symbols[i].name);
    *(void **)symbols[i].function = found;
    is_loaded = found;
  }
}

bool sumac_has_cuda(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return is_loaded;
}

sumac_status sumac_cuda_status(int error, const char *action) {
  if (!error)
    return SUMAC_OK;
  const char *name = NULL;
  sumac_cuda.error_name(error, &name);
  return sumac_fail(error == SUMAC_CUDA_OUT_OF_MEMORY ? SUMAC_ERROR_MEMORY : SUMAC_ERROR_FAULT,
                    "device: %s failed with %s (%d)", action, name ? name : "an unknown error",
                    error);
}

void *sumac_current_context(void) {
  void *context = NULL;
  return sumac_has_cuda() && sumac_cuda.get_current(&context) == 0 ? context : NULL;
}

void sumac_restore_context(void *context) {
  if (sumac_current_context() != context)
    sumac_cuda.set_current(context);
}
