#include "offload/runtime/regions.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/images.h"
#include "offload/runtime/openmp.h"
#include "offload/runtime/order.h"
#include "src/core/error.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 63 };

SUMAC_WRAPPER const char sumac_link_with_the_kernel_flags = 0;

/* The launch that this thread is in the middle of. */
static _Thread_local struct attempt {
  struct sumac_device *device;
  sumac_status status;
  int *team_bytes; /* if not NULL, nothing is launched, and this gets the kernel's room */
  int threads;     /* of a team that has that room */
} *attempt;

static sumac_status function_of(struct sumac_device *device, const void *region,
                                struct sumac_cached_function **found) {
  if (device->removed_binaries != sumac_removed_binaries) {
    device->removed_binaries = sumac_removed_binaries;
    memset(device->functions, 0, sizeof device->functions);
  }
  struct sumac_cached_function *cached = *found =
      &device->functions[(uintptr_t)region % SUMAC_CACHED_FUNCTIONS];
  if (cached->region == region)
    return SUMAC_OK;
  const sumac_status status =
      sumac_find_function(region, device->context.owner,
                          sumac_known_device(device->number)->gpu.architecture, &cached->function);
  cached->region = status ? NULL : region;
  cached->team_bytes = 0;
  return status;
}

/* Shares a multiprocessor's team memory among as many teams as its registers hold. A kernel must
 * be told that it may take more than 48 KiB. Every thread tells it the same. */
static sumac_status make_room(struct sumac_device *device, int threads,
                              struct sumac_cached_function *cached) {
  enum { REGISTERS = 1 << 16, REGISTER_GRAIN = 8, DRIVER_BYTES = 1 << 10, GRAIN = 1 << 10 };
  int registers = 0, fixed = 0;
  void *previous = sumac_turn_to(device);
  int error =
      sumac_cuda.function_attribute(&registers, SUMAC_CUDA_FUNCTION_REGISTERS, cached->function);
  if (!error)
    error = sumac_cuda.function_attribute(&fixed, SUMAC_CUDA_FUNCTION_STATIC_TEAM_BYTES,
                                          cached->function);
  const int64_t each = sumac_pieces(sumac_greater(registers, 1), REGISTER_GRAIN) * REGISTER_GRAIN;
  const int64_t resident =
      sumac_lesser(REGISTERS / each, device->tuning.tiles.resident_teams * SUMAC_TEAM_THREADS);
  const int64_t teams = sumac_greater(resident / threads, 1);
  const int room =
      (int)(sumac_known_device(device->number)->gpu.team_bytes / teams / GRAIN * GRAIN) -
      DRIVER_BYTES - fixed;
  if (!error && room > device->tuning.tiles.team_bytes)
    error = sumac_cuda.set_function_attribute(cached->function, SUMAC_CUDA_FUNCTION_MOST_TEAM_BYTES,
                                              room);
  sumac_turn_back(device, previous);
  if (!error)
    cached->team_bytes = (int)sumac_greater(room, device->tuning.tiles.team_bytes);
  return sumac_cuda_status(error, "loading a kernel");
}

/* A bare kernel takes a word for each argument, after one that only a reduction clause reads. */
static sumac_status launch_directly(const struct sumac_device *device, void *function,
                                    const struct sumac_clang_launch *launch) {
  void *words[1 + MOST_ARGUMENTS];
  words[0] = NULL;
  for (uint32_t i = 0; i < launch->count; i++) {
    if (i == MOST_ARGUMENTS || (launch->types[i] & SUMAC_CLANG_LITERAL) != SUMAC_CLANG_LITERAL)
      return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "op: its kernel has an argument that is mapped");
    words[1 + i] = launch->bases[i];
  }
  size_t bytes = (1 + launch->count) * sizeof *words;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's keys are small numbers. */
  void *extra[] = {(void *)SUMAC_CUDA_LAUNCH_BUFFER, (void *)words,
                   (void *)SUMAC_CUDA_LAUNCH_BUFFER_SIZE, &bytes, NULL};
  return sumac_cuda_status(sumac_cuda.launch(function, launch->teams[0], 1, 1, launch->threads[0],
                                             1, 1, launch->team_bytes, device->stream, NULL, extra),
                           "launching a kernel");
}

