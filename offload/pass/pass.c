/* A shared pass on a device. A warp takes one chunk of the box at a time and runs every term over
 * it, so an operand that several terms read comes from memory once and then from the cache. Lane i
 * finds where the chunk lies in operand i, and keeps the accumulator of term i. */
#include "offload/pass/pass.h"

#include "offload/pass/chunk.h"

#if SUMAC_KERNEL_BODIES
/* Finds a lane's items in a chunk with `left` elements of the box ahead of it along each axis. */
SUMAC_INLINE void take_place(const struct pass_layout *layout, struct chunk *chunk, const int *left,
                             struct variant variant) {
  const int lane = sumac_hardware_lane();
  const int warp_log = __builtin_ctz((unsigned)sumac_warp_size());
  const int lanes_log = variant.rows ? warp_log : layout->lanes_log;
  const bool down = !variant.rows && layout->item_axis;
  const int spacing_log = down ? warp_log - lanes_log : lanes_log;
  chunk->column = lane & ((1 << lanes_log) - 1);
  chunk->row = lane >> lanes_log;
  chunk->spacing = 1 << spacing_log;
  if (variant.rows) {
    const int early = (ITEMS << warp_log) - left[0];
    chunk->start -= early * layout->steps[0][lane < SUMAC_PASS_OPERANDS ? lane : 0];
    chunk->kept = sumac_first_bits(ITEMS) &
                  ~sumac_first_bits((early - lane + chunk->spacing - 1) >> warp_log);
  } else {
    const int more = (down ? left[1] - 1 - chunk->row : left[0] - 1 - chunk->column) >> spacing_log;
    chunk->kept = chunk->column < left[0] && chunk->row < left[1] ? sumac_first_bits(more + 1) : 0;
  }
  if (layout->mask_type == SUMAC_NO_TYPE)
    return;
  const int size = sumac_integer_bytes(layout->mask_type);
  chunk->kept = size == 1   ? read_mask(layout, chunk, 1)
                : size == 2 ? read_mask(layout, chunk, 2)
                : size == 4 ? read_mask(layout, chunk, 4)
                            : read_mask(layout, chunk, 8);
}

/* Where a chunk starts in an operand, and how much of it lies in the box along the first axes. */
SUMAC_INLINE const char *find_chunk(const struct pass_layout *layout, int64_t number, int operand,
                                    int *left) {
  const char *start = layout->data[operand];
  left[1] = 1;
  SUMAC_ROLLED
  for (int axis = 0; axis < layout->rank; axis++) {
    int64_t coordinate = number;
    if (axis + 1 < layout->rank) {
      number = sumac_divide(number, SUMAC_VALUE(layout->axes[axis].divisor));
      coordinate -= number * layout->axes[axis].chunks;
    }
    const int extent = chunk_extent(axis, sumac_warp_size(), layout->lanes_log, layout->item_axis);
    coordinate *= extent;
    start += coordinate * layout->steps[axis][operand];
    if (axis == 0)
      left[0] = (int)sumac_lesser(extent, layout->extents[0] - coordinate);
    if (axis == 1)
      left[1] = (int)sumac_lesser(extent, layout->extents[1] - coordinate);
  }
  return start;
}

SUMAC_INLINE double fold_share(const struct sumac_launch *launch, struct form own,
                               struct variant variant) {
  const struct pass_layout *layout = launch->arguments;
  const int lanes = sumac_warp_size();
  const int lane = sumac_hardware_lane();
  const int warps = SUMAC_TEAM_THREADS / lanes;
  const bool plain = layout->mask_type == SUMAC_NO_TYPE && !(launch->flags & SUMAC_LAUNCH_SKIP_NAN);
  double all = identity_of(own);
  SUMAC_ROLLED
  for (int64_t number = sumac_team_id() * warps + sumac_thread_id() / lanes;
       number < layout->chunks; number += sumac_team_count() * warps) {
    int left[2] = {0, 0};
    struct chunk chunk = {
        .start = find_chunk(layout, number, lane < SUMAC_PASS_OPERANDS ? lane : 0, left)};
    if (variant.rows && plain && left[0] == ITEMS * lanes) {
      all = combine(own, all, fold_chunk(launch, &chunk, variant, false));
    } else {
      take_place(layout, &chunk, left, variant);
      all = combine(own, all, fold_chunk(launch, &chunk, variant, true));
    }
  }
  return all;
}

