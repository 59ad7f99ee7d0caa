#include "offload/runtime/streams.h"

#include "offload/runtime/cuda.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/order.h"
#include "offload/runtime/owners.h"
#include "src/core/error.h"
#include <dlfcn.h>
#include <stdatomic.h>

typedef int hip_function(void *stream);
static hip_function *_Atomic hip_wait, *_Atomic hip_query;
enum { HIP_NOT_READY = 600 };

/* A program that has a HIP stream has loaded HIP, though perhaps not globally. */
static bool find_hip(void) {
  static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                      "libamdhip64.so"};
  for (size_t i = 0; !hip_wait && i < sizeof names / sizeof *names; i++) {
    void *library = dlopen(names[i], RTLD_NOW | RTLD_NOLOAD);
    if (library) {
      hip_query = (hip_function *)dlsym(library, "hipStreamQuery");
      hip_wait = (hip_function *)dlsym(library, "hipStreamSynchronize");
    }
  }
  return hip_wait && hip_query;
}

/* A default stream is that of the thread's context. A thread with none gets the default device. */
static sumac_status adopt_cuda(struct sumac_ordering *ordering) {
  void *previous = sumac_current_context();
  void *context = previous;
  int error = (uintptr_t)ordering->stream > SUMAC_CUDA_STREAM_PER_THREAD
                  ? sumac_cuda.context_of_stream(ordering->stream, &context)
                  : 0;
  if (!error && context) {
    int ordinal = 0;
    sumac_restore_context(context);
    error = sumac_cuda.current_gpu(&ordinal);
    sumac_restore_context(previous);
    ordering->device = sumac_number_of_gpu(&sumac_nvidia, (uint64_t)ordinal);
  }
  if (error)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "stream: CUDA does not know it (error %d)", error);
  sumac_status status = sumac_check_device(ordering->device, NULL);
  if (status)
    return status;
  ordering->owner = sumac_find_owner(ordering->device, context);
  struct sumac_visit visit;
  status = sumac_enter(ordering->owner, &visit);
  if (!status) {
    ordering->life = sumac_life_of(ordering->owner);
    sumac_leave(&visit);
  }
  return status;
}

static sumac_status adopt(struct sumac_ordering *ordering) {
  ordering->device = sumac_default_device();
  const sumac_status status = sumac_check_device(ordering->device, NULL);
  if (ordering->device >= 0 && ordering->device < sumac_count_devices() &&
      sumac_known_device(ordering->device)->vendor == &sumac_nvidia)
    return adopt_cuda(ordering);
  if (status)
    return status;
  ordering->device = SUMAC_HOST;
  return find_hip()
             ? SUMAC_OK
             : sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                          "stream: no device is NVIDIA's, and the program has not loaded HIP");
}

/* The stream has gone with its context, so the driver must not be shown it. */
static sumac_status turn_to_stream(const struct sumac_ordering *ordering, void **previous) {
  if (sumac_life_of(ordering->owner) != ordering->life)
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "q: the context of its stream has been reset or destroyed; make a new queue");
  *previous = sumac_current_context();
  if (*previous != sumac_context_of(ordering->owner))
    sumac_cuda.set_current(sumac_context_of(ordering->owner));
  return SUMAC_OK;
}

static void turn_back(const struct sumac_ordering *ordering, void *previous) {
  if (previous != sumac_context_of(ordering->owner))
    sumac_cuda.set_current(previous);
}

static sumac_status await(const struct sumac_ordering *ordering) {
  if (ordering->device == SUMAC_HOST) {
    const int error = hip_wait(ordering->stream);
    return error ? sumac_fail(SUMAC_ERROR_FAULT, "q: its stream failed with HIP error %d", error)
                 : SUMAC_OK;
  }
  void *previous;
  const sumac_status status = turn_to_stream(ordering, &previous);
  if (status)
    return status;
  const int error = sumac_cuda.wait_for_stream(ordering->stream);
  turn_back(ordering, previous);
  return sumac_cuda_status(error, "work on its stream");
}

static bool has_ended(const struct sumac_ordering *ordering) {
  if (ordering->device == SUMAC_HOST)
    return hip_query(ordering->stream) != HIP_NOT_READY;
  void *previous;
  if (turn_to_stream(ordering, &previous))
    return true;
  const int error = sumac_cuda.query_stream(ordering->stream);
  turn_back(ordering, previous);
  return error != SUMAC_CUDA_NOT_READY;
}

static sumac_status find_graph(const struct sumac_ordering *ordering, uint64_t *number,
                               void **graph) {
  void *previous;
  const sumac_status status = turn_to_stream(ordering, &previous);
  if (status)
    return status;
  int state = 0;
  const int error = sumac_cuda.capture_info(ordering->stream, &state, number, graph, NULL, NULL);
  turn_back(ordering, previous);
  *number = state == SUMAC_CUDA_CAPTURE_ACTIVE ? *number + 1 : 0;
  if (!error && state > SUMAC_CUDA_CAPTURE_ACTIVE)
    return sumac_fail(SUMAC_ERROR_FAULT, "q: the capture of its stream has failed already");
  return sumac_cuda_status(error, "asking about its stream");
}

static sumac_status capture(const struct sumac_ordering *ordering, uint64_t *number) {
  void *graph;
  *number = 0;
  return ordering->device == SUMAC_HOST ? SUMAC_OK : find_graph(ordering, number, &graph);
}

static sumac_status bequeath(const struct sumac_ordering *ordering, void (*release)(void *data),
                             void *data) {
  uint64_t number = 0;
  void *graph = NULL;
  void *object = NULL;
  struct sumac_visit visit;
  sumac_status status = find_graph(ordering, &number, &graph);
  if (!status)
    status = sumac_enter(ordering->owner, &visit);
  if (status)
    return status;
  int error =
      sumac_cuda.create_user_object(&object, data, release, 1, SUMAC_CUDA_NO_DESTRUCTOR_SYNC);
  if (!error)
    error = sumac_cuda.give_to_graph(graph, object, 1, SUMAC_CUDA_USER_OBJECT_MOVE);
  sumac_leave(&visit);
  return sumac_cuda_status(error, "giving scratch to the graph");
}

const struct sumac_stream_table sumac_streams = {.run_ahead = sumac_is_direct,
                                                 .adopt = adopt,
                                                 .await = await,
                                                 .has_ended = has_ended,
                                                 .capture = capture,
                                                 .bequeath = bequeath,
                                                 .then = sumac_device_then,
                                                 .is_idle = sumac_device_is_idle};
