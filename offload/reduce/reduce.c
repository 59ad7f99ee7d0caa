#include "offload/reduce/reduce.h"

#include "offload/reduce/box.h"
#include "offload/reduce/geometry.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/memory.h"
#include "src/core/planner.h"
#include <string.h>

/* Whether the kernel for one contiguous array can read these inputs. */
static bool suits_vectors(const struct sumac_op *op, const void *const *inputs) {
  for (int i = 1; i < op->inputs; i++)
    if (((uintptr_t)inputs[i] - (uintptr_t)inputs[0]) % SUMAC_VECTOR_BYTES != 0)
      return false;
  return (uintptr_t)inputs[0] % (size_t)op->input_size == 0;
}

/* Points the launch at a flat plan's elements and output. False if they do not suit vectors. */
static bool aim_flat(const struct sumac_task *task, struct sumac_launch *launch) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  if (!op->device->flat || launch->mask || task->fold.skip_nan || plan->reduced.count == 0 ||
      !sumac_is_flat(plan, op->inputs))
    return false;
  const void *starts[SUMAC_MAX_INPUTS] = {NULL};
  for (int input = 0; input < op->inputs; input++)
    starts[input] = sumac_origin_of(task, input);
  if (!suits_vectors(op, starts))
    return false;
  memcpy((void *)launch->input, (const void *)starts, sizeof starts);
  launch->out = sumac_origin_of(task, SUMAC_OUT);
  sumac_aim_initial(task, launch);
  launch->first = plan->origin.at[SUMAC_INDEX];
  launch->count = plan->reduced.count;
  return true;
}

static struct sumac_grid collecting_grid(const struct sumac_device *device,
                                         const struct sumac_op *op, int64_t teams) {
  return sumac_grid_of(device, teams,
                       SUMAC_TEAM_HEADER_BYTES + SUMAC_MAX_TEAM_WARPS * op->accumulator_size);
}

static struct sumac_grid flat_grid(const struct sumac_device *device, const struct sumac_op *op,
                                   int64_t count, int teams_each) {
  int64_t teams = sumac_pieces(count, (int64_t)op->device->flat_batch * SUMAC_TEAM_THREADS);
  teams = sumac_lesser(teams, (int64_t)device->multiprocessors * teams_each);
  teams = sumac_lesser(teams, sumac_most_nodes(op->accumulator_size));
  return collecting_grid(device, op, teams);
}

/* For the kernels whose teams publish their results for the first to collect. */
static sumac_status run_collecting(struct sumac_device *device, sumac_launcher *launcher,
                                   struct sumac_grid grid, struct sumac_launch *launch) {
  launch->partials = device->nodes;
  sumac_status status = sumac_device_next_epoch(device, &launch->flags);
  return status ? status : launcher(&grid, launch);
}

static sumac_status run_flat(struct sumac_device *device, const struct sumac_op *op,
                             struct sumac_launch *launch) {
  const bool heavy = op->accumulator_size > 16 || op->input_size < 4;
  struct sumac_grid grid =
      flat_grid(device, op, launch->count,
                heavy ? device->tuning.heavy_flat_teams : device->tuning.flat_teams);
  /* A second tile for each team takes less time than a second round of collecting. */
  if (launch->count <=
      (int64_t)2 * SUMAC_TEAM_THREADS * op->device->flat_batch * SUMAC_TEAM_THREADS)
    grid.teams = sumac_lesser(grid.teams, SUMAC_TEAM_THREADS);
  return run_collecting(device, op->device->flat, grid, launch);
}

bool sumac_offload_takes_flat(const struct sumac_flat *flat) {
  const struct sumac_op *op = flat->kernels;
  return !sumac_is_flat_scan(flat) && !sumac_device_settings.directive && op->device &&
         op->device->flat && suits_vectors(op, flat->input) &&
         (op->builtin || sumac_lists_architecture(op->device->architectures,
                                                  sumac_gpu_of(flat->device)->architecture));
}

sumac_status sumac_offload_flat(struct sumac_context *context, const struct sumac_flat *flat) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_op *op = flat->kernels;
  struct sumac_launch launch = {.input = {flat->input[SUMAC_X], flat->input[SUMAC_Y]},
                                .out = device->reply,
                                .count = flat->count,
                                .flags =
                                    flat->gives == SUMAC_FLAT_ACCUMULATOR ? SUMAC_LAUNCH_RAW : 0};
  sumac_status status =
      sumac_device_constant(device, &flat->ddof, (size_t)op->op_arguments_size, &launch.arguments);
  if (!status)
    status = run_flat(device, op, &launch);
  sumac_expect_reply(device, status, flat->value, sizeof(int64_t), (size_t)op->input_size);
  return sumac_expect_reply(device, status, flat->out, 0, flat->out_size);
}

/* The reduction clause leaves its accumulator on the host, so the host finishes it. */
static sumac_status run_directive(struct sumac_device *device, const struct sumac_task *task,
                                  struct sumac_launch *launch) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_grid grid =
      flat_grid(device, op, launch->count, device->tuning.directive_teams);
  const struct sumac_address out = {launch->out, task->ports[SUMAC_OUT].device};
  sumac_any_value all;
  sumac_any_value part;
  launch->reply = &part;
  sumac_status status = op->device->directive(&grid, launch);
  if (status)
    return status;
  if (sumac_has_initial(task))
    memcpy(&all, task->ports[SUMAC_INITIAL].data, (size_t)op->accumulator_size);
  else
    op->identity(&all, 1);
  op->merge(&all, &part, 1);
  if (!task->fold.raw)
    op->finish(&all, &part, 1, sumac_op_arguments(task->fold.bound));
  return sumac_device_memcpy(out, sumac_host_address(task->fold.raw ? &all : &part),
                             (size_t)task->ports[SUMAC_OUT].conversion.to_size);
}

static bool suits_short_fold(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  return sumac_op_of(task)->device->short_fold && !task->ports[SUMAC_MASK].data &&
         !task->fold.skip_nan && plan->kept.rank == 1 && plan->kept.count <= INT32_MAX &&
         plan->reduced.rank == 1 && plan->reduced.count > 0 &&
         plan->reduced.count <= SUMAC_SHORT_FOLD_LENGTH;
}

sumac_status sumac_offload_reduce(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_op *op = sumac_op_of(task);
  struct sumac_launch launch;
  sumac_status status = sumac_begin_launch(device, task, &launch);
  if (status)
    return status;
  if (aim_flat(task, &launch)) {
    if (sumac_device_settings.directive && op->device->directive &&
        (task->ports[SUMAC_INITIAL].is_constant || !launch.initial))
      return run_directive(device, task, &launch);
    return run_flat(device, op, &launch);
  }
  struct sumac_geometry boxed = {0};
  const int64_t teams = sumac_make_box(device, task, &boxed.box);
  if (teams) {
    status = sumac_send_layout(device, task, &boxed, &launch);
    return status ? status
                  : run_collecting(device, op->device->box, collecting_grid(device, op, teams),
                                   &launch);
  }
  if (!suits_short_fold(task))
    return sumac_launch_fold(device, task, &launch);
  const int64_t outputs = task->plan.kept.count;
  const struct sumac_grid grid = sumac_grid_of(
      device, sumac_pieces(outputs, (int64_t)SUMAC_SHORT_FOLD_OUTPUTS * SUMAC_TEAM_THREADS), 0);
  status = sumac_send_layout(device, task, &(struct sumac_geometry){.outputs = outputs}, &launch);
  return status ? status : op->device->short_fold(&grid, &launch);
}
