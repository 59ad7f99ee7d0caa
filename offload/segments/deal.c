#include "offload/segments/deal.h"

#include <sumac/detail/offload/grid.h>

enum { CHECKS_EACH = 8 }; /* offsets that a thread reads at once */

#if SUMAC_KERNEL_BODIES
enum { ARRIVALS, HAS_BAD_OFFSET }; /* tickets */

/* The segment, up to `last`, at a position of the weighted line. A few guesses from the mean length
 * mostly save the search its round trips. It stays within the offsets, be they good or bad. */
SUMAC_INLINE int64_t find_start(const struct sumac_launch *launch, int64_t last, int64_t position,
                                int weight) {
  enum { GUESSES = 3, REACH = 15 };
  const struct sumac_offsets offsets = sumac_launch_offsets(launch);
  const double each = (double)launch->count / (double)(last + 1) + weight;
  int64_t guess = 0;
  SUMAC_ROLLED
  for (int i = 0; i < GUESSES; i++) {
    const double next =
        (double)guess +
        ((double)position - (double)sumac_weighted_offset(offsets, guess, weight)) / each;
    guess = next < 0 ? 0 : next < (double)last ? (int64_t)next : last;
  }
  const int64_t low = sumac_greater(guess - REACH, 0), high = sumac_lesser(guess + REACH, last);
  const bool reached = sumac_weighted_offset(offsets, low, weight) <= position;
  const bool passed = sumac_weighted_offset(offsets, high, weight) <= position;
  return sumac_find_segment(offsets, reached ? low : 0, passed ? last : high, position, weight);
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

SUMAC_INLINE void cut_tiles(const struct sumac_launch *launch, int64_t thread, int64_t threads) {
  const struct sumac_offsets offsets = sumac_launch_offsets(launch);
  const struct sumac_tiling *tiling = launch->tiling;
  const int64_t segments = launch->layout->plan.kept.count;
  const int64_t stretch = tiling->axes[0].length.value;
  for (int64_t tile = thread; tile <= tiling->at_once; tile += threads) {
    const int64_t position = launch->first + tile * stretch;
    const int64_t segment = find_start(launch, segments, position, tiling->weight);
    const int64_t begin = sumac_offset(offsets, segment);
    const int64_t end = sumac_offset(offsets, sumac_lesser(segment + 1, segments));
    const int64_t element =
        sumac_lesser(sumac_greater(position - segment * tiling->weight, begin), end);
    tiling->cuts[tile] =
        (struct sumac_tile_cut){segment, element, begin < element, segment == segments};
  }
}

/* Whether any of a thread's offsets is bad. With a constant type and no branch, all the loads of a
 * round are under way together. */
SUMAC_INLINE bool has_bad_offset(const struct sumac_launch *launch, sumac_type type, int64_t thread,
                                 int64_t threads) {
  const struct sumac_offsets offsets = {launch->offsets, type};
  const int64_t segments = launch->layout->plan.kept.count;
  bool bad = false;
  SUMAC_ROLLED
  for (int64_t first = thread; first <= segments; first += CHECKS_EACH * threads) {
    SUMAC_UNROLL
    for (int k = 0; k < CHECKS_EACH; k++) {
      const int64_t i = sumac_lesser(first + k * threads, segments);
      const int64_t offset = sumac_offset(offsets, i);
      bad |= offset < sumac_offset(offsets, i - (i > 0));
      bad |= (uint64_t)offset > (uint64_t)launch->count;
    }
  }
  return bad;
}

SUMAC_INLINE void deal_kernel(const struct sumac_launch *launch) {
  const sumac_type type = sumac_launch_offsets(launch).type;
  const int64_t segments = launch->layout->plan.kept.count;
  const int stretch_log = launch->layout->geometry.stretch_log;
  const int64_t warps = launch->layout->geometry.warps;
  const int64_t thread = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
  const int64_t threads = (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS;

  if (launch->tiling)
    cut_tiles(launch, thread, threads);
  for (int64_t warp = thread; warps > 0 && warp <= warps; warp += threads)
    ((int64_t *)launch->partials)[warp] =
        find_start(launch, segments - 1, warp << stretch_log, SUMAC_SEGMENT_WEIGHT);
  if (launch->first > 0)
    return;

  if (type == SUMAC_I32   ? has_bad_offset(launch, SUMAC_I32, thread, threads)
      : type == SUMAC_U32 ? has_bad_offset(launch, SUMAC_U32, thread, threads)
                          : has_bad_offset(launch, SUMAC_I64, thread, threads))
    launch->tickets[HAS_BAD_OFFSET] = 1;
  sumac_team_barrier();
  if (sumac_team_arrives_last(launch->tickets + ARRIVALS, (uint32_t)sumac_team_count()) &&
      sumac_load_u32(launch->tickets + HAS_BAD_OFFSET))
    blame(launch);
}
#endif

#define SUMAC_KERNEL deal_kernel
#include <sumac/detail/offload/launcher.h>

sumac_status sumac_deal_segments(struct sumac_device *device, const struct sumac_task *task,
                                 int64_t shares, struct sumac_launch launch) {
  const int64_t teams =
      sumac_lesser(sumac_pieces(sumac_greater(task->plan.kept.count / CHECKS_EACH, shares) + 1,
                                SUMAC_TEAM_THREADS),
                   (int64_t)device->multiprocessors * device->tuning.fold_teams);
  launch.count = task->plan.reduced.count;
  const sumac_status status = sumac_begin_check(device, &launch.check);
  return status ? status
                : sumac_launch_teams(device, deal_kernel_launch, teams,
                                     SUMAC_TEAM_HEADER_BYTES + SUMAC_TEAM_THREADS * sizeof(int64_t),
                                     &launch);
}
