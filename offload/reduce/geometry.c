#include "offload/reduce/geometry.h"

#include "src/core/planner.h"

enum { TEAM_LOG = 8, WARP_LOG = 5, MOST_TEAM_BYTES = 32 << 10 };
_Static_assert(1 << TEAM_LOG == SUMAC_TEAM_THREADS, "TEAM_LOG is out of date");

/* The least logarithm within low .. high whose power of two covers `count`. */
static int covering_log(int64_t count, int low, int high) {
  return (int)sumac_greater(low, sumac_lesser(sumac_log_above(count), high));
}

/* Slots of team memory in which the members of each output meet. */
static int meeting_slots(int spacing_log) {
  return SUMAC_MAX_TEAM_WARPS << (spacing_log < WARP_LOG ? spacing_log : WARP_LOG);
}

/* Lanes along a row: a warp's worth if they can, and fewer if the row's last chunk would leave much
 * of them idle. */
static int choose_lanes_log(int64_t width, int batch) {
  int log = covering_log(sumac_pieces(width, batch), 0, WARP_LOG);
  while (log > 3 && sumac_pieces(width, batch << log) * (batch << log) - width > width / 4)
    log--;
  return log;
}

/* An expression whose last two coordinates are the two fastest reduced axes. */
static bool suits_bands(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_space *space = &task->plan.reduced;
  return op->expression_rank > 1 && op->commutes && space->rank > 1 &&
         space->axes[0].step.at[SUMAC_X] == 1 && space->axes[1].step.at[SUMAC_Y] == 1;
}

static void place_threads(const struct sumac_tuning *tuning, const struct sumac_task *task,
                          int64_t width, int64_t rows, struct sumac_geometry *geometry) {
  const struct sumac_op *op = sumac_op_of(task);
  const int batch = op->device->fold_batch;
  const int most_across_log = op->exact ? __builtin_ctz(SUMAC_EXACT_SLOTS) : TEAM_LOG;
  int spacing_log = 0;
  int lanes_log = choose_lanes_log(width, batch);
  if (!task->fold.offsets.data && sumac_runs_across(&task->plan)) {
    /* Neighbouring threads take neighbouring outputs. If those fill no warp, rows make it up. */
    spacing_log = covering_log(task->plan.kept.axes[0].extent, 0,
                               (int)sumac_lesser(tuning->fold.most_spacing_log, most_across_log));
    while (!op->exact && spacing_log > 0 &&
           meeting_slots(spacing_log) * op->accumulator_size > MOST_TEAM_BYTES)
      spacing_log--;
    lanes_log = (int)sumac_lesser(lanes_log, sumac_greater(WARP_LOG - spacing_log, 0));
  }
  geometry->spacing_log = spacing_log;
  geometry->lanes_log = op->commutes && lanes_log > 0 ? lanes_log : 0;
  geometry->chunks_per_row = sumac_greater(sumac_pieces(width, batch << geometry->lanes_log), 1);
  geometry->chunks = geometry->chunks_per_row * rows;
  if (spacing_log == 0 && suits_bands(task)) {
    const int64_t height = task->plan.reduced.axes[1].extent;
    geometry->lanes_log = covering_log(width, 0, WARP_LOG);
    geometry->chunks_per_row = sumac_pieces(width, 1 << geometry->lanes_log);
    geometry->bands = sumac_pieces(height, batch);
    geometry->by_bands = sumac_make_divisor(geometry->bands);
    geometry->chunks = geometry->chunks_per_row * geometry->bands * (rows / height);
  }

  /* With few outputs, idle places would waste more than short shares do. */
  const int fewest_log = TEAM_LOG - covering_log(geometry->outputs, spacing_log, most_across_log);
  geometry->members_log = (int32_t)sumac_greater(
      fewest_log,
      geometry->lanes_log + covering_log(sumac_pieces(geometry->chunks, tuning->fold.chunks_each),
                                         0, TEAM_LOG - spacing_log - geometry->lanes_log));
  geometry->across_log = TEAM_LOG - geometry->members_log;
}

void sumac_make_geometry(const struct sumac_device *device, const struct sumac_task *task,
                         struct sumac_geometry *geometry, struct sumac_grid *grid) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  const int64_t extent = plan->reduced.axes[0].extent;
  *geometry = (struct sumac_geometry){.outputs = plan->kept.count};
  /* Segments are sized by their mean length, but several teams share each while they are few. */
  place_threads(&device->tuning, task,
                task->fold.offsets.data ? sumac_pieces(extent, plan->kept.count) : extent,
                extent ? plan->reduced.count / extent : 0, geometry);
  geometry->tiles = sumac_pieces(geometry->outputs, 1 << geometry->across_log);

  const int64_t workers = 1 << (geometry->members_log - geometry->lanes_log);
  const int64_t places = geometry->tiles << geometry->across_log;
  const int64_t teams =
      (int64_t)device->multiprocessors *
      (op->exact || geometry->bands ? device->tuning.heavy_fold_teams : device->tuning.fold_teams);
  int64_t parts = sumac_lesser(sumac_pieces(geometry->chunks, workers),
                               sumac_pieces(sumac_lesser(teams, SUMAC_TICKETS), geometry->tiles));
  if (op->exact)
    parts = places <= SUMAC_SHARED_EXACT_SUMS ? parts : 1;
  else
    parts = sumac_lesser(parts, SUMAC_PARTIAL_BYTES / op->accumulator_size / places);
  geometry->parts = sumac_greater(parts, 1);
  geometry->chunks_per_worker = sumac_pieces(geometry->chunks, workers * geometry->parts);
  geometry->by_tiles = sumac_make_divisor(geometry->tiles);
  geometry->by_chunks_per_row = sumac_make_divisor(geometry->chunks_per_row);

  const int slots = meeting_slots(geometry->spacing_log);
  *grid = sumac_grid_of(
      device,
      sumac_lesser(geometry->tiles * geometry->parts,
                   (int64_t)device->tuning.fold.most_teams * device->multiprocessors),
      SUMAC_TEAM_HEADER_BYTES +
          (op->exact ? SUMAC_EXACT_SLOTS * op->accumulator_size + slots * SUMAC_MAX_EXPANSION_BYTES
                     : slots * op->accumulator_size));
}
