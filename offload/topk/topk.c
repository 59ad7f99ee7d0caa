/* Top-k on a device: how lines are dealt to threads. layout.h explains the method. */
#include "offload/topk/topk.h"

#include "offload/runtime/order.h"
#include "offload/topk/layout.h"
#include "src/core/planner.h"
#include <string.h>

enum { MOST_TEAMS = 1 << 22 }; /* AMD counts a grid's threads in 32 bits */

struct call {
  struct sumac_device *device;
  const struct sumac_topk_kernels *kernels;
  const struct sumac_topk_kernels *shortest; /* with the shortest ranks that will do */
  struct sumac_topk_layout layout;
  struct sumac_launch launch;
};

/* Sets the periods of the reduced axes, and gives the highest index less the lowest. */
static int64_t describe_indices(struct sumac_topk_layout *layout) {
  const struct sumac_space *space = &layout->reduced;
  int64_t span = 0;
  for (int a = 0; a < space->rank; a++) {
    const int64_t step = space->axes[a].step.at[SUMAC_INDEX];
    span += step * (space->axes[a].extent - 1);
    layout->periods[a] = INT64_MAX;
    for (int b = 0; b < space->rank; b++)
      if (space->axes[b].step.at[SUMAC_INDEX] > step)
        layout->periods[a] = sumac_lesser(layout->periods[a], space->axes[b].step.at[SUMAC_INDEX]);
  }
  return span;
}

static void describe(struct call *call, const struct sumac_task *task) {
  struct sumac_topk_layout *layout = &call->layout;
  memset(layout, 0, sizeof *layout);
  layout->order = task->top_k.order;
  layout->identity = task->top_k.identity;
  layout->first_index = task->plan.origin.at[SUMAC_INDEX];
  layout->value_step = task->ports[SUMAC_OUT].slot_step;
  layout->index_step = task->ports[SUMAC_POSITIONS].slot_step;
  layout->k = (uint32_t)task->slots;
  layout->mask_size = task->ports[SUMAC_MASK].data ? sumac_port_size(&task->ports[SUMAC_MASK]) : 0;
  sumac_copy_space(&layout->kept, &task->plan.kept);
  sumac_copy_space(&layout->reduced, &task->plan.reduced);

  const int64_t size = task->top_k.order.size;
  const bool is_narrow = describe_indices(layout) < UINT32_MAX && size <= 4;
  const int64_t *step = layout->reduced.axes[0].step.at;
  const bool is_plain =
      layout->reduced.rank == 1 && (step[SUMAC_INDEX] == 1 || layout->reduced.count == 1);
  if (is_plain)
    call->kernels = is_narrow ? sumac_topk_plain32() : sumac_topk_plain64();
  else
    call->kernels = is_narrow ? sumac_topk_general32() : sumac_topk_general64();
  const bool packs = is_plain && size <= 2 && layout->reduced.count <= UINT32_MAX >> 8 * size;
  call->shortest = packs ? sumac_topk_packed() : call->kernels;
  if (is_plain && step[SUMAC_X] == 1 && !layout->mask_size)
    layout->items_log = sumac_log_above(SUMAC_VECTOR_BYTES / size);
  if (sumac_runs_across(&task->plan))
    layout->across_log =
        sumac_log_above(sumac_lesser(layout->kept.count, call->device->tuning.warp_size));

  call->launch = (struct sumac_launch){.input = {sumac_origin_of(task, SUMAC_X)},
                                       .mask = sumac_origin_of(task, SUMAC_MASK),
                                       .out = sumac_origin_of(task, SUMAC_OUT),
                                       .indices = sumac_origin_of(task, SUMAC_POSITIONS),
                                       .tickets = call->device->tickets,
                                       .partials = call->device->partials,
                                       .reply = &call->device->mailbox->sift_again};
}

static sumac_status send_layout(struct call *call) {
  _Static_assert(sizeof call->layout <= SUMAC_CONSTANT_BYTES, "the layout is one constant");
  return sumac_device_constant(call->device, &call->layout, sizeof call->layout,
                               &call->launch.arguments);
}

