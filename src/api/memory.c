/* Allocating on a queue's executor, and copying. */
#include "src/check/place.h"
#include "src/core/error.h"
#include "src/run/allocations.h"
#include "src/run/move.h"
#include "src/run/queue.h"
#include "src/run/settings.h"

sumac_status sumac_alloc(sumac_queue *q, size_t bytes, void **pointer) {
  if (!pointer)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "pointer: null pointer");
  int home;
  const sumac_status status = sumac_choose_home(q, &home);
  if (status)
    return status;
  const struct sumac_ordering *stream = sumac_stream_of(q);
  const int owner = home == SUMAC_HOST                 ? 0
                    : stream && stream->device == home ? stream->owner
                                                       : sumac_devices->owner_for(home);
  void *memory = bytes <= PTRDIFF_MAX / 2 ? sumac_allocate(home, owner, bytes ? bytes : 1) : NULL;
  if (!memory)
    return sumac_fail(SUMAC_ERROR_MEMORY, "bytes: out of %s memory for %zu",
                      home == SUMAC_HOST ? "host" : "device", bytes);
  *pointer = memory;
  return SUMAC_OK;
}

sumac_status sumac_free(sumac_queue *q, void *pointer) {
  if (!pointer)
    return SUMAC_OK;
  sumac_drain(q);
  return sumac_deallocate(pointer)
             ? SUMAC_OK
             : sumac_fail(SUMAC_ERROR_ARGUMENT,
                          "pointer: sumac_alloc() did not give it, or it is freed");
}

struct copy_job {
  struct sumac_address to, from;
  size_t bytes;
};

static sumac_status run_copy(void *job, struct sumac_workspace *workspace) {
  const struct copy_job *copy = job;
  return sumac_move(workspace, copy->to, copy->from, copy->bytes);
}

static sumac_status locate_end(const char *name, const void *pointer, size_t bytes,
                               struct sumac_address *at) {
  if (!pointer)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", name);
  *at = sumac_host_address((void *)pointer);
  if (!sumac_devices->may_hold_data())
    return SUMAC_OK;
  return sumac_find_home(name, at, 0, (int64_t)bytes, NULL);
}

sumac_status sumac_copy(sumac_queue *q, void *destination, const void *source, size_t bytes) {
  if (bytes == 0)
    return SUMAC_OK;
  if (bytes > PTRDIFF_MAX / 2)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "bytes: %zu overflows", bytes);
  struct copy_job job = {.bytes = bytes};
  sumac_status status = sumac_read_settings();
  if (!status)
    status = locate_end("destination", destination, bytes, &job.to);
  if (!status)
    status = locate_end("source", source, bytes, &job.from);
  if (status)
    return status;
  if (job.to.device == job.from.device &&
      (uintptr_t)destination - (uintptr_t)source + bytes - 1 < 2 * bytes - 1)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "destination: it overlaps source");
  const struct sumac_ordering *stream = sumac_stream_of(q);
  const struct sumac_address far = job.to.device == SUMAC_HOST ? job.from : job.to;
  const int device = far.device == SUMAC_HOST && stream ? stream->device : far.device;
  const bool crosses = job.to.device != job.from.device;
  const bool has_two_devices =
      crosses && job.to.device != SUMAC_HOST && job.from.device != SUMAC_HOST;
  /* A thread copies to or from the host faster than a stream's steps do. */
  const bool waits = has_two_devices || (crosses && !stream && bytes > SUMAC_MOST_REPLY_BYTES);
  return sumac_submit(q, &(struct sumac_work){run_copy, &job, sizeof job,
                                              sumac_site_on(device, far.owner), .waits = waits});
}
