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
      !task->ports[SUMAC_MASK].data && layout->reduced.rank == 1 && step[SUMAC_INDEX] == 1;
  if (is_plain)
    call->kernels = is_narrow ? sumac_topk_plain32() : sumac_topk_plain64();
  else
    call->kernels = is_narrow ? sumac_topk_general32() : sumac_topk_general64();
  if (is_plain && step[SUMAC_X] == 1)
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
         sumac_topk_team_ranks(call->layout.threads_log) * call->kernels->rank_size +
         SUMAC_TOPK_TEAM_ROOM * (int)sizeof(uint32_t);
}

static sumac_status run(struct call *call, sumac_launcher *launcher, int64_t teams, int bytes) {
  return sumac_launch_teams(call->device, launcher, teams, bytes, &call->launch);
}

static int64_t resident_teams(const struct call *call) {
  const struct sumac_device *device = call->device;
  return device->multiprocessors *
         sumac_lesser(device->tuning.flat_teams, call->kernels->resident_teams);
}

/* A threshold needs a thread for each slot, and is tight with two. Few threads cost the least for
 * each line, so more serve only where lines are long. */
static void choose_threads(struct call *call) {
  struct sumac_topk_layout *layout = &call->layout;
  const int64_t length = layout->reduced.count, k = layout->k;
  const int warp_log = sumac_log_above(call->device->tuning.warp_size);
  const int holds_line = sumac_log_above(sumac_pieces(length, SUMAC_TOPK_ROOM));
  layout->sifts_all = (length <= SUMAC_TOPK_TEAM_ROOM && length <= 4 * sumac_greater(k, 2)) ||
                      (holds_line <= warp_log && k > call->device->tuning.warp_size);
  int log = holds_line;
  if (!layout->sifts_all) {
    log = (int)sumac_greater(
        sumac_log_above(2 * k),
        sumac_log_above(length / call->device->tuning.top_k.elements_per_thread));
    if (log > warp_log && k <= call->device->tuning.warp_size &&
        length <= call->device->tuning.top_k.longest_for_warp)
      log = warp_log;
  }
  layout->threads_log = log > warp_log ? SUMAC_TOPK_TEAM_LOG : log;
}

/* Whether a thread for each line keeps the device busy, and its reads near those of its neighbours.
 */
static bool suits_ladders(const struct call *call) {
  const struct sumac_topk_layout *layout = &call->layout;
  const struct sumac_device *device = call->device;
  return layout->k <= SUMAC_TOPK_RUNGS &&
         (layout->reduced.count <= device->tuning.top_k.longest_for_thread ||
          (layout->across_log > 0 &&
           layout->kept.count >= (int64_t)device->multiprocessors * SUMAC_TEAM_THREADS));
}

static sumac_status run_whole_lines(struct call *call) {
  const bool climbs = suits_ladders(call);
  if (!climbs)
    choose_threads(call);
  sumac_status status = send_layout(call);
  const int64_t lines = call->layout.kept.count;
  const int64_t team_lines = SUMAC_TEAM_THREADS >> call->layout.threads_log;
  struct sumac_launch *launch = &call->launch;
  for (; !status && launch->first < lines; launch->first += launch->count) {
    launch->count = sumac_lesser(lines - launch->first, MOST_TEAMS * team_lines);
    status = run(call,
                 climbs            ? call->kernels->thread_lines
                 : team_lines == 1 ? call->kernels->team_lines
                                   : call->kernels->warp_lines,
                 sumac_pieces(launch->count, team_lines), climbs ? 0 : team_bytes(call));
  }
  return status;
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
  sumac_status status =
      run(call, call->kernels->rank_groups, sumac_pieces(lines, across) * across * parts,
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
  call->layout.threads_log = SUMAC_TOPK_TEAM_LOG;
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
           (lines <= resident_teams(call) / 4 + 1 || call->layout.across_log > 0);
  /* Unshared lines run side by side. */
  return length >
         call->device->tuning.top_k.launches_cost + call->device->tuning.top_k.shared_line_cost *
                                                        sumac_lesser(lines, resident_teams(call));
}

sumac_status sumac_offload_top_k(struct sumac_context *context, const struct sumac_task *task) {
  struct call call = {.device = sumac_device_of(context)};
  describe(&call, task);
  return shares_lines(&call) && !suits_ladders(&call) ? run_shared_lines(&call)
                                                      : run_whole_lines(&call);
}