static int team_bytes(const struct call *call) {
  return SUMAC_TEAM_HEADER_BYTES + (int)sizeof(struct sumac_topk_commons) +
         SUMAC_TOPK_TEAM_ROOM * call->kernels->rank_size;
}

static sumac_status run(struct call *call, sumac_launcher *launcher, int64_t teams, int bytes) {
  return sumac_launch_teams(call->device, launcher, teams, bytes, &call->launch);
}

/* As far as registers allow. Reading vectors takes the fewest. */
static int64_t resident_teams(const struct call *call) {
  const struct sumac_device *device = call->device;
  return device->multiprocessors *
         sumac_lesser(device->tuning.flat_teams, call->layout.items_log > 0 ? 4 : 3);
}

/* Whether a thread for each line keeps the device busy, and its reads near those of its neighbours.
 */
static bool suits_ladders(const struct call *call) {
  const struct sumac_topk_layout *layout = &call->layout;
  const struct sumac_device *device = call->device;
  const int64_t length = layout->reduced.count;
  if (!call->shortest->ladder || layout->k > SUMAC_TOPK_RUNGS)
    return false;
  if (layout->kept.count < (int64_t)device->multiprocessors * SUMAC_TEAM_THREADS)
    return length <= device->tuning.top_k.longest_for_few_threads;
  return layout->across_log != 0 || length <= device->tuning.top_k.longest_for_thread;
}

static sumac_status run_ladders(struct call *call) {
  const struct sumac_device *device = call->device;
  call->launch.count = call->layout.kept.count;
  const int64_t teams = sumac_lesser(sumac_pieces(call->launch.count, SUMAC_TEAM_THREADS),
                                     (int64_t)device->multiprocessors * device->tuning.fold_teams);
  const sumac_status status = send_layout(call);
  const bool is_tiny =
      call->layout.k == 1 && call->layout.reduced.count <= device->tuning.top_k.longest_for_winner;
  return status ? status
                : run(call, is_tiny ? call->shortest->winner : call->shortest->ladder, teams, 0);
}

static sumac_status run_whole_lines(struct call *call, sumac_launcher *launcher, int64_t team_lines,
                                    int bytes) {
  sumac_status status = send_layout(call);
  const int64_t lines = call->layout.kept.count;
  struct sumac_launch *launch = &call->launch;
  for (; !status && launch->first < lines; launch->first += launch->count) {
    launch->count = sumac_lesser(lines - launch->first, MOST_TEAMS * team_lines);
    status = run(call, launcher, sumac_pieces(launch->count, team_lines), bytes);
  }
  return status;
}

static bool suits_sieve(const struct call *call) {
  const struct sumac_topk_layout *layout = &call->layout;
  const struct sumac_topk_tuning *tuning = &call->device->tuning.top_k;
  const int64_t length = layout->reduced.count, k = layout->k;
  /* A list must hold the line, or gain a good part of k from each sort. */
  if (!call->shortest->sieve ||
      sumac_lesser(length, k + k / 2) > call->shortest->run << SUMAC_TOPK_MOST_SORTERS_LOG)
    return false;
  /* Each multiprocessor needs a team, and columns a few bytes of each sector for it. */
  const int64_t team_lines = layout->across_log != 0 ? 8 / layout->order.size : 1;
  if (layout->kept.count < team_lines * call->device->multiprocessors)
    return layout->items_log == 0 && length <= tuning->launches_cost;
  return layout->items_log == 0 || length * layout->order.size <= tuning->most_bytes_for_sieve ||
         length <= k * tuning->sieve_length_per_slot;
}

/* Near the golden section, which spreads any number of leaps evenly, and coprime. */
static uint32_t choose_leap(uint32_t runs) {
  for (uint32_t leap = (uint32_t)(runs * 0.618) + 1;; leap++) {
    uint32_t a = runs, b = leap;
    while (b > 0) {
      const uint32_t rest = a % b;
      a = b;
      b = rest;
    }
    if (a == 1)
      return leap;
  }
}

/* More readers fill the device where lines are few. Those of a contiguous line also read whole
 * sectors, whereas columns lose theirs, and so get only what leaves no multiprocessor idle. */