SUMAC_INLINE double finish(struct form form, double all) {
  if (!(form.traits & NEGATED))
    return all;
  return (form.traits & ABSOLUTE) && all > 0 ? 0 : -all;
}

/* A warp of the last team folds each term's partial results, in an order that never varies. */
SUMAC_INLINE void fold_teams(const struct sumac_launch *launch) {
  const struct pass_layout *layout = launch->arguments;
  const int lanes = sumac_warp_size();
  const int teams = sumac_team_count();
  SUMAC_ROLLED
  for (int term = sumac_thread_id() / lanes; term < layout->terms;
       term += SUMAC_TEAM_THREADS / lanes) {
    const struct form form = layout->forms[term];
    const double *partials = (const double *)launch->partials + term * teams;
    double all = identity_of(form);
    SUMAC_ROLLED
    for (int first = sumac_hardware_lane(); first < teams; first += ITEMS * lanes) {
      double parts[ITEMS];
      SUMAC_UNROLL
      for (int k = 0; k < ITEMS; k++)
        parts[k] = first + k * lanes < teams ? partials[first + k * lanes] : identity_of(form);
      SUMAC_UNROLL
      for (int k = 0; k < ITEMS; k++)
        all = combine(form, all, parts[k]);
    }
    all = combine_lanes(form, all);
    if (sumac_hardware_lane() == 0)
      ((double *)launch->reply)[term] = finish(form, all);
  }
}

SUMAC_INLINE void pass_kernel(const struct sumac_launch *launch, struct variant variant) {
  const struct pass_layout *layout = launch->arguments;
  const int lane = sumac_hardware_lane();
  const int thread = sumac_thread_id();
  const struct form own = layout->forms[lane < SUMAC_PASS_TERMS ? lane : 0];
  double *threads = sumac_team_scratch();
  double all = threads[thread] = fold_share(launch, own, variant);
  sumac_team_barrier();
  if (thread < layout->terms) {
    SUMAC_ROLLED
    for (int other = thread + sumac_warp_size(); other < SUMAC_TEAM_THREADS;
         other += sumac_warp_size())
      all = combine(own, all, threads[other]);
    ((double *)launch->partials)[thread * sumac_team_count() + sumac_team_id()] = all;
  }
  sumac_team_barrier();
  if (sumac_team_arrives_last(launch->tickets, (uint32_t)sumac_team_count()))
    fold_teams(launch);
}

SUMAC_INLINE void f32_rows(const struct sumac_launch *launch) {
  pass_kernel(launch, (struct variant){sizeof(float), true});
}
SUMAC_INLINE void f32_patches(const struct sumac_launch *launch) {
  pass_kernel(launch, (struct variant){sizeof(float), false});
}
SUMAC_INLINE void f64_rows(const struct sumac_launch *launch) {
  pass_kernel(launch, (struct variant){sizeof(double), true});
}
SUMAC_INLINE void f64_patches(const struct sumac_launch *launch) {
  pass_kernel(launch, (struct variant){sizeof(double), false});
}
#endif

#define SUMAC_KERNEL f32_rows
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL f32_patches
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL f64_rows
#include <sumac/detail/offload/launcher.h>
#define SUMAC_KERNEL f64_patches
#include <sumac/detail/offload/launcher.h>

static struct form form_of(const struct sumac_pass_term *term) {
  const int traits = term->factors | (term->absolute ? ABSOLUTE : 0) |
                     (term->combine != SUMAC_PASS_ADD ? LEAST : 0) |
                     (term->combine == SUMAC_PASS_GREATEST ? NEGATED : 0);
  return (struct form){(uint8_t)traits, {term->inputs[0], term->inputs[1], term->inputs[2]}};
}

static int64_t chunks_along(const struct sumac_task *task, const struct pass_layout *layout,
                            int lanes, int axis) {
  return sumac_pieces(task->plan.reduced.axes[axis].extent,
                      chunk_extent(axis, lanes, layout->lanes_log, layout->item_axis));
}

