#include "offload/tiles/tiling.h"

#include "offload/tiles/layout.h"
#include <stdlib.h>
#include <string.h>
#include <sumac/detail/estimate.h>
#include <sumac/detail/long_mean.h>

enum { THREADS = SUMAC_TEAM_THREADS, HEAVIEST_END = 64, LONGEST_SHORT_PLACE = 15 };

struct cut {
  const struct sumac_device *device;
  const struct sumac_task *task;
  struct sumac_tiling *tiling;
  bool scans;
  int64_t room;         /* bytes of team memory */
  int resident;         /* teams on a multiprocessor */
  int64_t most;         /* elements in a tile */
  int64_t places, rows; /* of the tile so far: its kept points, and its reduced ones */
};

int sumac_tiled_accumulator_size(const struct sumac_op *op) {
  if (!op->exact)
    return op->accumulator_size;
  return sumac_is_exact_mean(op->builtin) ? sizeof(sumac_mean_estimate) : sizeof(sumac_estimate);
}

static void add_axes(const struct sumac_space *space, struct sumac_tiling *tiling) {
  for (int i = 0; i < space->rank; i++)
    tiling->axes[tiling->rank++] =
        (struct sumac_tile_axis){.extent = space->axes[i].extent, .step = space->axes[i].step};
}

/* Gives the bytes that a tile has for each point. */
static int describe(const struct sumac_task *task, struct sumac_tiling *tiling) {
  const struct sumac_plan *plan = &task->plan;
  const bool scans = task->kind == SUMAC_SCAN;
  const int rank = (int)(plan->kept.rank + plan->reduced.rank);
  memset(tiling, 0, offsetof(struct sumac_tiling, axes) + (size_t)rank * sizeof *tiling->axes);
  if (plan->kept.count > 1 && !sumac_has_segments(task))
    add_axes(&plan->kept, tiling);
  tiling->kept = tiling->rank;
  add_axes(&plan->reduced, tiling);
  tiling->bytes =
      (int32_t)(offsetof(struct sumac_tiling, axes) + (size_t)tiling->rank * sizeof *tiling->axes);
  tiling->origin = plan->origin;
  const struct sumac_op *op = sumac_op_of(task);
  int bytes = 0;
  if (task->kind == SUMAC_RUNS) {
    tiling->count_nodes = SUMAC_NODE_BYTES / sizeof(uint64_t) / 2;
    bytes = sizeof(uint16_t);
  }
  for (int number = 0; plan->reduced.count > 0 && number < SUMAC_TILE_PORTS; number++) {
    const struct sumac_port *port = &task->ports[number];
    const bool loads =
        number == SUMAC_HEADS ? sumac_has_heads(task) : number <= SUMAC_MASK && port->data;
    tiling->loads |= (uint32_t)loads << number;
    if (loads || (scans && number == SUMAC_OUT))
      tiling->ports[number].size = sumac_port_size(port);
    else if (scans && number == SUMAC_HEADS && task->fold.offsets.data)
      tiling->ports[number].size = 1;
    else if (op->expression_rank && number < op->inputs)
      tiling->ports[number].size = op->input_size;
    bytes += tiling->ports[number].size;
  }
  /* Heavier ends leave a tile fewer elements, and lighter ones need a longer list. */
  if (task->kind == SUMAC_SEGMENTS) {
    const int64_t length = plan->reduced.count / sumac_greater(plan->kept.count, 1);
    tiling->weight = 1;
    while (tiling->weight < HEAVIEST_END &&
           tiling->weight * tiling->weight * bytes < length * (int64_t)sizeof(uint16_t))
      tiling->weight++;
  }
  /* Results often take the places of the elements. */
  if (scans && tiling->ports[SUMAC_OUT].size == tiling->ports[SUMAC_X].size)
    bytes -= tiling->ports[SUMAC_OUT].size;
  return bytes > 0 ? bytes : 1;
}