static int64_t wanted_readers_log(const struct call *call) {
  enum { FEWEST_ALONG_LOG = 2, LEAST_ROW_BYTES = 16 };
  const struct sumac_topk_layout *layout = &call->layout;
  const int64_t threads = (int64_t)call->device->multiprocessors * SUMAC_TEAM_THREADS;
  const int fills = sumac_log_above(resident_teams(call) * SUMAC_TEAM_THREADS / layout->kept.count);
  if (layout->across_log != 0)
    return sumac_lesser(
        fills,
        sumac_greater(SUMAC_TOPK_TEAM_LOG - sumac_log_above(LEAST_ROW_BYTES / layout->order.size),
                      sumac_log_above(threads / layout->kept.count) - 1));
  const int by_length =
      sumac_log_above(layout->reduced.count / call->device->tuning.top_k.elements_per_reader);
  return sumac_greater(sumac_greater(fills, FEWEST_ALONG_LOG),
                       sumac_lesser(by_length, SUMAC_TOPK_MOST_SORTERS_LOG));
}

/* A list holds twice k, or the line. A longer one would take fewer sorts, but each of its ranks
 * would take longer. It grows with the readers, or else they would fill it at once. */
static void size_sieve(struct call *call) {
  struct sumac_topk_layout *layout = &call->layout;
  const int each = call->shortest->run;
  const int holds_line = sumac_log_above(sumac_pieces(layout->reduced.count, each));
  const int64_t holds_k =
      sumac_lesser(sumac_log_above(sumac_pieces(2 * (int64_t)layout->k, each)), holds_line);
  const int64_t readers_log =
      sumac_lesser(sumac_lesser(wanted_readers_log(call), holds_line - 1), SUMAC_TOPK_TEAM_LOG);
  layout->sorters_log =
      (int32_t)sumac_lesser(sumac_greater(holds_k, readers_log - 1), SUMAC_TOPK_MOST_SORTERS_LOG);
  layout->readers_log = (int32_t)sumac_greater(readers_log, layout->sorters_log);
}

static sumac_status run_sieve(struct call *call) {
  struct sumac_topk_layout *layout = &call->layout;
  size_sieve(call);
  const int each = call->shortest->run, log = layout->readers_log;
  if (layout->across_log != 0)
    layout->spacing_log = (int32_t)sumac_lesser(sumac_log_above(layout->kept.axes[0].extent),
                                                SUMAC_TOPK_TEAM_LOG - log);
  layout->runs = (uint32_t)sumac_pieces(layout->reduced.count, each << log);
  layout->leap = choose_leap(layout->runs);
  const int team_lines = SUMAC_TEAM_THREADS >> log;
  return run_whole_lines(call, call->shortest->sieve, team_lines,
                         SUMAC_TEAM_HEADER_BYTES + (int)sizeof(struct sumac_topk_sieve) +
                             team_lines * sumac_topk_list_pitch(each, layout->sorters_log) *
                                 call->shortest->rank_size);
}

static sumac_status run_team_lines(struct call *call) {
  const int64_t length = call->layout.reduced.count;
  call->layout.sifts_all =
      length <=
      sumac_lesser(SUMAC_TOPK_TEAM_ROOM, sumac_greater(4 * call->layout.k, SUMAC_TEAM_THREADS));
  return run_whole_lines(call, call->kernels->team_lines, 1, team_bytes(call));
}

/* Sizes the meetings for this many lines at once, and says whether they fit. */
static bool share_lines(struct call *call, int64_t lines) {
  struct sumac_topk_layout *layout = &call->layout;
  const int64_t k = layout->k;
  const int64_t parts =
      sumac_lesser(sumac_greater(resident_teams(call) / lines, 1),
                   layout->reduced.count /
                       (SUMAC_TEAM_THREADS * call->device->tuning.top_k.elements_per_thread / 2));
  layout->workers = (uint32_t)parts * SUMAC_TEAM_THREADS;
  layout->group_log = (int32_t)sumac_lesser(sumac_log_above(call->device->tuning.warp_size),
                                            SUMAC_TOPK_TEAM_LOG - layout->across_log);
  while (layout->group_log > 0 && layout->workers >> layout->group_log <
                                      sumac_greater(call->device->tuning.top_k.groups_per_slot * k,
                                                    call->device->tuning.top_k.fewest_groups))
    layout->group_log--;
  layout->winner_room = (uint32_t)(k + k / 8 + 16) & ~3U;
  layout->candidate_room = (uint32_t)(SUMAC_TOPK_TEAM_ROOM + 4 * k);
  const uint32_t ranks = (layout->workers >> layout->group_log) + layout->candidate_room;
  layout->meeting_bytes =
      (uint32_t)(sizeof(struct sumac_topk_meeting) + (size_t)ranks * call->kernels->rank_size +
                 layout->winner_room * sizeof(uint32_t));
  return lines * layout->meeting_bytes <= SUMAC_PARTIAL_BYTES;
}

