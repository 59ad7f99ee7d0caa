/* Template: the top-k kernels, which layout.h explains. A source file includes it once, with
 *
 *   TOPK_KEY_BITS  32 or 64
 *   TOPK_PLAIN     1 for plain lines alone (see layout.h), else 0
 *   TOPK_KERNELS   the name of the function that gives the launchers */
#include "offload/topk/layout.h"
#include <sumac/detail/offload/grid.h>

#if SUMAC_KERNEL_BODIES
#include "offload/topk/line.h"

#include "offload/topk/ladder.h"
#include "offload/topk/line_threads.h"

/* Finds the best element of each thread of each of the team's lines, for their lists. Where lines
 * lie side by side, neighbouring threads read for neighbouring lines. */
SUMAC_INLINE void list_bests(const struct sumac_launch *launch, int threads_log) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const int lines_log = SUMAC_TOPK_TEAM_LOG - threads_log;
  const bool is_across = lines_log > 0 && layout->across_log > 0;
  const uint32_t thread = (uint32_t)sumac_thread_id();
  const struct line_threads seat = seat_in_line(
      threads_log,
      is_across ? (thread << threads_log) % SUMAC_TEAM_THREADS + (thread >> lines_log) : thread);
  const int64_t number = ((int64_t)sumac_team_id() << lines_log) + seat.number;
  if (number < launch->count) {
    const struct line line = open_line(launch, number);
    seat.list[seat.member] = best_of_worker(&line, seat.member, seat.size);
  }
  if (is_across)
    sumac_team_barrier();
}

/* Ranks the line's threads by their best elements. If k of them have one, it gives those as the
 * source, and their threshold in the window. */
SUMAC_INLINE void choose_threads(const struct line_threads *threads, const struct line *line,
                                 struct source *source, struct window *window) {
  const uint32_t k = line->layout->k;
  const rank best = threads->list[threads->member];
  rank *sorted = threads->list + threads->size;
  sorted[threads->member] = 0;
  meet(threads);
  if (best) {
    const uint32_t place = place_in_list(threads, threads->size, best);
    sorted[place] = best;
    threads->winners[place] = threads->member;
  }
  meet(threads);
  const rank threshold = k <= threads->size ? sorted[k - 1] : 0;
  *window = make_window(threads, higher(threshold, 1), sorted[0]);
  const struct source winners = winning_groups(line, threads->winners, k, threads->size, 0);
  *source = winners;
  source->is_grouped = threshold != 0;
  source->count = threshold ? winners.count : line->length;
}

SUMAC_INLINE void rank_own_line(const struct sumac_launch *launch, int threads_log) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct line_threads threads = join_line(threads_log);
  const int64_t number =
      ((int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id()) >> threads.log;
  if (!layout->sifts_all)
    list_bests(launch, threads_log);
  if (number >= launch->count)
    return;
  const struct line line = open_line(launch, number);
  struct source source = {.count = line.length, .line = line, .winners = threads.winners};
  struct window window = {1, 0};
  if (!layout->sifts_all)
    choose_threads(&threads, &line, &source, &window);
  const uint32_t count = gather(&threads, &source, window, layout->k, line.length > threads.room);
  write_results(launch, &threads, &line, number, count);
}

SUMAC_INLINE void team_lines_kernel(const struct sumac_launch *launch) {
  rank_own_line(launch, SUMAC_TOPK_TEAM_LOG);
}

/* The remainder lets the compiler drop all that serves whole teams. */
SUMAC_INLINE void warp_lines_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  rank_own_line(launch, (int)((uint32_t)layout->threads_log % SUMAC_TOPK_TEAM_LOG));
}

/* A team's part in a shared line. Neighbouring teams take neighbouring lines, which may share
 * sectors of memory. */
struct share {
  uint32_t number, part, parts, groups;
  struct sumac_topk_meeting *meeting;
  rank *bests, *candidates;
  uint32_t *winners;
};

SUMAC_INLINE struct share share_of_line(const struct sumac_launch *launch, uint32_t number) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const uint32_t lines = (uint32_t)launch->count;
  struct share share = {.number = number,
                        .part = (uint32_t)sumac_team_id() / lines,
                        .parts = (uint32_t)sumac_team_count() / lines,
                        .groups = layout->workers >> layout->group_log};
  share.meeting = (void *)((char *)launch->partials + (size_t)share.number * layout->meeting_bytes);
  share.bests = (rank *)(share.meeting + 1);
  share.candidates = share.bests + share.groups;
  share.winners = (uint32_t *)(share.candidates + layout->candidate_room);
  return share;
}

SUMAC_INLINE struct share take_share(const struct sumac_launch *launch) {
  return share_of_line(launch, (uint32_t)sumac_team_id() % (uint32_t)launch->count);
}

/* A team has some workers of each of 2^across_log lines. */
SUMAC_INLINE void rank_groups_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const int log = layout->across_log;
  const uint32_t team = (uint32_t)sumac_team_id(), thread = (uint32_t)sumac_thread_id();
  const uint32_t blocks = (((uint32_t)launch->count - 1) >> log) + 1;
  const uint32_t number = (team % blocks << log) + thread % (1U << log);
  const uint32_t worker = (team / blocks * SUMAC_TEAM_THREADS + thread) >> log;
  rank best = 0;
  if (number < launch->count) {
    const struct line line = open_line(launch, number);
    best = best_of_worker(&line, worker, layout->workers);
  }
  const int members = 1 << layout->group_log;
  best = highest_team_reduce_groups(best, 1 << log, members, sumac_team_scratch());
  if (number < launch->count && worker % (uint32_t)members == 0)
    share_of_line(launch, number).bests[worker >> layout->group_log] = best;
}