/* Lengthens the tile along an axis as far as there is room. True if it then has all of the axis.
 * Tiles of about one length, in whole vectors, waste the least at the edge. */
static bool lengthen(struct cut *cut, int number, int64_t wanted, int64_t most_places) {
  struct sumac_tile_axis *axis = &cut->tiling->axes[number];
  const bool is_kept = number < cut->tiling->kept;
  const int64_t old = axis->length.value;
  int64_t *points = is_kept ? &cut->places : &cut->rows;
  *points /= old;
  int64_t most = sumac_lesser(wanted, cut->most / (cut->places * cut->rows));
  most = sumac_greater(is_kept ? sumac_lesser(most, most_places / cut->places) : most, old);
  const int64_t grain = most >= 64 ? 16 : 1;
  int64_t length = sumac_greater(axis->extent, 1);
  if (length > most) {
    const int64_t tiles = sumac_pieces(axis->extent, most / grain * grain);
    length = sumac_greater(sumac_pieces(sumac_pieces(axis->extent, tiles), grain) * grain, old);
  }
  axis->length.value = (int32_t)length;
  *points *= length;
  return length >= axis->extent;
}

/* A scan's tile is a stretch of each line, so only its last reduced axis may be cut. */
static bool may_lengthen(const struct cut *cut, int number) {
  const struct sumac_tile_axis *axes = cut->tiling->axes;
  return !cut->scans || number <= cut->tiling->kept ||
         axes[number - 1].length.value == axes[number - 1].extent;
}

static void lengthen_runs(struct cut *cut, int port, int64_t run_bytes) {
  uint8_t order[SUMAC_TILE_AXES];
  const int count = sumac_order_axes(cut->tiling, port, order);
  int64_t bytes = cut->tiling->ports[port].size;
  for (int i = 0; i < count && bytes > 0 && bytes < run_bytes; i++) {
    if (!may_lengthen(cut, order[i]) ||
        !lengthen(cut, order[i], sumac_pieces(2 * run_bytes, bytes) - 1, THREADS))
      return;
    bytes *= cut->tiling->axes[order[i]].length.value;
  }
}

/* Every array first gets runs that use whole lines of memory. Then the tile takes as much of each
 * output as it can, and if that is all, more outputs. */
static void choose_lengths(struct cut *cut, int64_t run_bytes) {
  struct sumac_tiling *tiling = cut->tiling;
  cut->places = cut->rows = 1;
  for (int axis = 0; axis < tiling->rank; axis++)
    tiling->axes[axis].length.value = 1;
  if (sumac_has_segments(cut->task)) {
    tiling->axes[0].length.value = (int32_t)(cut->rows = cut->most);
    return;
  }
  for (int port = 0; port < SUMAC_TILE_PORTS; port++)
    lengthen_runs(cut, port, run_bytes);
  bool is_whole = true;
  for (int axis = tiling->kept; axis < tiling->rank && is_whole; axis++)
    is_whole = lengthen(cut, axis, INT32_MAX, 0);
  for (int axis = 0; axis < tiling->kept && is_whole; axis++)
    is_whole = lengthen(cut, axis, INT32_MAX, INT32_MAX);
}

static void count_tiles(struct sumac_tiling *tiling) {
  tiling->kept_tiles = tiling->reduced_tiles = 1;
  for (int i = 0; i < tiling->rank; i++) {
    struct sumac_tile_axis *axis = &tiling->axes[i];
    int64_t *tiles = i < tiling->kept ? &tiling->kept_tiles : &tiling->reduced_tiles;
    axis->length = sumac_make_count(axis->length.value);
    axis->by_nearer_tiles = sumac_make_divisor(*tiles);
    axis->tiles = sumac_greater(sumac_pieces(axis->extent, axis->length.value), 1);
    *tiles *= axis->tiles;
  }
}