/* Each round narrows the ranks to one of the bins, and does nothing for a line that is done. So a
 * host that may not wait to see whether another is needed launches as many as could be. */
static sumac_status sift(struct call *call, int64_t teams) {
  struct sumac_device *device = call->device;
  const int most_rounds =
      call->kernels->rank_size * 8 / (SUMAC_TOPK_TEAM_LOG + SUMAC_TOPK_ROOM_LOG) + 2;
  sumac_status status = SUMAC_OK;
  bool again = true;
  for (int round = 0; !status && again && round < most_rounds; round++) {
    if (!device->context.runs_ahead)
      device->mailbox->sift_again = 0;
    status = run(call, call->kernels->sift, teams, team_bytes(call));
    if (!status && !device->context.runs_ahead) {
      status = sumac_wait_for_device(&device->context);
      again = device->mailbox->sift_again;
    }
  }
  return status;
}

static sumac_status run_shared_batch(struct call *call) {
  const struct sumac_topk_layout *layout = &call->layout;
  const int64_t lines = call->launch.count, parts = layout->workers / SUMAC_TEAM_THREADS;
  const int64_t across = 1 << layout->across_log;
  const bool in_runs = call->kernels->rank_runs && layout->items_log == 0;
  sumac_status status =
      run(call, in_runs ? call->kernels->rank_runs : call->kernels->rank_groups,
          sumac_pieces(lines, across) * across * parts,
          SUMAC_TEAM_HEADER_BYTES + SUMAC_TEAM_THREADS * call->kernels->rank_size);
  if (!status)
    status = run(call, call->kernels->choose_groups, lines, team_bytes(call));

  const int64_t to_sift =
      layout->reduced.count * layout->k / (layout->workers >> layout->group_log);
  const int64_t sifters = sumac_lesser(parts, sumac_pieces(to_sift, SUMAC_TOPK_TEAM_ROOM));
  return status ? status : sift(call, lines * sifters);
}

static sumac_status run_shared_lines(struct call *call) {
  const int64_t lines = call->layout.kept.count;
  int64_t at_once = lines;
  for (int64_t batches = 2; !share_lines(call, at_once) && at_once > 1; batches++)
    at_once = sumac_pieces(lines, batches);
  sumac_status status = send_layout(call);
  struct sumac_launch *launch = &call->launch;
  for (; !status && launch->first < lines; launch->first += launch->count) {
    launch->count = sumac_lesser(lines - launch->first, at_once);
    status = run_shared_batch(call);
  }
  return status;
}

static bool shares_lines(const struct call *call) {
  const int64_t length = call->layout.reduced.count, lines = call->layout.kept.count;
  if ((int)call->layout.k <= call->device->tuning.top_k.largest_easy_k)
    return length > call->device->tuning.top_k.longest_unshared &&
           (lines <= resident_teams(call) / 4 + 1 || call->layout.across_log != 0);
  /* Unshared lines run side by side. */
  return length >
         call->device->tuning.top_k.launches_cost + call->device->tuning.top_k.shared_line_cost *
                                                        sumac_lesser(lines, resident_teams(call));
}

sumac_status sumac_offload_top_k(struct sumac_context *context, const struct sumac_task *task) {
  struct call call = {.device = sumac_device_of(context)};
  describe(&call, task);
  if (suits_ladders(&call))
    return run_ladders(&call);
  if (suits_sieve(&call))
    return run_sieve(&call);
  return shares_lines(&call) ? run_shared_lines(&call) : run_team_lines(&call);
}
