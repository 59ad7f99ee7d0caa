/* Launching the kernels of <sumac/define_kernel.h>. */
#include "src/check/place.h"
#include "src/core/error.h"
#include "src/run/queue.h"
#include <stdlib.h>
#include <string.h>
#include <sumac/emulation.h>

struct kernel_job {
  const struct sumac_kernel *kernel;
  struct sumac_grid grid;
  _Alignas(16) char arguments[];
};

static sumac_status emulate(const struct sumac_kernel *kernel, struct sumac_grid grid,
                            const void *arguments) {
  return sumac_emulate(0, grid.teams, grid.threads, (size_t)grid.team_bytes, kernel->emulated,
                       (void *)arguments);
}

static sumac_status run_kernel(void *data, struct sumac_workspace *workspace) {
  const struct kernel_job *job = data;
  if (job->grid.device == SUMAC_HOST)
    return emulate(job->kernel, job->grid, job->arguments);
  struct sumac_task task;
  sumac_begin_task(&task, SUMAC_OWN_KERNEL);
  task.own.kernel = job->kernel;
  task.own.grid = job->grid;
  task.own.arguments = job->arguments;
  return sumac_start(workspace, job->grid.device, &task);
}

static sumac_status check(const struct sumac_kernel *kernel, int teams, int threads,
                          size_t team_bytes, const void *arguments) {
  if (kernel->version != SUMAC_DESCRIPTOR_VERSION)
    return sumac_fail(
        SUMAC_ERROR_VERSION,
        "kernel: it was compiled with the headers of another release; compile it again");
  if (team_bytes > SUMAC_MAX_TEAM_BYTES)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "team_bytes: %zu is above %d", team_bytes,
                      SUMAC_MAX_TEAM_BYTES);
  if (!arguments)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "arguments: null pointer");
  return sumac_check_grid(teams, threads, kernel->max_threads);
}

static sumac_status submit(sumac_queue *q, const struct sumac_kernel *kernel,
                           struct sumac_grid grid, const void *arguments) {
  const size_t size = sizeof(struct kernel_job) + kernel->arguments_size;
  struct kernel_job *job = malloc(size);
  if (!job)
    return sumac_fail(SUMAC_ERROR_MEMORY, "arguments: out of host memory for a copy");
  *job = (struct kernel_job){kernel, grid};
  memcpy(job->arguments, arguments, kernel->arguments_size);
  const sumac_status status = sumac_submit(
      q, &(struct sumac_work){run_kernel, job, size, .site = sumac_site_on(grid.device, 0)});
  free(job);
  return status;
}

sumac_status sumac_launch_kernel(const int *device, const struct sumac_kernel *kernel, int teams,
                                 int threads, size_t team_bytes, const void *arguments) {
  sumac_status status = check(kernel, teams, threads, team_bytes, arguments);
  if (!status && device)
    status = sumac_check_kernel_device(*device, kernel->architectures);
  if (status || teams == 0)
    return status;
  const struct sumac_grid grid = {device ? *device : SUMAC_HOST, teams, (int)team_bytes, threads};
  return device ? submit(NULL, kernel, grid, arguments) : emulate(kernel, grid, arguments);
}

sumac_status sumac_submit_kernel(sumac_queue *q, const struct sumac_kernel *kernel, int teams,
                                 int threads, size_t team_bytes, const void *arguments) {
  int device = SUMAC_HOST;
  sumac_status status = check(kernel, teams, threads, team_bytes, arguments);
  if (!status)
    status = sumac_choose_home(q, &device);
  if (!status && device != SUMAC_HOST)
    status = sumac_check_kernel_device(device, kernel->architectures);
  return status || teams == 0
             ? status
             : submit(q, kernel, (struct sumac_grid){device, teams, (int)team_bytes, threads},
                      arguments);
}
