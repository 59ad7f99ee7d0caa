#include "offload/scan/scan.h"

#include "offload/tiles/tiles.h"
#include "src/core/planner.h"

/* Whether a thread for each line keeps the device busy and its reads coalesced. */
static bool suits_lines(const struct sumac_device *device, const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  return sumac_op_of(task)->device->line_scan && !task->fold.offsets.data &&
         plan->reduced.rank == 1 && sumac_runs_across(plan) && plan->kept.count <= INT32_MAX &&
         plan->kept.count >= (int64_t)device->multiprocessors * device->tuning.scan_lines;
}

static bool suits_flat(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  return sumac_op_of(task)->device->flat_scan && sumac_is_flat(plan, 1) &&
         plan->reduced.axes[0].step.at[SUMAC_OUT] == 1 && !task->ports[SUMAC_MASK].data &&
         !task->fold.skip_nan && !task->fold.offsets.data && !sumac_has_heads(task) &&
         !task->ports[SUMAC_X].conversion.count && !task->ports[SUMAC_OUT].conversion.count;
}

/* The flat kernel has no plan, so its arrays move instead. */
static void aim_flat(const struct sumac_task *task, int64_t position, struct sumac_launch *launch) {
  const struct sumac_op *op = sumac_op_of(task);
  const int64_t *origin = task->plan.origin.at;
  launch->input[SUMAC_X] =
      (const char *)task->ports[SUMAC_X].data + (origin[SUMAC_X] + position) * op->input_size;
  launch->out =
      (char *)task->ports[SUMAC_OUT].data + (origin[SUMAC_OUT] + position) * op->result_size;
  if (launch->total)
    launch->total = (char *)task->ports[SUMAC_TOTAL].data + origin[SUMAC_TOTAL] * op->result_size;
  sumac_aim_initial(task, launch);
  launch->first = origin[SUMAC_INDEX] + position;
}

static sumac_status begin_with_layout(struct sumac_device *device, const struct sumac_task *task,
                                      struct sumac_launch *launch) {
  const struct sumac_geometry geometry = {
      .outputs = task->plan.kept.count, .by_length = sumac_make_divisor(task->plan.reduced.count)};
  sumac_status status = sumac_begin_launch(device, task, launch);
  return status ? status : sumac_send_layout(device, task, &geometry, launch);
}

/* One launch for as many tiles as there is room for nodes, each handing a carry to the next. */
static sumac_status run_passes(struct sumac_device *device, const struct sumac_task *task,
                               int64_t end) {
  const struct sumac_op *op = sumac_op_of(task);
  const bool flat = suits_flat(task);
  const size_t size = (size_t)op->accumulator_size;
  const int64_t tile =
      (int64_t)SUMAC_TEAM_THREADS * (flat ? op->device->flat_scan_items : op->device->scan_items);
  const int64_t most = sumac_most_tiles(op->accumulator_size) * tile;
  const int team_bytes = (int)(SUMAC_TEAM_HEADER_BYTES + sumac_look_back_bytes(size) +
                               (flat ? sumac_round_sum_bytes(size) + SUMAC_PARKED_BYTES : 0));
  sumac_status status = SUMAC_OK;
  const void *carry = task->fold.accumulators;
  for (int64_t position = 0, turn = 0; !status && position < end; turn = !turn) {
    struct sumac_launch launch;
    status = (flat ? sumac_begin_launch : begin_with_layout)(device, task, &launch);
    launch.partials = device->nodes;
    launch.first = position;
    launch.count = sumac_lesser(most, end - position);
    if (flat)
      aim_flat(task, position, &launch);
    position += launch.count;
    launch.carry = carry;
    carry = launch.reply =
        position == end && task->fold.carry ? task->fold.carry : &device->handover->carries[turn];
    if (!status)
      status = sumac_device_next_epoch(device, &launch.flags);
    if (!status)
      status = sumac_launch_teams(device, flat ? op->device->flat_scan : op->device->scan,
                                  sumac_pieces(launch.count, tile), team_bytes, &launch);
  }
  return status;
}

/* A segment's total is its reduction. That comes first, since the scan may run in place. */
static sumac_status reduce_to_totals(struct sumac_device *device, const struct sumac_task *task) {
  struct sumac_task totals = *task;
  struct sumac_plan *plan = &totals.plan;
  struct sumac_launch launch;
  totals.kind = SUMAC_SEGMENTS;
  totals.ports[SUMAC_OUT] = task->ports[SUMAC_TOTAL];
  plan->origin.at[SUMAC_OUT] = plan->origin.at[SUMAC_TOTAL];
  plan->kept.axes[0].step.at[SUMAC_OUT] = plan->kept.axes[0].step.at[SUMAC_TOTAL];
  const sumac_status status = begin_with_layout(device, &totals, &launch);
  return status ? status : sumac_run_tile_segments(device, &totals, launch);
}

static sumac_status run_tiles(struct sumac_device *device, const struct sumac_task *task) {
  const bool has_offsets = task->fold.offsets.data;
  struct sumac_launch launch;
  sumac_status status =
      has_offsets && sumac_has_totals(task) ? reduce_to_totals(device, task) : SUMAC_OK;
  if (!status)
    status = (has_offsets ? begin_with_layout : sumac_begin_launch)(device, task, &launch);
  return status ? status : sumac_run_tile_scan(device, task, launch);
}

sumac_status sumac_offload_scan(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_plan *plan = &task->plan;
  if (sumac_op_of(task)->device->tile_scan && !suits_flat(task))
    return run_tiles(device, task);
  if (!suits_lines(device, task))
    return run_passes(device, task,
                      (task->fold.offsets.data ? 1 : plan->kept.count) * plan->reduced.count);
  struct sumac_launch launch;
  const sumac_status status = begin_with_layout(device, task, &launch);
  return status
             ? status
             : sumac_launch_teams(device, sumac_op_of(task)->device->line_scan,
                                  sumac_pieces(plan->kept.count, SUMAC_TEAM_THREADS), 0, &launch);
}
