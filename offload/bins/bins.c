#include "offload/bins/bins.h"

#include "offload/bins/arrays.h"
#include "src/core/bin_cells.h"
#include <sumac/detail/offload/grid.h>

#if SUMAC_KERNEL_BODIES
#include <sumac/detail/offload/bin_rounds.h>

/* The flags hold the step, and above it the size of a result. */
SUMAC_INLINE void cells_kernel(const struct sumac_launch *launch) {
  const struct sumac_bin_layout *layout = sumac_bin_layout_of(launch);
  const struct sumac_binning *binning = &layout->binning;
  const enum sumac_bin_step step = (enum sumac_bin_step)(launch->flags & UINT8_MAX);
  const int64_t thread = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
  if (step >= SUMAC_CHECK_BINS) {
    const struct sumac_refusal refusal = sumac_bin_refusal(binning);
    if (refusal.reason && thread == 0)
      sumac_refuse(launch, refusal.reason, refusal.found, refusal.limit);
    if (refusal.reason || step == SUMAC_CHECK_BINS)
      return;
  }
  const struct sumac_window window = sumac_window_now(binning);
  struct sumac_exponents span = sumac_no_exponents();
  SUMAC_ROLLED
  for (int64_t i = thread; i < launch->count;
       i += (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS) {
    char *out = launch->out;
    if (out)
      out += sumac_offset_on(layout->paths + SUMAC_OUT, (uint32_t)i) * (launch->flags >> 8);
    span = sumac_visit_cell(binning, step, window, span, launch->first + i,
                            sumac_initial_of_cell(launch, i), out);
  }
  sumac_end_visits(binning, span);
}

/* Unlike the driver's, this is dropped behind a check that fails. */
SUMAC_INLINE void clear_kernel(const struct sumac_launch *launch) {
  for (int64_t i = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
       i < launch->count; i += (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS)
    ((uint64_t *)launch->out)[i] = 0;
}
#endif

#define SUMAC_KERNEL cells_kernel
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL clear_kernel
#define SUMAC_KERNEL_IS_FLAT
#include <sumac/detail/offload/launcher.h>

static sumac_status send(struct sumac_device *device, const struct sumac_bin_layout *layout,
                         struct sumac_launch *launch) {
  const void *copy;
  const sumac_status status = sumac_device_constant(device, layout, sizeof *layout, &copy);
  launch->layout = copy;
  return status;
}

static sumac_status visit_cells(struct sumac_device *device, const struct sumac_task *task,
                                struct sumac_bin_layout *layout, struct sumac_launch launch) {
  const enum sumac_bin_step step = task->bin.step;
  launch.first = task->plan.origin.at[SUMAC_INDEX];
  launch.count = task->plan.kept.count;
  const int64_t teams =
      sumac_lesser(sumac_pieces(sumac_greater(launch.count, 1), SUMAC_TEAM_THREADS),
                   (int64_t)device->multiprocessors * device->tuning.fold_teams);
  if (step == SUMAC_CLEAR_WORDS) {
    launch.out = task->bin.binning.words;
    return sumac_launch_teams(device, clear_kernel_launch, teams, 0, &launch);
  }
  launch.out = sumac_origin_of(task, SUMAC_OUT);
  launch.flags = step | sumac_port_size(&task->ports[SUMAC_OUT]) << 8;
  sumac_make_path(&task->plan.kept, SUMAC_OUT, &layout->paths[SUMAC_OUT]);
  sumac_status status = send(device, layout, &launch);
  if (!status && step >= SUMAC_CHECK_BINS)
    status = sumac_begin_check(device, &launch.check);
  return status ? status : sumac_launch_teams(device, cells_kernel_launch, teams, 0, &launch);
}

static int32_t power_within(int64_t n) { return 1 << (63 - __builtin_clzll((uint64_t)n)); }

/* A table costs a visit to each slot, so it has no more than a team has elements. The first-level
 * cache is the rest of the team memory, and the loads need some. */
static struct sumac_bin_table choose_table(const struct sumac_device *device, int64_t cells,
                                           int planes, int64_t share, int room) {
  const int64_t words =
      sumac_lesser(room - SUMAC_TEAM_HEADER_BYTES, device->tuning.bins.team_bytes) /
      (int64_t)sizeof(uint32_t);
  const int64_t slots = sumac_lesser(words / planes, share);
  if (cells <= slots) {
    const int32_t copies = power_within(sumac_lesser(slots / cells, device->tuning.warp_size));
    return (struct sumac_bin_table){(int32_t)cells * copies, sumac_log_above(copies), false,
                                    (int32_t)share};
  }
  const int32_t tagged = power_within(sumac_lesser(words / (planes + 1), share / 2));
  const int64_t batch = SUMAC_BIN_THREADS * SUMAC_LARGEST_BIN_BATCH;
  const int64_t period = sumac_pieces((int64_t)tagged * device->tuning.bins.uses_of_slot, batch);
  return (struct sumac_bin_table){tagged, 0, true, (int32_t)(period * batch)};
}

static void describe_elements(const struct sumac_task *task, struct sumac_bin_layout *layout) {
  layout->origin = task->plan.origin;
  layout->mask_size = sumac_port_size(&task->ports[SUMAC_MASK]);
  layout->is_plain = !task->ports[SUMAC_MASK].data && layout->binning.width == 1;
  for (int port = 0; port < SUMAC_INITIAL; port++) {
    sumac_make_path(&task->plan.reduced, port, &layout->paths[port]);
    if (task->ports[port].data) {
      layout->is_plain &= sumac_is_adjacent(&layout->paths[port]);
      layout->origin.at[port] = 0;
    }
  }
}

static sumac_status read_elements(struct sumac_device *device, const struct sumac_task *task,
                                  struct sumac_bin_layout *layout, struct sumac_launch launch) {
  const struct sumac_binning *binning = &task->bin.binning;
  const struct sumac_operator *expression = task->bin.expression;
  describe_elements(task, layout);
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    launch.input[input] = sumac_origin_of(task, input);
  launch.mask = sumac_origin_of(task, SUMAC_MASK);
  launch.heads = sumac_origin_of(task, SUMAC_BIN_INDICES);
  launch.count = task->plan.reduced.count;

  const struct sumac_bin_kernels kernels =
      expression ? expression->op.device->by_index : sumac_bin_kernels_for(layout);
  const bool is_exact = binning->recipe.method == SUMAC_BIN_EXACT;
  const int planes = is_exact ? SUMAC_LIMBS : binning->recipe.inputs ? 2 : 1;
  sumac_launcher *deposit = is_exact ? kernels.sums : kernels.words;
  const int64_t cells = sumac_greater((int64_t)binning->bins * binning->width, 1);
  const int threads = expression ? SUMAC_TEAM_THREADS : SUMAC_BIN_THREADS;
  const int64_t grain = threads * SUMAC_LARGEST_BIN_BATCH / 2;
  /* An exact sum's teams may have the cells to settle too. */
  const int64_t teams =
      sumac_lesser(sumac_pieces(sumac_greater(launch.count, is_exact ? cells : 1), grain),
                   device->multiprocessors * (SUMAC_BIN_THREADS / threads));
  layout->share = (int32_t)(sumac_greater(sumac_pieces(launch.count, grain * teams), 1) * grain);
  int room;
  sumac_status status = sumac_ask_team_bytes(device, deposit, threads, &room);
  layout->table = choose_table(device, cells, planes, layout->share,
                               (int)sumac_greater(room, SUMAC_MAX_TEAM_BYTES));
  if (!status)
    status = send(device, layout, &launch);
  if (!status && expression)
    status = sumac_device_constant(device, expression->arguments,
                                   (size_t)expression->arguments_size, &launch.arguments);
  if (status)
    return status;
  const bool surveys = task->bin.step == SUMAC_SURVEY;
  const int words = surveys ? 4 : (planes + layout->table.is_tagged) * layout->table.slots;
  const struct sumac_grid grid = {device->number, (int32_t)teams,
                                  SUMAC_TEAM_HEADER_BYTES + words * (int)sizeof(uint32_t), threads};
  return sumac_launch(device, surveys ? kernels.survey : deposit, grid, &launch);
}

sumac_status sumac_offload_bin(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  struct sumac_bin_layout layout;
  __builtin_memset(&layout, 0, sizeof layout);
  __builtin_memcpy(&layout.binning, &task->bin.binning, sizeof layout.binning);
  const struct sumac_launch launch = {.initial = sumac_origin_of(task, SUMAC_INITIAL)};
  if (launch.initial) {
    layout.initial_size = sumac_port_size(&task->ports[SUMAC_INITIAL]);
    sumac_make_path(&task->plan.kept, SUMAC_INITIAL, &layout.paths[SUMAC_INITIAL]);
  }
  return task->bin.step >= SUMAC_SURVEY ? read_elements(device, task, &layout, launch)
                                        : visit_cells(device, task, &layout, launch);
}