/* A reduction's threads walk along the longest reduced axis of the tile, which so comes first. */
static void put_longest_first(struct sumac_tiling *tiling) {
  struct sumac_tile_axis *first = &tiling->axes[tiling->kept];
  for (struct sumac_tile_axis *axis = first + 1; axis < tiling->axes + tiling->rank; axis++)
    if (axis->length.value > first->length.value && first->length.value < THREADS) {
      const struct sumac_tile_axis longer = *axis;
      *axis = *first;
      *first = longer;
    }
}

/* The threads that share each row. More than would give every member a unit may yet even out the
 * rounds, though each unit costs as much as some elements. */
static int64_t choose_lanes(int64_t members, int64_t rows, int64_t length) {
  enum { MOST_TRIED = 4, UNIT_COST = 16 };
  const int64_t fewest = sumac_greater(members / rows, 1);
  int64_t best = fewest, least = INT64_MAX;
  for (int64_t lanes = fewest; lanes <= MOST_TRIED; lanes++) {
    const int64_t cost =
        sumac_pieces(lanes * rows, members) * (sumac_pieces(length, lanes) + UNIT_COST);
    best = cost < least ? lanes : best;
    least = sumac_lesser(cost, least);
  }
  return best;
}

static void seat_threads(const struct cut *cut) {
  enum { LEAST_SHARE = 4 };
  struct sumac_tiling *tiling = cut->tiling;
  const struct sumac_tile_axis *walked = &tiling->axes[tiling->kept];
  const int64_t seats = sumac_lesser(cut->places, THREADS);
  const int64_t rows = cut->rows / walked->length.value;
  int64_t members = sumac_greater(sumac_lesser(THREADS / seats, cut->rows / LEAST_SHARE), 1);
  const int64_t lanes = choose_lanes(members, rows, walked->length.value);
  if (!cut->scans)
    members = sumac_lesser(members, lanes * rows);
  tiling->places = (int32_t)cut->places;
  tiling->seats = sumac_make_count(seats);
  tiling->members = sumac_make_count(members);
  tiling->lanes = sumac_make_count(lanes);
  tiling->units = (int32_t)(lanes * rows);
  tiling->members_first = tiling->kept == 0 ||
                          llabs(walked->step.at[SUMAC_X]) < llabs(tiling->axes[0].step.at[SUMAC_X]);
  tiling->neighbours = tiling->members_first ? tiling->members : tiling->seats;
  /* Shares of an odd number of words begin in different banks of team memory. */
  const int size = (int)sumac_greater(tiling->ports[SUMAC_X].size, tiling->ports[SUMAC_OUT].size);
  const int64_t share = sumac_pieces(cut->rows, members);
  const int64_t grain = cut->scans && size > 0 && size < 4 && share > 32 ? 4 / size : 1;
  const bool is_odd =
      tiling->members_first || (cut->scans && seats < cut->device->tuning.warp_size);
  tiling->share = (int32_t)((sumac_pieces(share, grain) | is_odd) * grain);
}

/* Shrinks the tile until it fits. */
static int fit(struct cut *cut, int64_t run_bytes) {
  struct sumac_tiling *tiling = cut->tiling;
  const int64_t room = cut->room;
  const int slot = sumac_tiled_accumulator_size(sumac_op_of(cut->task)) + (cut->scans ? 8 : 0);
  for (;;) {
    choose_lengths(cut, run_bytes);
    /* Threads take the places in rounds, and a last one that is mostly empty costs as much. */
    const int64_t idle = -cut->places & (THREADS - 1);
    if (cut->places > THREADS && idle * 6 > cut->places) {
      cut->most = cut->places / THREADS * THREADS * cut->rows;
      choose_lengths(cut, run_bytes);
    }
    if (!cut->scans)
      put_longest_first(tiling);
    seat_threads(cut);
    const bool has_slots = tiling->members.value > 1 || sumac_has_segments(cut->task);
    const int slot_bytes = has_slots ? (THREADS + 2) * slot : 0;
    const int crossed = tiling->kept > 0 && tiling->members.value < 8 ? 0 : -1;
    const int64_t bytes = sumac_lay_out_tile(cut->task, crossed, slot_bytes, tiling);
    const int64_t fixed = tiling->slots + slot_bytes;
    /* The tuning may allow less than the slots alone take. */
    const int64_t left = sumac_greater(room - fixed, room / 2);
    if (bytes - fixed <= left) {
      count_tiles(tiling);
      return (int)sumac_greater(bytes, sizeof(struct sumac_tile));
    }
    cut->most = sumac_greater(cut->places * cut->rows * (left - left / 64) / (bytes - fixed), 1);
  }
}

