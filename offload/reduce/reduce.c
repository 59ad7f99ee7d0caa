#include "offload/reduce/reduce.h"

#include "offload/reduce/box.h"
#include "offload/reduce/geometry.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/memory.h"
#include "offload/runtime/order.h"
#include "offload/tiles/tiles.h"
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
  bool converts = false;
  for (int input = 0; input < op->inputs; input++) {
    starts[input] = sumac_origin_of(task, input);
    converts |= task->ports[input].conversion.count > 0;
  }
  if (converts || !suits_vectors(op, starts))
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

/* A kernel with one result, and where the host wants that if it waits for it. */
struct single {
  sumac_launcher *launcher;
  struct sumac_grid grid;
  size_t size;
  struct sumac_delivery first, second;
};

static sumac_status run_single(struct sumac_device *device, const struct sumac_op *op,
                               const struct single *single, struct sumac_launch *launch) {
  if (single->first.to)
    sumac_ask_for_result(device, op, launch);
  sumac_status status = sumac_device_next_epoch(device, &launch->flags);
  if (!status)
    status = sumac_launch(device, single->launcher, single->grid, launch);
  if (!status && single->first.to)
    sumac_owe_result(device, launch, single->size, single->first, single->second);
  return status;
}

static struct sumac_grid tuned_flat_grid(const struct sumac_device *device,
                                         const struct sumac_op *op, int64_t count) {
  const bool heavy = op->accumulator_size > 16 || op->input_size < 4;
  struct sumac_grid grid = flat_grid(
      device, op, count, heavy ? device->tuning.heavy_flat_teams : device->tuning.flat_teams);
  /* A second tile for each team takes less time than a second round of collecting. */
  if (count <= (int64_t)2 * SUMAC_TEAM_THREADS * op->device->flat_batch * SUMAC_TEAM_THREADS)
    grid.teams = (int32_t)sumac_lesser(grid.teams, SUMAC_TEAM_THREADS);
  return grid;
}

bool sumac_offload_takes_flat(const struct sumac_flat *flat) {
  const struct sumac_op *op = flat->kernels;
  return !sumac_is_flat_scan(flat) && !sumac_device_settings.directive && op->device &&
         op->device->flat && suits_vectors(op, flat->input) &&
         (op->builtin || sumac_has_code_for(flat->device, op->device->architectures));
}

sumac_status sumac_offload_flat(struct sumac_context *context, const struct sumac_flat *flat) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_op *op = flat->kernels;
  struct sumac_launch launch = {.input = {flat->input[SUMAC_X], flat->input[SUMAC_Y]},
                                .out = flat->out,
                                .partials = device->nodes,
                                .count = flat->count,
                                .flags =
                                    flat->gives == SUMAC_FLAT_ACCUMULATOR ? SUMAC_LAUNCH_RAW : 0};
  const struct single single = {op->device->flat,
                                tuned_flat_grid(device, op, flat->count),
                                sumac_flat_result_size(flat),
                                {flat->out_is_there ? NULL : flat->out, 0, flat->out_size},
                                {flat->value, sizeof(int64_t), (size_t)op->input_size}};
  const sumac_status status =
      sumac_device_constant(device, &flat->ddof, (size_t)op->op_arguments_size, &launch.arguments);
  return status ? status : run_single(device, op, &single, &launch);
}

/* The reduction clause leaves its accumulator on the host, so the host finishes it. */
static sumac_status run_directive(struct sumac_device *device, const struct sumac_task *task,
                                  struct sumac_launch *launch) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_grid grid =
      flat_grid(device, op, launch->count, device->tuning.directive_teams);
  const struct sumac_address out = sumac_address_on(task->ports[SUMAC_OUT].device, launch->out);
  sumac_any_value all;
  sumac_any_value part;
  launch->reply = &part;
  sumac_status status = sumac_launch(device, op->device->directive, grid, launch);
  if (status)
    return status;
  if (sumac_has_initial(task))
    memcpy(&all, task->ports[SUMAC_INITIAL].data, (size_t)op->accumulator_size);
  else
    op->identity(&all, 1);
  op->merge(&all, &part, 1);
  if (!task->fold.raw)
    op->finish(&all, &part, 1, sumac_op_arguments(task->fold.bound));
  return sumac_device_copy(&device->context, out, sumac_host_address(task->fold.raw ? &all : &part),
                           (size_t)task->ports[SUMAC_OUT].conversion.to_size);
}

