#include "cuda.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct cuda cuda;
static struct stand_in_record *record;

bool load_cuda(void) {
  static const struct {
    void *function;
    const char *name;
  } symbols[] = {
      {(void *)&cuda.init, "cuInit"},
      {(void *)&cuda.count, "cuDeviceGetCount"},
      {(void *)&cuda.retain_primary, "cuDevicePrimaryCtxRetain"},
      {(void *)&cuda.reset_primary, "cuDevicePrimaryCtxReset_v2"},
      {(void *)&cuda.primary_state, "cuDevicePrimaryCtxGetState"},
      {(void *)&cuda.create_context, "cuCtxCreate_v2"},
      {(void *)&cuda.destroy_context, "cuCtxDestroy_v2"},
      {(void *)&cuda.get_current, "cuCtxGetCurrent"},
      {(void *)&cuda.set_current, "cuCtxSetCurrent"},
      {(void *)&cuda.allocate, "cuMemAlloc_v2"},
      {(void *)&cuda.allocate_managed, "cuMemAllocManaged"},
      {(void *)&cuda.free, "cuMemFree_v2"},
      {(void *)&cuda.copy, "cuMemcpyAsync"},
      {(void *)&cuda.fill_words, "cuMemsetD32Async"},
      {(void *)&cuda.launch_on_host, "cuLaunchHostFunc"},
      {(void *)&cuda.create_stream, "cuStreamCreate"},
      {(void *)&cuda.destroy_stream, "cuStreamDestroy_v2"},
      {(void *)&cuda.wait, "cuStreamSynchronize"},
      {(void *)&cuda.begin_capture, "cuStreamBeginCapture_v2"},
      {(void *)&cuda.end_capture, "cuStreamEndCapture"},
      {(void *)&cuda.instantiate, "cuGraphInstantiateWithFlags"},
      {(void *)&cuda.launch_graph, "cuGraphLaunch"},
      {(void *)&cuda.destroy_graph, "cuGraphDestroy"},
      {(void *)&cuda.destroy_executable, "cuGraphExecDestroy"},
  };
  static bool has_tried;
  void *library = has_tried ? NULL : dlopen("libcuda.so.1", RTLD_NOW);
  has_tried = true;
  for (int i = 0; library && i < COUNT_OF(symbols); i++)
    *(void **)symbols[i].function = dlsym(library, symbols[i].name);
  if (library)
    record = dlsym(library, "stand_in_record");
  return cuda.init != NULL;
}

struct stand_in_record *stand_in(void) { return load_cuda() ? record : NULL; }

void *use_gpu(int gpu) {
  int count = 0;
  if (!load_cuda() || cuda.init(0) || cuda.count(&count) || gpu >= count)
    skip_because(gpu ? "there are too few NVIDIA GPUs" : "there is no NVIDIA GPU");
  void *context = NULL;
  assert_false(cuda.retain_primary(&context, gpu));
  assert_false(cuda.set_current(context));
  return context;
}

void *current_cuda_context(void) {
  void *context = NULL;
  assert_false(cuda.get_current(&context));
  return context;
}

void *make_stream(void) {
  enum { NON_BLOCKING = 1 };
  void *stream = NULL;
  assert_false(cuda.create_stream(&stream, NON_BLOCKING));
  return stream;
}

void *end_capture(void *stream) {
  void *graph = NULL;
  void *executable = NULL;
  assert_int_equal(cuda.end_capture(stream, &graph), 0);
  assert_int_equal(cuda.instantiate(&executable, graph, 0), 0);
  assert_int_equal(cuda.destroy_graph(graph), 0);
  return executable;
}

bool runs_ahead(void) {
  const char *runtime = getenv("SUMAC_RUNTIME");
  return !runtime || strcmp(runtime, "openmp") != 0;
}