/* As many as are resident in so many waves. */
static int64_t teams_of(const struct cut *cut, int waves) {
  return (int64_t)cut->device->multiprocessors * cut->resident * waves;
}

/* As many as give the device so many jobs, and as there is room for, with their groups. */
static int64_t count_parts(const struct cut *cut, int64_t jobs) {
  const struct sumac_tiling *tiling = cut->tiling;
  const int64_t size = sumac_tiled_accumulator_size(sumac_op_of(cut->task));
  const int64_t room = SUMAC_PARTIAL_BYTES / size / tiling->seats.value / tiling->kept_tiles *
                       SUMAC_PART_GROUP / (SUMAC_PART_GROUP + 1);
  const int64_t parts =
      sumac_lesser(sumac_lesser(jobs, SUMAC_TICKETS / 2) / tiling->kept_tiles, room);
  return sumac_greater(sumac_lesser(parts, tiling->reduced_tiles), 1);
}

/* The task's time, as a multiple of that with no wave short of teams. One that has few is faster,
 * but not in proportion. */
static double cost_of_waves(const struct cut *cut, int64_t parts, int waves_at_once) {
  const int64_t jobs = cut->tiling->kept_tiles * parts, wave = teams_of(cut, waves_at_once);
  const int64_t idle = (wave - jobs % wave) % wave;
  return 1 + 0.6 * (double)idle / (double)jobs;
}

static void deal_reduction(const struct cut *cut) {
  struct sumac_tiling *tiling = cut->tiling;
  const int waves = cut->device->tuning.tiles.fold_waves;
  tiling->parts = count_parts(cut, teams_of(cut, waves));
  /* A wave or two more may spare a last one that is mostly empty. */
  for (int more = 1; more <= 2; more++) {
    const int64_t parts = count_parts(cut, teams_of(cut, waves + more));
    if (cost_of_waves(cut, parts, 1) * 1.05 < cost_of_waves(cut, tiling->parts, 1))
      tiling->parts = parts;
  }
  tiling->has_short_places = tiling->kept > 0 && tiling->axes[0].length.value >= THREADS &&
                             tiling->units == 1 && tiling->reduced_tiles == 1 &&
                             cut->rows <= LONGEST_SHORT_PLACE && !cut->task->fold.raw &&
                             !sumac_has_initial(cut->task);
  tiling->radix = 1 << sumac_log_above(sumac_greater(cut->device->tuning.tiles.least_radix,
                                                     8 * tiling->members.value));
}

/* Parts read the input twice. */
static double cost_of_scan(const struct cut *cut, int64_t parts) {
  return cost_of_waves(cut, parts, cut->device->tuning.tiles.scan_waves) * (parts > 1 ? 1.5 : 1);
}