static bool has_long_rows(const struct sumac_task *task, int lanes) {
  return sumac_has_dense_rows(task->pass.terms) &&
         task->plan.reduced.axes[0].extent >= lanes * ITEMS;
}

/* Chunks lie along the rows, unless those are so short that chunks of several rows waste less. */
static void shape_chunks(const struct sumac_task *task, int lanes, struct pass_layout *layout) {
  const uint8_t whole_warp = (uint8_t)__builtin_ctz((unsigned)lanes);
  if (task->plan.reduced.rank > 1 && !has_long_rows(task, lanes)) {
    const int64_t in_rows = sumac_pieces(task->plan.reduced.axes[0].extent, lanes * ITEMS) *
                            task->plan.reduced.axes[1].extent;
    layout->item_axis = 1;
    while (layout->lanes_log < whole_warp &&
           1 << layout->lanes_log < task->plan.reduced.axes[0].extent)
      layout->lanes_log++;
    const int64_t in_patches =
        chunks_along(task, layout, lanes, 0) * chunks_along(task, layout, lanes, 1);
    if (in_patches < in_rows - in_rows / 4)
      return;
  }
  layout->item_axis = 0;
  layout->lanes_log = whole_warp;
}

static void describe(const struct sumac_task *task, int lanes, struct pass_layout *layout) {
  const struct sumac_pass *pass = task->pass.terms;
  const bool masked = pass->mask_type != SUMAC_NO_TYPE;
  layout->rank = (uint8_t)task->plan.reduced.rank;
  layout->operands = (uint8_t)pass->operand_count;
  layout->terms = (uint8_t)pass->term_count;
  layout->mask_type = (uint8_t)pass->mask_type;
  shape_chunks(task, lanes, layout);
  for (int i = 0; i < pass->term_count; i++)
    layout->forms[i] = form_of(&pass->terms[i]);
  for (int i = 0; i < pass->operand_count + masked; i++) {
    const size_t size = sumac_type_size(i < pass->operand_count ? pass->type : pass->mask_type);
    layout->data[i] = pass->operands[i];
    for (int axis = 0; axis < task->plan.reduced.rank; axis++)
      layout->steps[axis][i] = pass->steps[axis][i] * (int64_t)size;
  }
  layout->chunks = 1;
  for (int axis = 0; axis < task->plan.reduced.rank; axis++) {
    const int64_t chunks = chunks_along(task, layout, lanes, axis);
    layout->chunks *= chunks;
    if (axis < 2)
      layout->extents[axis] = task->plan.reduced.axes[axis].extent;
    if (axis + 1 < task->plan.reduced.rank) {
      layout->axes[axis].chunks = chunks;
      layout->axes[axis].divisor = sumac_make_divisor(chunks);
    }
  }
}

sumac_status sumac_offload_pass(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  const struct sumac_pass *pass = task->pass.terms;
  const int lanes = device->tuning.warp_size;
  struct pass_layout layout;
  __builtin_memset(&layout, 0, sizeof layout);
  describe(task, lanes, &layout);
  struct sumac_launch launch = {.reply = task->pass.results,
                                .tickets = device->tickets,
                                .partials = device->partials,
                                .flags = pass->skip_nan ? SUMAC_LAUNCH_SKIP_NAN : 0};
  const size_t bytes = offsetof(struct pass_layout, steps) +
                       (size_t)sumac_greater(task->plan.reduced.rank, 2) * sizeof *layout.steps;
  sumac_status status = sumac_device_constant(device, &layout, bytes, &launch.arguments);
  if (status)
    return status;
  const int64_t teams =
      sumac_lesser(sumac_pieces(sumac_greater(layout.chunks, 1), SUMAC_TEAM_THREADS / lanes),
                   (int64_t)device->multiprocessors * sumac_pieces(device->tuning.fold_teams, 2));
  const struct sumac_grid grid =
      sumac_grid_of(device, teams, SUMAC_TEAM_HEADER_BYTES + SUMAC_TEAM_THREADS * sizeof(double));
  static sumac_launcher *const launchers[2][2] = {{f32_patches_launch, f32_rows_launch},
                                                  {f64_patches_launch, f64_rows_launch}};
  return sumac_launch(device, launchers[pass->type == SUMAC_F64][has_long_rows(task, lanes)], grid,
                      &launch);
}
