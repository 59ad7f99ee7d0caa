/* A segmented reduction: deal.c deals the segments to warps or tiles, and the operator's own kernel
 * folds them. */
#include "offload/segments/segments.h"

#include "offload/reduce/geometry.h"
#include "offload/segments/deal.h"
#include "offload/tiles/tiles.h"
#include <sumac/detail/offload/grid.h>

_Static_assert((int)SUMAC_MOST_SEGMENT_WARPS <= SUMAC_TICKETS, "each warp has a ticket");

#if SUMAC_KERNEL_BODIES
/* One team completes the offsets that a selection has found, and makes the layout of their runs at
 * launch->out. The tally is at the inputs, and the number of all runs goes to the reply. */
SUMAC_INLINE void runs_kernel(const struct sumac_launch *launch) {
  struct sumac_handover *handover = launch->out;
  struct sumac_layout *layout = &handover->runs;
  for (size_t word = (size_t)sumac_thread_id(); word < sizeof *layout / sizeof(int64_t);
       word += SUMAC_TEAM_THREADS)
    sumac_write_integer((int64_t *)layout + word, 8,
                        sumac_read_bits(launch->layout, (int64_t)word, 8));
  sumac_team_barrier();
  if (sumac_thread_id() != 0)
    return;
  const struct sumac_offsets offsets = sumac_launch_offsets(launch);
  const int size = sumac_integer_bytes(offsets.type);
  const int64_t *earlier = launch->input[SUMAC_X];
  const int64_t before = earlier ? *earlier : 0;
  int64_t runs = *(const int64_t *)launch->input[SUMAC_Y] - before;
  sumac_write_integer((void *)offsets.data, size, earlier ? (uint64_t)handover->last_offset : 0);
  if (launch->reply) {
    sumac_write_integer((char *)offsets.data + ++runs * size, size, (uint64_t)launch->count);
    *(int64_t *)launch->reply = before + runs;
  }
  handover->last_offset = (int64_t)sumac_read_bits(offsets.data, runs, size);
  struct sumac_plan *plan = &layout->plan;
  plan->kept.count = plan->kept.axes[0].extent = layout->geometry.outputs = runs;
  plan->origin =
      sumac_advance(SUMAC_VALUE(plan->origin), SUMAC_VALUE(plan->kept.axes[0].step), before);
  if (runs == 0)
    layout->geometry.warps = 0;
}
#endif

#define SUMAC_KERNEL runs_kernel
#include <sumac/detail/offload/launcher.h>

static sumac_status lay_out_runs(struct sumac_device *device, const struct sumac_task *task,
                                 struct sumac_launch *launch) {
  struct sumac_launch own = *launch;
  own.input[SUMAC_X] = task->tally.before;
  own.input[SUMAC_Y] = task->tally.after;
  own.out = device->handover;
  own.reply = task->fold.runs;
  launch->layout = &device->handover->runs;
  return sumac_launch_teams(device, runs_kernel_launch, 1, 0, &own);
}

/* Only an expression has both kernels. The other has less to wait for between its loads, but long
 * segments gain more from being evaluated side by side. */
static bool suits_tiles(const struct sumac_device *device, const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  return op->device->tile_segments &&
         (!op->device->segments || task->plan.reduced.count / task->plan.kept.count >=
                                       device->tuning.shortest_tiled_segments);
}

sumac_status sumac_offload_segments(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_op *op = sumac_op_of(task);
  const bool folds = task->kind == SUMAC_SEGMENTS && task->plan.kept.count > 0;
  const int64_t weight = task->plan.reduced.count + task->plan.kept.count * SUMAC_SEGMENT_WEIGHT;
  const int64_t most_warps =
      sumac_lesser(SUMAC_MOST_SEGMENT_WARPS,
                   (SUMAC_PARTIAL_BYTES - SUMAC_SEGMENT_TABLE_BYTES) / 2 / op->accumulator_size);
  struct sumac_geometry geometry = {.stretch_log = device->tuning.shortest_stretch_log};
  while ((weight - 1) >> geometry.stretch_log >= most_warps)
    geometry.stretch_log++;
  const bool in_tiles = folds && !op->exact && suits_tiles(device, task);
  geometry.warps =
      folds && !op->exact && !in_tiles ? (int32_t)((weight - 1) >> geometry.stretch_log) + 1 : 0;
  struct sumac_grid grid = sumac_grid_of(
      device, sumac_pieces((int64_t)geometry.warps * device->tuning.warp_size, SUMAC_TEAM_THREADS),
      0);
  if (folds && op->exact)
    sumac_make_geometry(device, task, &geometry, &grid);

  struct sumac_launch launch;
  sumac_status status = sumac_begin_launch(device, task, &launch);
  launch.count = task->plan.reduced.count;
  if (!status)
    status = sumac_send_layout(device, task, &geometry, &launch);
  if (!status && task->tally.after)
    status = lay_out_runs(device, task, &launch);
  if (status)
    return status;
  if (in_tiles)
    return sumac_run_tile_segments(device, task, launch);
  status = folds && sumac_suits_estimates(task)
               ? sumac_run_estimate(device, task, &launch)
               : sumac_deal_segments(device, task, geometry.warps, launch);
  if (status || !folds)
    return status;
  if (!op->exact)
    return sumac_launch(device, op->device->segments, grid, &launch);
  launch.partials = device->exact_sums;
  return sumac_launch(device, op->device->fold, grid, &launch);
}

/* An estimate that is in doubt is done again, which takes offsets. */
bool sumac_offload_finds_runs(const sumac_op *op) {
  return op->device && op->device->tile_segments && !op->exact;
}

sumac_status sumac_offload_runs(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  struct sumac_launch launch;
  sumac_status status = sumac_begin_launch(device, task, &launch);
  launch.indices = task->ports[SUMAC_RUN_KEYS].data;
  launch.count = task->ports[SUMAC_RUN_KEYS].slot_step;
  launch.total = task->fold.runs;
  if (!status)
    status = sumac_send_layout(device, task, &(struct sumac_geometry){0}, &launch);
  return status ? status : sumac_run_tile_segments(device, task, launch);
}
