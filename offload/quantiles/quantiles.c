/* Quantiles on a device: how lines are dealt to threads. layout.h explains the method. */
#include "offload/quantiles/quantiles.h"

#include "offload/quantiles/layout.h"
#include "offload/runtime/devices.h"
#include "offload/runtime/launch.h"
#include "src/core/planner.h"
#include <sumac/detail/offload/grid.h>

#if SUMAC_KERNEL_BODIES
#include "offload/quantiles/narrowing.h"

/* The steps between the rounds of shared lines. The flags hold which. */
SUMAC_INLINE void between_rounds_kernel(const struct sumac_launch *launch) {
  const struct sumac_quantile_layout *layout = launch->arguments;
  const struct seat seat = adjacent_seat(layout);
  const uint32_t wanted = (uint32_t)(sumac_team_id() * lines_in_team(layout) + seat.line);
  const bool has_line = wanted < launch->count;
  const uint32_t number = has_line ? wanted : 0;
  struct sumac_search *search = search_at(layout, launch->partials, number);
  struct sumac_census *census = census_at(layout, launch->total, number, 8);
  if (launch->flags != SUMAC_BEGIN_SEARCHES) {
    narrow(layout, search, census, has_line && search->phase != SUMAC_FOUND, 8);
  } else if (has_line) {
    clear_census(layout, census, seat.member, 8);
    if (seat.member == 0)
      sumac_begin_search(search, layout->bins_log);
  }
  if (has_line && launch->flags == SUMAC_END_SEARCHES)
    write_results(layout, search, launch->out, number);
}
#endif

#define SUMAC_KERNEL between_rounds_kernel
#include <sumac/detail/offload/launcher.h>

struct call {
  struct sumac_device *device;
  const struct sumac_quantile_kernels *kernels;
  struct sumac_launch launch;
  struct sumac_quantile_layout layout;
};

bool sumac_offload_takes_whole_lines(int device, const struct sumac_plan *plan) {
  const struct sumac_gpu *gpu = &sumac_known_device(device)->gpu;
  const struct sumac_quantile_tuning tuning = sumac_tuning_of(gpu->architecture).quantiles;
  const int64_t length = plan->reduced.count, lines = plan->kept.count;
  const int64_t together =
      sumac_runs_across(plan) ? sumac_lesser(lines, 1 << SUMAC_MOST_SIDE_BY_SIDE_LOG) : 1;
  const int64_t elements = length * together, teams = lines / together;
  return elements <= tuning.most_unshared || elements / tuning.elements_per_team <= teams ||
         teams >= (int64_t)gpu->multiprocessors * tuning.resident_teams;
}

static void describe(struct call *call, const struct sumac_task *task) {
  const struct sumac_quantile_work *work = &task->quantiles;
  const struct sumac_plan *plan = &task->plan;
  struct sumac_quantile_layout *layout = &call->layout;
  __builtin_memset(layout, 0, sizeof *layout);
  __builtin_memcpy(&layout->question, work->question, sizeof layout->question);
  call->kernels =
      work->question->size == 8 ? sumac_quantile_kernels64() : sumac_quantile_kernels32();
  call->launch = (struct sumac_launch){.input = {sumac_origin_of(task, SUMAC_X)},
                                       .mask = sumac_origin_of(task, SUMAC_MASK),
                                       .out = sumac_origin_of(task, SUMAC_OUT),
                                       .count = plan->kept.count};
  layout->length = (uint32_t)plan->reduced.count;
  layout->slot_step = task->ports[SUMAC_OUT].slot_step;
  sumac_make_path(&plan->reduced, SUMAC_X, &layout->x);
  sumac_make_path(&plan->kept, SUMAC_X, &layout->x_lines);
  sumac_make_path(&plan->kept, SUMAC_OUT, &layout->out_lines);
  if (call->launch.mask) {
    layout->mask_size = sumac_port_size(&task->ports[SUMAC_MASK]);
    sumac_make_path(&plan->reduced, SUMAC_MASK, &layout->mask);
    sumac_make_path(&plan->kept, SUMAC_MASK, &layout->mask_lines);
  }
  layout->is_plain = !call->launch.mask && sumac_is_adjacent(&layout->x);
  layout->is_across = call->launch.input[SUMAC_X] && sumac_runs_across(plan);
}

static int64_t count_teams(const struct call *call) {
  return sumac_pieces(call->launch.count, SUMAC_TEAM_THREADS >> call->layout.members_log);
}

static sumac_status run(struct call *call, sumac_launcher *launcher, int64_t teams, int bytes) {
  _Static_assert(sizeof call->layout <= SUMAC_CONSTANT_BYTES, "the layout is one constant");
  const sumac_status status = sumac_device_constant(call->device, &call->layout,
                                                    sizeof call->layout, &call->launch.arguments);
  return status ? status
                : sumac_launch_teams(call->device, launcher, teams, SUMAC_TEAM_HEADER_BYTES + bytes,
                                     &call->launch);
}

/* A sort takes no longer for more fractions, whereas a search needs more threads and rounds. */
static bool suits_sorting(const struct call *call) {
  const struct sumac_quantile_layout *layout = &call->layout;
  return (int)layout->length <= (layout->question.count > 1
                                     ? SUMAC_LONGEST_SORTED_LINE
                                     : call->device->tuning.quantiles.longest_sorted_for_one);
}