bool sumac_take_region(const void *region, const struct sumac_clang_launch *launch) {
  struct attempt *own = attempt;
  if (!own)
    return false;
  struct sumac_device *device = own->device;
  struct sumac_cached_function *cached;
  own->status = function_of(device, region, &cached);
  const bool is_loaded = !own->status && cached->function;
  if (own->team_bytes) {
    if (is_loaded && !cached->team_bytes)
      own->status = make_room(device, own->threads, cached);
    *own->team_bytes = (int)sumac_greater(*own->team_bytes, cached->team_bytes);
    return true;
  }
  if (is_loaded) {
    own->status = launch_directly(device, cached->function, launch);
    return true;
  }
  if (!own->status && sumac_is_recording(device))
    own->status = sumac_fail(SUMAC_ERROR_UNSUPPORTED,
                             "op: it cannot be captured, as it is linked with device code that has "
                             "variables; move it to a shared library that has none");
  if (!own->status)
    own->status = sumac_drain_stream(device);
  return own->status;
}

int sumac_wrap_launch(void *location, int64_t device, int32_t teams, int32_t threads,
                      const void *region, struct sumac_clang_launch *launch) {
  return sumac_take_region(region, launch)
             ? 0
             : sumac_openmp.launch(location, device, teams, threads, region, launch);
}

#ifdef SUMAC_EMULATE_LANES
/* An emulated kernel is a function of the host's, so a stream takes it as that. A graph may run it
 * many times, and keeps it. */
struct emulated_launch {
  sumac_launcher *launcher;
  struct sumac_grid grid;
  struct sumac_launch launch;
  bool is_kept;
};

static void emulate(void *data) {
  struct emulated_launch *emulated = data;
  if (emulated->launcher(&emulated->grid, &emulated->launch))
    abort();
  if (!emulated->is_kept)
    free(emulated);
}

static sumac_status launch_on_stream(struct sumac_device *device, sumac_launcher *launcher,
                                     struct sumac_grid grid, const struct sumac_launch *launch) {
  struct emulated_launch *emulated = malloc(sizeof *emulated);
  if (!emulated)
    return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of host memory");
  *emulated = (struct emulated_launch){launcher, grid, *launch, sumac_is_recording(device)};
  const int error = sumac_cuda.launch_on_host(device->stream, emulate, emulated);
  if (error)
    free(emulated);
  return sumac_cuda_status(error, "launching a kernel");
}
#else
static sumac_status launch_on_stream(struct sumac_device *device, sumac_launcher *launcher,
                                     struct sumac_grid grid, const struct sumac_launch *launch) {
  struct attempt own = {device, SUMAC_OK, NULL, 0};
  attempt = &own;
  launcher(&grid, launch);
  attempt = NULL;
  return own.status;
}
#endif

sumac_status sumac_launch(struct sumac_device *device, sumac_launcher *launcher,
                          struct sumac_grid grid, struct sumac_launch *launch) {
  launch->halt = device->context.checks ? &device->handover->halt : NULL;
  void *previous = sumac_turn_to(device);
  sumac_status status = device->is_direct ? launch_on_stream(device, launcher, grid, launch)
                                          : sumac_drain_stream(device);
  if (!status && !device->is_direct)
    status = launcher(&grid, launch);
  /* libomptarget may have launched it, and then has made its own context current. */
  if (device->cuda_context)
    sumac_restore_context(previous);
  return status;
}

sumac_status sumac_ask_team_bytes(struct sumac_device *device, sumac_launcher *launcher,
                                  int threads, int *team_bytes) {
  *team_bytes = device->tuning.tiles.team_bytes;
  if (!device->is_direct || sumac_known_device(device->number)->gpu.team_bytes == 0)
    return SUMAC_OK;
  struct attempt own = {device, SUMAC_OK, team_bytes, threads};
  attempt = &own;
  launcher(&(struct sumac_grid){device->number, 1, 0, threads}, &(struct sumac_launch){0});
  attempt = NULL;
  return own.status;
}
