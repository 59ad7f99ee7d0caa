/* A segmented reduction: one kernel checks the offsets and deals the segments to warps, and the
 * operator's own folds them. See <sumac/detail/offload/segments.h>. */
#include "offload/segments/segments.h"

#include "offload/reduce/geometry.h"
#include <sumac/detail/offload/grid.h>

_Static_assert((int)SUMAC_MOST_SEGMENT_WARPS <= SUMAC_TICKETS, "each warp has a ticket");

#if SUMAC_KERNEL_BODIES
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

/* Writes the table of the warps' first segments. The reply becomes 1 if an offset is bad. */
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
    *(int64_t *)launch->reply = 1;
}

/* One team replies with the number of the first bad offset. */
SUMAC_INLINE void blame_kernel(const struct sumac_launch *launch) {
  int64_t *found = sumac_team_scratch();
  int64_t i = sumac_thread_id();
  while (i <= launch->layout->plan.kept.count &&
         !sumac_is_bad_offset(sumac_launch_offsets(launch), i, launch->count))
    i += SUMAC_TEAM_THREADS;
  found[sumac_thread_id()] = i;
  sumac_team_barrier();
  for (int thread = 1; sumac_thread_id() == 0 && thread < SUMAC_TEAM_THREADS; thread++)
    i = sumac_lesser(i, found[thread]);
  if (sumac_thread_id() == 0)
    *(int64_t *)launch->reply = i;
}
#endif

#define SUMAC_KERNEL deal_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL blame_kernel
#include <sumac/detail/offload/launcher.h>

static sumac_status deal(struct sumac_device *device, const struct sumac_task *task, int64_t warps,
                         const struct sumac_launch *launch) {
  int64_t *reply = device->reply;
  const int64_t teams = sumac_lesser(
      sumac_pieces(sumac_greater(task->plan.kept.count, warps) + 1, SUMAC_TEAM_THREADS),
      (int64_t)device->multiprocessors * device->tuning.fold_teams);
  *reply = 0;
  sumac_status status = sumac_launch_teams(device, deal_kernel_launch, teams, 0, launch);
  if (status || !*reply)
    return status;
  const int team_bytes = SUMAC_TEAM_HEADER_BYTES + SUMAC_TEAM_THREADS * sizeof *reply;
  status = sumac_launch_teams(device, blame_kernel_launch, 1, team_bytes, launch);
  return status ? status : sumac_refuse_offset(task, *reply);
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
  geometry.warps = folds && !op->exact ? (int32_t)((weight - 1) >> geometry.stretch_log) + 1 : 0;

  struct sumac_launch launch;
  sumac_status status = sumac_begin_launch(device, task, &launch);
  launch.count = task->plan.reduced.count;
  if (!status)
    status = sumac_send_layout(device, task, &geometry, &launch);
  if (!status)
    status = deal(device, task, geometry.warps, &launch);
  if (status || !folds)
    return status;
  if (op->exact)
    return sumac_launch_fold(device, task, &launch);
  const int64_t teams = sumac_pieces(geometry.warps * device->tuning.warp_size, SUMAC_TEAM_THREADS);
  return sumac_launch_teams(device, op->device->segments, teams, 0, &launch);
}
