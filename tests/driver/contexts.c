/* Devices, contexts and memory. */
#include "stand_in.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stand_in_record stand_in_record;
static struct context primaries[GPUS];
static _Thread_local struct context *current;
static _Thread_local bool is_inside;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t numbers;

static struct allocation {
  struct allocation *next;
  char *data;
  size_t size;
  struct context *context;
  uint64_t number;
  enum kind { DEVICE, PINNED, MANAGED } kind;
} *allocations;

void enter(void) {
  require(!is_inside, "a host function has called it");
  pthread_mutex_lock(&lock);
  is_inside = true;
}

int leave(int error) {
  is_inside = false;
  pthread_mutex_unlock(&lock);
  return error;
}

struct context *current_context(void) {
  require(current && current->is_active, "the thread has no context that is active");
  return current;
}

int cuInit(unsigned flags) {
  (void)flags;
  enter();
  stand_in_record.inits++;
  return leave(0);
}

int cuGetErrorName(int error, const char **name) {
  *name = error == 700   ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : error == 701 ? "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"
                         : "CUDA_ERROR_UNKNOWN";
  return 0;
}

int cuDeviceGetCount(int *count) {
  *count = GPUS;
  return stand_in_record.inits ? 0 : NOT_INITIALIZED;
}

int cuDeviceGetName(char *name, int capacity, int gpu) {
  (void)snprintf(name, (size_t)capacity, "stand-in %d", gpu);
  return 0;
}

int architecture(void) {
  const char *chosen = getenv("STAND_IN_ARCHITECTURE");
  return chosen ? (int)strtol(chosen, NULL, 10) : ARCHITECTURE;
}

int cuDeviceGetAttribute(int *value, int attribute, int gpu) {
  enum { WARP_SIZE = 10, MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76, TEAM_BYTES = 81 };
  (void)gpu;
  *value = attribute == MULTIPROCESSORS ? 2 : 0;
  if (attribute == WARP_SIZE)
    *value = 32;
  if (attribute == MAJOR || attribute == MINOR)
    *value = attribute == MAJOR ? architecture() / 10 : architecture() % 10;
  /* The emulated kernels have no registers to ask about. */
  if (attribute == TEAM_BYTES && architecture() != 0)
    *value = MULTIPROCESSOR_BYTES;
  return 0;
}

static void start(struct context *context, int gpu) {
  if (context->is_active)
    return;
  *context = (struct context){.gpu = gpu, .is_active = true, .life = ++numbers};
  stand_in_record.active_contexts++;
}

static void release(struct allocation **link) {
  struct allocation *allocation = *link;
  *link = allocation->next;
  stand_in_record.device_bytes -= allocation->kind == PINNED ? 0 : allocation->size;
  free(allocation->data);
  free(allocation);
}

static int stop(struct context *context) {
  enter();
  if (context->is_active) {
    drop_context(context);
    for (struct allocation **link = &allocations; *link;)
      if ((*link)->context == context)
        release(link);
      else
        link = &(*link)->next;
    context->is_active = false;
    stand_in_record.active_contexts--;
  }
  return leave(0);
}

int cuDevicePrimaryCtxGetState(int gpu, unsigned *flags, int *active) {
  *flags = 0;
  *active = primaries[gpu].is_active;
  return 0;
}

int cuDevicePrimaryCtxSetFlags_v2(int gpu, unsigned flags) { return (void)gpu, (void)flags, 0; }

int cuDevicePrimaryCtxRetain(struct context **context, int gpu) {
  enter();
  start(*context = &primaries[gpu], gpu);
  return leave(0);
}

int cuDevicePrimaryCtxReset_v2(int gpu) { return stop(&primaries[gpu]); }

/* One handle serves all of a GPU, as a real one may come back for a new context. */
int cuCtxCreate_v2(struct context **context, unsigned flags, int gpu) {
  static struct context others[GPUS];
  (void)flags;
  enter();
  require(!others[gpu].is_active, "a GPU has one context besides its primary one");
  start(*context = current = &others[gpu], gpu);
  return leave(0);
}

int cuCtxDestroy_v2(struct context *context) {
  current = current == context ? NULL : current;
  return stop(context);
}

int cuCtxGetCurrent(struct context **context) {
  *context = current;
  return stand_in_record.inits ? 0 : NOT_INITIALIZED;
}

int cuCtxSetCurrent(struct context *context) {
  current = context;
  return 0;
}

int cuCtxGetDevice(int *gpu) {
  *gpu = current ? current->gpu : -1;
  return current ? 0 : INVALID_CONTEXT;
}

static int allocate(void **data, size_t size, enum kind kind) {
  enum { ALIGNMENT = 256, OUT_OF_MEMORY = 2, GARBAGE = 0xa5 };
  enter();
  if (!may_interrupt())
    return leave(CAPTURE_UNSUPPORTED);
  struct allocation *allocation = malloc(sizeof *allocation);
  if (!allocation || size >> 32 || posix_memalign(data, ALIGNMENT, size) != 0) {
    free(allocation);
    return leave(OUT_OF_MEMORY);
  }
  memset(*data, GARBAGE, size);
  *allocation = (struct allocation){allocations, *data, size, current_context(), ++numbers, kind};
  allocations = allocation;
  stand_in_record.device_bytes += kind == PINNED ? 0 : size;
  return leave(0);
}

int cuMemAlloc_v2(void **data, size_t size) { return allocate(data, size, DEVICE); }

int cuMemHostAlloc(void **data, size_t size, unsigned flags) {
  return (void)flags, allocate(data, size, PINNED);
}

int cuMemAllocManaged(void **data, size_t size, unsigned flags) {
  return (void)flags, allocate(data, size, MANAGED);
}

static struct allocation **find(const char *address) {
  struct allocation **link = &allocations;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->data >= (*link)->size)
    link = &(*link)->next;
  return link;
}

bool is_pageable(const void *address) { return !*find(address); }

int cuMemFree_v2(void *data) {
  enter();
  if (!may_interrupt())
    return leave(CAPTURE_UNSUPPORTED);
  require(*find(data) && (*find(data))->data == data, "that is not an allocation to free");
  run_context((*find(data))->context);
  release(find(data));
  return leave(0);
}

int cuMemGetAddressRange_v2(void **start, size_t *size, const void *address) {
  enter();
  const struct allocation *found = *find(address);
  require(found, "that is in no allocation");
  *start = found->data;
  *size = found->size;
  return leave(0);
}

int cuMemFreeHost(void *data) { return cuMemFree_v2(data); }

int cuPointerGetAttributes(unsigned count, const int *attributes, void **values,
                           const void *address) {
  enum { CONTEXT = 1, TYPE = 2, NUMBER = 7, IS_MANAGED = 8, ORDINAL = 9 };
  if (!stand_in_record.inits)
    return NOT_INITIALIZED;
  enter();
  const struct allocation *found = *find(address);
  for (unsigned i = 0; found && i < count; i++)
    if (attributes[i] == CONTEXT)
      *(void **)values[i] = found->context;
    else if (attributes[i] == NUMBER)
      *(uint64_t *)values[i] = found->number;
    else
      *(int *)values[i] = attributes[i] == TYPE         ? (found->kind == PINNED ? 1 : 2)
                          : attributes[i] == IS_MANAGED ? found->kind == MANAGED
                          : attributes[i] == ORDINAL    ? found->context->gpu
                                                        : 0;
  return leave(0);
}