SUMAC_INLINE rank highest_in_team(rank own) {
  rank *scratch = (rank *)commons()->scratch;
  return sumac_team_broadcast(highest_team_reduce(own, scratch), 0, scratch);
}

/* One team a line. It narrows a window on the groups' bests until few enough of them pass. */
SUMAC_INLINE void choose_groups_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct line_threads threads = join_line(SUMAC_TOPK_TEAM_LOG);
  const struct share share = take_share(launch);
  const struct source bests = stored_ranks(share.bests, share.groups);
  rank ranks[BATCH], high = 0, negated_low = 0;
  for (uint32_t first = threads.member; first < bests.count; first += BATCH * threads.size) {
    read_source(ranks, &bests, first, threads.size);
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++) {
      high = higher(high, ranks[i]);
      negated_low = higher(negated_low, -ranks[i]);
    }
  }
  high = highest_in_team(high);
  struct window window = make_window(&threads, higher(-highest_in_team(negated_low), 1), high);

  uint32_t passing;
  do {
    clear_bins(&threads);
    meet(&threads);
    sift(&threads, &bests, threads.member, threads.size, window, (struct basket){0}, true);
    meet(&threads);
    passing = narrow(&threads, &window, layout->k);
  } while (passing > layout->winner_room);
  window = make_window(&threads, passing < layout->k ? 1 : window.low, high);

  if (threads.member == 0) {
    *threads.count = 0;
    share.meeting->low = window.low;
    share.meeting->shift = window.shift;
    share.meeting->winners = passing;
    share.meeting->candidates = share.meeting->is_done = 0;
  }
  for (uint32_t bin = threads.member; bin < threads.room; bin += threads.size)
    share.meeting->bins[bin] = 0;
  meet(&threads);
  for (uint32_t first = threads.member; first < bests.count; first += BATCH * threads.size) {
    read_source(ranks, &bests, first, threads.size);
    SUMAC_UNROLL
    for (int i = 0; i < BATCH; i++)
      if (ranks[i] >= window.low)
        share.winners[sumac_atomic_add_u32(threads.count, 1)] = first + i * threads.size;
  }
}

/* The line's last team writes the results or, if the candidates overflowed, a narrower window. */
SUMAC_INLINE void conclude(const struct sumac_launch *launch, const struct line_threads *threads,
                           const struct share *share, const struct line *line,
                           struct window window) {
  const struct sumac_topk_layout *layout = launch->arguments;
  struct sumac_topk_meeting *meeting = share->meeting;
  const uint32_t candidates = meeting->candidates;
  if (candidates > threads->size) {
    SUMAC_UNROLL
    for (int i = 0; i < SUMAC_TOPK_ROOM; i++)
      threads->bins[i * threads->size + threads->member] =
          meeting->bins[i * threads->size + threads->member];
    meet(threads);
    narrow(threads, &window, layout->k);
  }
  if (candidates > layout->candidate_room) {
    for (uint32_t bin = threads->member; bin < threads->room; bin += threads->size)
      meeting->bins[bin] = 0;
    if (threads->member == 0) {
      meeting->low = window.low;
      meeting->shift = window.shift;
      meeting->candidates = 0;
      *(uint32_t *)launch->reply = 1;
    }
    return;
  }
  if (threads->member == 0)
    meeting->is_done = 1;
  const struct source stored = stored_ranks(share->candidates, candidates);
  write_results(launch, threads, line, share->number,
                gather(threads, &stored, window, layout->k, candidates > threads->room));
}

SUMAC_INLINE void sift_kernel(const struct sumac_launch *launch) {
  const struct sumac_topk_layout *layout = launch->arguments;
  const struct line_threads threads = join_line(SUMAC_TOPK_TEAM_LOG);
  const struct share share = take_share(launch);
  struct sumac_topk_meeting *meeting = share.meeting;
  if (meeting->is_done)
    return;
  const struct line line = open_line(launch, share.number);
  const struct window window = {(rank)meeting->low, meeting->shift};
  const struct source winners =
      winning_groups(&line, share.winners, meeting->winners, layout->workers, layout->group_log);
  clear_bins(&threads);
  meet(&threads);
  sift(&threads, &winners, share.part * threads.size + threads.member, share.parts * threads.size,
       window, (struct basket){share.candidates, &meeting->candidates, layout->candidate_room},
       true);
  meet(&threads);
  for (uint32_t bin = threads.member; bin < threads.room; bin += threads.size)
    if (threads.bins[bin])
      sumac_atomic_add_u32(&meeting->bins[bin], threads.bins[bin]);
  meet(&threads);
  if (sumac_team_arrives_last(&launch->tickets[share.number], share.parts))
    conclude(launch, &threads, &share, &line, window);
}
#endif

#define SUMAC_KERNEL thread_lines_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL warp_lines_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL team_lines_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL rank_groups_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL choose_groups_kernel
#include <sumac/detail/offload/launcher.h>

#define SUMAC_KERNEL sift_kernel
#include <sumac/detail/offload/launcher.h>

const struct sumac_topk_kernels *TOPK_KERNELS(void) {
  static const struct sumac_topk_kernels kernels = {
      2 * TOPK_KEY_BITS / 8,       TOPK_PLAIN ? 4 : 3,       thread_lines_kernel_launch,
      warp_lines_kernel_launch,    team_lines_kernel_launch, rank_groups_kernel_launch,
      choose_groups_kernel_launch, sift_kernel_launch};
  return &kernels;
}