/* Lone lines look back unless they are enough to fill the device. Gives the cost. */
static double deal_scan(const struct cut *cut) {
  struct sumac_tiling *tiling = cut->tiling;
  const int64_t jobs = teams_of(cut, cut->device->tuning.tiles.scan_waves);
  const bool has_enough = tiling->reduced_tiles == 1 || cost_of_scan(cut, 1) < 1.2;
  tiling->tiles_per_part = 1;
  tiling->parts = tiling->has_short_places = 0;
  if (tiling->kept == 0 || (tiling->places == 1 && !has_enough))
    return 1;
  int64_t parts = count_parts(cut, sumac_lesser(jobs, SUMAC_PART_GROUP * SUMAC_PART_GROUP));
  if (cost_of_scan(cut, 1) <= cost_of_scan(cut, parts))
    parts = 1;
  tiling->tiles_per_part = sumac_pieces(tiling->reduced_tiles, parts);
  tiling->parts = sumac_pieces(tiling->reduced_tiles, tiling->tiles_per_part);
  tiling->has_short_places = tiling->members.value == 1 && tiling->reduced_tiles == 1 &&
                             tiling->rank == tiling->kept + 1 &&
                             cut->task->plan.reduced.count > 0 && !sumac_has_initial(cut->task) &&
                             !sumac_has_totals(cut->task) && !cut->task->fold.accumulators;
  return tiling->reduced_tiles == 1 ? 1 : cost_of_scan(cut, tiling->parts);
}

/* Narrower tiles may fill the device better, or spare the second reading that parts take. */
static int fit_scan(struct cut *cut) {
  const struct sumac_tile_tuning *tuning = &cut->device->tuning.tiles;
  const int64_t most = cut->most;
  int best = tuning->run_bytes, last = best;
  int bytes = fit(cut, best);
  double least = deal_scan(cut);
  /* Far too few stay too few. */
  const int64_t reach = cut->tiling->kept_tiles * tuning->run_bytes / tuning->least_run_bytes;
  if (reach * 2 < teams_of(cut, tuning->scan_waves))
    return bytes;
  double penalty = 1;
  while (last > tuning->least_run_bytes) {
    penalty *= 1.1; /* for each halving of the runs */
    if (least <= penalty)
      break;
    cut->most = most;
    bytes = fit(cut, last /= 2);
    const double cost = deal_scan(cut) * penalty;
    best = cost < least ? last : best;
    least = cost < least ? cost : least;
  }
  if (best == last)
    return bytes;
  cut->most = most;
  bytes = fit(cut, best);
  deal_scan(cut);
  return bytes;
}

static uint32_t find_bulky_ports(const struct cut *cut) {
  uint32_t ports = 0;
  for (int number = 0; number < SUMAC_TILE_PORTS; number++) {
    const struct sumac_tile_port *port = &cut->tiling->ports[number];
    if (port->lanes_log > 0 &&
        port->pieces.value * port->unit >= cut->device->tuning.tiles.least_bulk_bytes)
      ports |= 1U << number;
  }
  return ports;
}

int sumac_make_tiling(const struct sumac_device *device, const struct sumac_task *task, int room,
                      int resident, struct sumac_tiling *tiling) {
  struct cut cut = {
      device, task, tiling, task->kind == SUMAC_SCAN, .room = room, .resident = resident};
  const struct sumac_tile_tuning *tuning = &device->tuning.tiles;
  const int64_t each = describe(task, tiling);
  const int64_t allowed =
      task->kind == SUMAC_RUNS ? SUMAC_MOST_KEYS_EACH * THREADS : SUMAC_MOST_TILE_ELEMENTS;
  /* A small task is spread over the device. */
  cut.most =
      sumac_lesser(sumac_lesser(room / each, allowed),
                   sumac_greater(sumac_count_points(task) / teams_of(&cut, tuning->scan_waves),
                                 tuning->fewest_elements));
  const int bytes = cut.scans ? fit_scan(&cut) : fit(&cut, tuning->run_bytes);
  if (task->kind == SUMAC_REDUCE)
    deal_reduction(&cut);
  tiling->bulky = find_bulky_ports(&cut);
  return bytes;
}

int64_t sumac_teams_for_jobs(const struct sumac_device *device, const struct sumac_tiling *tiling) {
  return sumac_lesser(tiling->kept_tiles * tiling->parts,
                      (int64_t)device->multiprocessors * device->tuning.tiles.most_teams);
}