static sumac_status sort_lines(struct call *call) {
  struct sumac_quantile_layout *layout = &call->layout;
  const int length_log = sumac_log_above(layout->length);
  layout->keys_log = length_log <= SUMAC_FEWER_SORTED_KEYS_LOG + 1 ? SUMAC_FEWER_SORTED_KEYS_LOG
                                                                   : SUMAC_SORTED_KEYS_LOG;
  layout->members_log = (int32_t)sumac_greater(length_log - layout->keys_log, 0);
  return run(call, call->kernels->sort, count_teams(call),
             SUMAC_TEAM_THREADS * sumac_key_size(&layout->question) << layout->keys_log);
}

/* A line needs a thread for each target, and a team has room for only so many bins. Beyond that it
 * gets the threads that are wanted, as long as each has a bin. */
static void deal_lines(struct sumac_quantile_layout *layout, int bins_log, int64_t wanted_log) {
  const int64_t for_bins = bins_log - (SUMAC_MOST_BINS_LOG - SUMAC_QUANTILE_TEAM_LOG);
  const int64_t needed = sumac_greater(sumac_greater(SUMAC_FEWEST_SEARCHERS_LOG, for_bins),
                                       sumac_log_above(sumac_count_targets(&layout->question)));
  const int64_t most = sumac_lesser(bins_log, SUMAC_QUANTILE_TEAM_LOG);
  layout->bins_log = bins_log;
  layout->members_log = (int32_t)sumac_greater(needed, sumac_lesser(wanted_log, most));
}

static int64_t wanted_members_log(const struct call *call) {
  const struct sumac_quantile_layout *layout = &call->layout;
  if (layout->is_across)
    return SUMAC_QUANTILE_TEAM_LOG - sumac_log_above(call->launch.count);
  /* Lines that are too few to fill the device take more. */
  const int64_t threads = (int64_t)call->device->multiprocessors * SUMAC_TEAM_THREADS;
  return sumac_log_above(
      sumac_greater(layout->length / call->device->tuning.quantiles.elements_per_thread,
                    threads / call->launch.count));
}

static int counting_bytes(const struct sumac_quantile_layout *layout) {
  const int line = sumac_search_bytes(sumac_count_targets(&layout->question)) +
                   sumac_census_bytes(layout->bins_log, 4);
  return (int)sizeof(struct sumac_quantile_commons) +
         line * (SUMAC_TEAM_THREADS >> layout->members_log);
}

static sumac_status search_lines(struct call *call) {
  struct sumac_quantile_layout *layout = &call->layout;
  /* With fewer bins, the first round would hardly get past a float's exponent. */
  enum { FEWEST_BINS_LOG = 8 };
  const int bins_log = sumac_choose_bins_log(&layout->question, layout->length,
                                             layout->is_across ? call->launch.count : 1);
  deal_lines(layout, (int)sumac_greater(bins_log, FEWEST_BINS_LOG), wanted_members_log(call));
  layout->list_room = 1U << layout->members_log;
  return run(call, call->kernels->search, count_teams(call), counting_bytes(layout));
}

/* Each team pays for all its bins, so they are as few as keep the device full: one wave, or a few
 * where the lines would fill that unevenly. */
static sumac_status count_digits(struct call *call) {
  enum { IDLE_SHARE = 8, WAVES = 3, LEAST_ELEMENTS_PER_THREAD = 32 };
  struct sumac_quantile_layout *layout = &call->layout;
  const int64_t groups = count_teams(call);
  const int64_t resident =
      (int64_t)call->device->multiprocessors * call->device->tuning.quantiles.resident_teams;
  const int64_t fills = resident % groups > resident / IDLE_SHARE ? WAVES * resident : resident;
  const int64_t parts = sumac_lesser(fills / groups, layout->length / LEAST_ELEMENTS_PER_THREAD >>
                                                         layout->members_log);
  layout->parts = (uint32_t)sumac_greater(parts, 1);
  return run(call, call->kernels->count, groups * layout->parts, counting_bytes(layout));
}

static sumac_status take_step(struct call *call, const struct sumac_quantile_work *work) {
  const struct sumac_searches *searches = &work->searches;
  const int64_t first = work->first_line;
  call->layout.list_room = searches->list_room;
  call->layout.is_shared = searches->is_shared;
  call->launch.partials =
      searches->states + first * sumac_search_bytes(sumac_count_targets(work->question));
  call->launch.total = searches->censuses + first * sumac_census_bytes(searches->bins_log, 8);
  call->launch.indices = searches->lists + first * searches->list_room * work->question->size;
  deal_lines(&call->layout, searches->bins_log, wanted_members_log(call));
  call->launch.flags = work->step == SUMAC_COUNT_DIGITS ? work->begins_lines : work->step;
  return work->step == SUMAC_COUNT_DIGITS
             ? count_digits(call)
             : run(call, between_rounds_kernel_launch, count_teams(call),
                   sizeof(struct sumac_quantile_commons));
}

sumac_status sumac_offload_quantiles(struct sumac_context *context, const struct sumac_task *task) {
  struct call call;
  call.device = sumac_device_of(context);
  describe(&call, task);
  if (task->quantiles.step != SUMAC_WHOLE_LINES)
    return take_step(&call, &task->quantiles);
  return suits_sorting(&call) ? sort_lines(&call) : search_lines(&call);
}
