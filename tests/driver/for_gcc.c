/* What GCC's runtime needs besides, to map data. CMakeLists.txt names what it only looks for. */
#include "stand_in.h"

#include <string.h>

int cuCtxGetCurrent(struct context **context);
int cuCtxSetCurrent(struct context *context);

int absent(void) {
  require(false, "it lacks that function");
  return 0;
}

int cuDriverGetVersion(int *version) { return *version = 12060, 0; }
int cuDeviceGet(int *device, int gpu) { return *device = gpu, 0; }
int cuGetErrorString(int error, const char **text) { return (void)error, *text = "an error", 0; }

/* GCC never has more than one context on the stack. */
int cuCtxPushCurrent_v2(struct context *context) { return cuCtxSetCurrent(context); }
int cuCtxPopCurrent_v2(struct context **context) {
  return cuCtxGetCurrent(context) + cuCtxSetCurrent(NULL);
}

int cuMemcpy(void *to, const void *from, size_t size) {
  enter();
  run_context(current_context());
  memcpy(to, from, size);
  return leave(0);
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) { return cuMemcpy(to, from, size); }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) { return cuMemcpy(to, from, size); }
