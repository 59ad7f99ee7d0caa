#include "offload/own/own.h"

sumac_status sumac_offload_own_kernel(struct sumac_context *context,
                                      const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_kernel *kernel = task->own.kernel;
  struct sumac_launch launch = {0};
  const sumac_status status =
      sumac_device_constant(device, task->own.arguments, kernel->arguments_size, &launch.arguments);
  return status ? status : sumac_launch(device, kernel->launcher, task->own.grid, &launch);
}
