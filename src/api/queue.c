/* Creating a queue. The calls on one are in src/run/queue.c. */
#include "src/run/queue.h"
#include "src/check/validate.h"
#include "src/core/error.h"
#include "src/run/settings.h"

static sumac_status resolve(sumac_queue_options *options) {
  if (options->executor < SUMAC_EXECUTOR_AUTO || options->executor > SUMAC_EXECUTOR_DEVICE)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "executor: %d is not one", options->executor);
  if (options->memory < SUMAC_MEMORY_AUTO || options->memory > SUMAC_MEMORY_DEVICE)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "memory: %d is no kind of memory", options->memory);
  if (options->executor != SUMAC_EXECUTOR_DEVICE && options->device != 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "device: %d needs the executor SUMAC_EXECUTOR_DEVICE",
                      options->device);
  if (options->executor != SUMAC_EXECUTOR_DEVICE)
    return options->memory == SUMAC_MEMORY_DEVICE
               ? sumac_fail(SUMAC_ERROR_ARGUMENT,
                            "memory: SUMAC_MEMORY_DEVICE needs the executor SUMAC_EXECUTOR_DEVICE")
               : SUMAC_OK;
  if (options->device == SUMAC_DEFAULT_DEVICE)
    options->device = sumac_devices->default_device();
  return sumac_devices->check(options->device, NULL);
}

sumac_status sumac_queue_create(const sumac_queue_options *options, sumac_queue **queue) {
  if (!queue)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "queue: null pointer");
  options = options ? options : sumac_options_of(NULL);
  sumac_status status = sumac_check_size(options, options->size, sizeof *options);
  if (!status)
    status = sumac_read_settings();
  if (status)
    return status;
  sumac_queue_options own = *options;
  status = resolve(&own);
  return status ? status : sumac_open_queue(own, NULL, queue);
}

sumac_status sumac_queue_on_stream(void *stream, sumac_queue **queue) {
  if (!queue)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "queue: null pointer");
  struct sumac_ordering ordering = {SUMAC_CALLERS_STREAM, .stream = stream};
  sumac_status status = sumac_read_settings();
  if (!status)
    status = sumac_devices->streams->adopt(&ordering);
  if (status)
    return status;
  /* A stream that does not tell its device leaves that to the data. */
  const bool has_device = ordering.device != SUMAC_HOST;
  const sumac_queue_options own = {.executor =
                                       has_device ? SUMAC_EXECUTOR_DEVICE : SUMAC_EXECUTOR_AUTO,
                                   .device = has_device ? ordering.device : 0,
                                   .non_blocking = true};
  return sumac_open_queue(own, &ordering, queue);
}