/* The teams of the line kernel, having pointed the launch at its points; 0 if the task is not for
 * it. */
static int64_t aim_line(const struct sumac_device *device, const struct sumac_task *task,
                        struct sumac_launch *launch) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  const int64_t count = plan->reduced.count;
  if (!op->device->line || launch->mask || plan->kept.count != 1 ||
      plan->origin.at[SUMAC_INDEX] != 0)
    return 0;
  launch->first = plan->origin.at[SUMAC_X];
  launch->count = count;
  launch->out = sumac_origin_of(task, SUMAC_OUT);
  sumac_aim_initial(task, launch);
  const int64_t most =
      launch->out && count <= device->tuning.line.longest_in_one_round
          ? SUMAC_TEAM_THREADS
          : sumac_lesser((int64_t)device->multiprocessors * device->tuning.line.teams,
                         sumac_most_nodes(op->accumulator_size));
  return sumac_greater(sumac_lesser(sumac_pieces(count, SUMAC_TEAM_THREADS), most), 1);
}

/* Wide columns that need no conversion are a tenth faster straight from memory. */
static bool suits_tiles(const struct sumac_device *device, const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  if (!op->device->fold || !op->device->tile_fold || op->exact)
    return !op->device->fold;
  return sumac_needs_conversion(task) || task->ports[SUMAC_MASK].data || !sumac_runs_across(plan) ||
         plan->kept.axes[0].extent < device->tuning.fold.fewest_columns ||
         plan->reduced.count < device->tuning.fold.fewest_rows;
}

/* Chooses the box or the fold kernel, and sends its layout. */
static sumac_status lay_out(struct sumac_device *device, const struct sumac_task *task,
                            struct single *kernel, struct sumac_launch *launch) {
  const struct sumac_op *op = sumac_op_of(task);
  struct sumac_geometry geometry = {0};
  const int64_t teams = sumac_make_box(device, task, &geometry.box);
  kernel->launcher = teams ? op->device->box : op->device->fold;
  if (teams) {
    kernel->grid = collecting_grid(device, op, teams);
  } else {
    sumac_make_geometry(device, task, &geometry, &kernel->grid);
    launch->partials = op->exact ? (void *)device->exact_sums : device->partials;
    /* This kernel writes a result even if nobody wants one. */
    launch->out = launch->out ? launch->out : device->handover->carries;
  }
  return sumac_send_layout(device, task, &geometry, launch);
}

sumac_status sumac_offload_reduce(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  struct sumac_launch launch;
  sumac_status status = sumac_begin_launch(device, task, &launch);
  if (status)
    return status;
  const bool is_flat = aim_flat(task, &launch);
  if (is_flat && sumac_device_settings.directive && op->device->directive &&
      (task->ports[SUMAC_INITIAL].is_constant || !launch.initial))
    return run_directive(device, task, &launch);

  struct single kernel = {.size = (size_t)sumac_port_size(out)};
  const int64_t line_teams = aim_line(device, task, &launch);
  launch.partials = device->nodes;
  if (is_flat) {
    kernel.launcher = op->device->flat;
    kernel.grid = tuned_flat_grid(device, op, launch.count);
  } else if (line_teams) {
    kernel.launcher = op->device->line;
    kernel.grid = collecting_grid(device, op, line_teams);
  } else if (suits_tiles(device, task)) {
    kernel.launcher = op->device->tile_fold;
    status = sumac_aim_tile_fold(device, task, &launch, &kernel.grid);
  } else {
    status = sumac_suits_estimates(task) ? sumac_run_estimate(device, task, &launch) : SUMAC_OK;
    if (!status)
      status = lay_out(device, task, &kernel, &launch);
  }
  if (status)
    return status;
  /* An output on the host is a staged one, which is at its origin. */
  if (out->data && out->device == SUMAC_HOST && task->plan.kept.count == 1 && !context->runs_ahead)
    kernel.first = (struct sumac_delivery){out->data, 0, kernel.size};
  const bool needs_epoch = kernel.first.to || (launch.out && launch.partials == device->nodes);
  return needs_epoch ? run_single(device, op, &kernel, &launch)
                     : sumac_launch(device, kernel.launcher, kernel.grid, &launch);
}
