/* A segmented reduction: one kernel checks the offsets and deals the segments to warps, and the
 * operator's own folds them. See <sumac/detail/offload/segments.h>. */
#include "offload/segments/segments.h"

#include "offload/reduce/geometry.h"
#include "offload/tiles/tiles.h"
#include <sumac/detail/offload/grid.h>

_Static_assert((int)SUMAC_MOST_SEGMENT_WARPS <= SUMAC_TICKETS, "each warp has a ticket");

#if SUMAC_KERNEL_BODIES
enum { ARRIVALS, HAS_BAD_OFFSET }; /* tickets */

/* The segment at a position of the weighted line. A guess from even lengths saves most of the
 * search's round trips where it is right. */
SUMAC_INLINE int64_t find_start(struct sumac_offsets offsets, int64_t segments, int64_t position,
                                int64_t length) {
  const double each = (double)length / (double)segments + SUMAC_SEGMENT_WEIGHT;
  const int64_t guess = sumac_lesser((int64_t)((double)position / each), segments - 1);
  const bool reached = sumac_weighted_offset(offsets, guess, SUMAC_SEGMENT_WEIGHT) <= position;
  const bool passed = sumac_weighted_offset(offsets, guess + 1, SUMAC_SEGMENT_WEIGHT) <= position;
  return sumac_find_segment(offsets, reached ? guess : 0, passed ? segments - 1 : guess, position,
                            SUMAC_SEGMENT_WEIGHT);
}

/* One team finds the first bad offset. */
SUMAC_INLINE void blame(const struct sumac_launch *launch) {
  int64_t *found = sumac_team_scratch();
  int64_t i = sumac_thread_id();
  while (i <= launch->layout->plan.kept.count &&
         !sumac_is_bad_offset(sumac_launch_offsets(launch), i, launch->count))
    i += SUMAC_TEAM_THREADS;
  found[sumac_thread_id()] = i;
  sumac_team_barrier();
  for (int thread = 1; sumac_thread_id() == 0 && thread < SUMAC_TEAM_THREADS; thread++)
    i = sumac_lesser(i, found[thread]);
  if (sumac_thread_id() == 0) {
    launch->tickets[HAS_BAD_OFFSET] = 0;
    sumac_refuse(launch, SUMAC_BAD_OFFSET, i, launch->count);
  }
}

/* Writes the table of the warps' first segments, and refuses bad offsets. */
SUMAC_INLINE void deal_kernel(const struct sumac_launch *launch) {
  enum { AT_ONCE = 4 };
  const struct sumac_offsets offsets = sumac_launch_offsets(launch);
  const int64_t segments = launch->layout->plan.kept.count;
  const int stretch_log = launch->layout->geometry.stretch_log;
  const int64_t warps = launch->layout->geometry.warps;
  const int64_t thread = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
  const int64_t threads = (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS;

  /* A search stays within the offsets whether or not they are good. */
  for (int64_t warp = thread; warps > 0 && warp <= warps; warp += threads)
    ((int64_t *)launch->partials)[warp] =
        find_start(offsets, segments, warp << stretch_log, launch->count);

  bool bad = false;
  for (int64_t i = thread; i <= segments; i += AT_ONCE * threads) {
    SUMAC_UNROLL
    for (int k = 0; k < AT_ONCE; k++)
      bad |= sumac_is_bad_offset(offsets, sumac_lesser(i + k * threads, segments), launch->count);
  }
  if (bad)
    launch->tickets[HAS_BAD_OFFSET] = 1;
  sumac_team_barrier();
  if (sumac_team_arrives_last(launch->tickets + ARRIVALS, (uint32_t)sumac_team_count()) &&
      sumac_load_u32(launch->tickets + HAS_BAD_OFFSET))
    blame(launch);
}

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

#define SUMAC_KERNEL deal_kernel
#include <sumac/detail/offload/launcher.h>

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

static sumac_status deal(struct sumac_device *device, const struct sumac_task *task, int64_t warps,
                         struct sumac_launch *launch) {
  const int64_t teams = sumac_lesser(
      sumac_pieces(sumac_greater(task->plan.kept.count, warps) + 1, SUMAC_TEAM_THREADS),
      (int64_t)device->multiprocessors * device->tuning.fold_teams);
  const sumac_status status = sumac_begin_check(device, &launch->check);
  return status ? status
                : sumac_launch_teams(device, deal_kernel_launch, teams,
                                     SUMAC_TEAM_HEADER_BYTES + SUMAC_TEAM_THREADS * sizeof(int64_t),
                                     launch);
}

/* The other kernel does not convert. It has less to wait for between its loads, but an expression's
 * long segments gain more from being evaluated side by side. */
static bool suits_tiles(const struct sumac_device *device, const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  if (!op->device->tile_segments || !op->device->segments)
    return op->device->tile_segments;
  if (op->expression_rank)
    return task->plan.reduced.count / task->plan.kept.count >=
           device->tuning.shortest_tiled_segments;
  bool converts = false;
  for (int port = 0; port <= SUMAC_OUT; port++)
    converts |= task->ports[port].data && task->ports[port].conversion.count > 0;
  return converts;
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
  const bool in_tiles = folds && suits_tiles(device, task);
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
  if (!status)
    status = deal(device, task, geometry.warps, &launch);
  if (status || !folds)
    return status;
  if (!op->exact)
    return in_tiles ? sumac_run_tile_segments(device, task, launch)
                    : sumac_launch(device, op->device->segments, grid, &launch);
  if (sumac_suits_estimates(task))
    status = sumac_run_estimate(device, task, &launch);
  launch.partials = device->exact_sums;
  return status ? status : sumac_launch(device, op->device->fold, grid, &launch);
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
