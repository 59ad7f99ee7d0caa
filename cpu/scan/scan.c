/* Scans on the CPU. Lines that lie side by side are scanned here, short lines and segments by
 * batches.h, and long ones by line.h. */
#include "cpu/scan/scan.h"

#include "cpu/columns.h"
#include "cpu/convert/convert.h"
#include "cpu/scan/batches.h"
#include "cpu/scan/line.h"
#include "cpu/segments/segments.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"
#include "src/ops/rows.h"

static void scan_whole_line(const struct sumac_task *task, int64_t number, void *room,
                            struct sumac_cpu_scratch *team) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t width = plan->reduced.axes[0].extent;
  sumac_scan_line(&(struct sumac_scan_line){task, sumac_seek(plan->origin, &plan->kept, 0, number),
                                            width, plan->reduced.count / width, true, true},
                  room, team);
}

static void run_line(const void *task, int64_t number, void *room) {
  scan_whole_line(task, number, room, NULL);
}

static bool overwrites_input(const struct sumac_task *task) {
  bool any = false;
  for (int port = 0; port <= SUMAC_MASK; port++)
    any |= sumac_origin_of(task, port) == sumac_origin_of(task, SUMAC_OUT);
  return any;
}

/* Kernels in lanes take rows in bands. Whole ones keep their bits apart from a block's width, which
 * follows the number of threads. */
static int64_t whole_bands(int64_t rows) {
  return rows < SCAN_BAND ? rows : rows - rows % SCAN_BAND;
}

/* Lines that lie side by side advance together, with the vectors across them. */
static void run_columns(const void *context, int64_t job, void *memory) {
  const struct sumac_columns *columns = context;
  const struct sumac_task *task = columns->task;
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_cursor *across = &task->plan.kept.axes[0].step;
  struct sumac_scan_room *room = memory;
  struct sumac_block *block = &room->block;
  struct sumac_cursor start;
  const int64_t width = sumac_find_block(columns, job, &start);
  const bool in_place = sumac_scans_in_place(task, across) && !overwrites_input(task);
  const int64_t most = whole_bands(
      (in_place ? sumac_block_capacity(task, across) : sumac_scan_capacity(task)) / width);
  sumac_start_accumulators(task, start, room->accumulators.bytes, width);
  for (int64_t done = 0; done < space->count; done += block->rows.count) {
    const struct sumac_cursor first = sumac_seek(start, space, 0, done);
    const struct sumac_rows rows = {
        sumac_lesser(most, space->axes[0].extent - done % space->axes[0].extent),
        space->axes[0].step};
    sumac_load_block(task, first, across, width, &rows, block);
    if (!in_place)
      block->rows.step.at[SUMAC_OUT] = width;
    task->fold.bound->cpu.scan_columns(
        &block->run, &block->rows, block->mask, task->fold.exclusive, room->accumulators.bytes,
        in_place ? sumac_element_at(&task->ports[SUMAC_OUT], first.at[SUMAC_OUT]) : room->results);
    if (!in_place)
      sumac_store_scanned(task, first, across->at[SUMAC_OUT], width, &rows, NULL, room);
  }
  sumac_store_totals(task, start, width, room);
}

/* The same for a block of slabs. */
static void run_slabs(const void *context, int64_t job, void *memory) {
  const struct sumac_columns *slabs = context;
  const struct sumac_task *task = slabs->task;
  const struct sumac_axis *along = &task->plan.reduced.axes[0];
  struct sumac_scan_room *room = memory;
  struct sumac_block *block = &room->block;
  struct sumac_cursor start;
  const int64_t width = sumac_find_block(slabs, job, &start);
  const int64_t most = whole_bands(sumac_scan_capacity(task) / (width * slabs->narrow.extent));
  sumac_start_block(slabs, start, width, room->accumulators.bytes);
  for (int64_t done = 0; done < along->extent; done += block->rows.count) {
    sumac_load_slabs(slabs, start, width, done, most, block);
    task->fold.bound->cpu.scan_columns(&block->run, &block->rows, block->mask, task->fold.exclusive,
                                       room->accumulators.bytes, room->results);
    sumac_store_scanned(task, sumac_advance(start, along->step, done),
                        slabs->narrow.step.at[SUMAC_OUT], slabs->narrow.extent,
                        &(struct sumac_rows){width, task->plan.kept.axes[0].step},
                        &(struct sumac_rows){block->rows.count, along->step}, room);
  }
  if (sumac_has_totals(task))
    sumac_store_block(slabs, SUMAC_TOTAL, start, width, room->accumulators.bytes);
}

/* Whether short lines are faster transposed, with the vectors across them. */
static bool suits_turning(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_operator *bound = task->fold.bound;
  const int64_t length = plan->reduced.count, out_size = sumac_port_size(&task->ports[SUMAC_OUT]);
  /* A float product's lanes take too long to start. */
  const bool in_vectors =
      (op->accumulator_size <= 8 && op->input_size <= 4 && op->result_size <= 4) ||
      (bound->cpu.scan_columns != op->cpu[bound->isa]->scan_columns && out_size <= 8 &&
       sumac_row_of(op->builtin)->combine != SUMAC_COMBINE_MULTIPLY);
  /* Results are turned back by squares, or else interleaved. */
  return op->builtin && in_vectors && !op->expression_rank &&
         plan->kept.axes[0].extent >= COLUMNS_ENOUGH &&
         ((!bound->cpu_scan && !sumac_scans_in_lanes(task)) ||
          length <= SCAN_SHORTEST_VECTORS * (op->input_size > 2 ? 1 : 3)) &&
         (length * out_size >= COLUMNS_ENOUGH || length <= SUMAC_MOST_INTERLEAVED);
}

static void scan_by_offsets(struct sumac_cpu_scratch *scratch, const struct sumac_task *task) {
  sumac_cpu_for(scratch, sumac_count_windows(task), sumac_cost(task, task->plan.reduced.count),
                sumac_scan_between_offsets, task);
  for (int64_t huge = sumac_next_huge_segment(task, 0); huge < task->plan.kept.count;
       huge = sumac_next_huge_segment(task, huge + 1)) {
    sumac_isolate_segment(task, huge, &scratch->turned);
    scan_whole_line(&scratch->turned, 0, scratch->first_room, scratch);
  }
}

/* Wide results fill cache lines even in narrow rows, and are best written where they belong. */
static bool suits_slabs(const struct sumac_task *task) {
  return sumac_suits_slabs(task) && task->plan.reduced.rank == 1 &&
         (sumac_op_of(task)->result_size <= 4 || sumac_column_axis(task) > 0);
}

static int64_t lines_in_block(const struct sumac_task *task, bool turns, int64_t threads) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t capacity = sumac_scan_capacity(task);
  if (sumac_runs_across(plan)) {
    const int64_t fewest =
        sumac_scans_in_lanes(task)
            ? SCAN_BAND
            : sumac_pieces(SCAN_FEWEST_BYTES, sumac_greater(sumac_op_of(task)->input_size, 4));
    const int64_t share = sumac_pieces(plan->kept.count, threads * fewest) * fewest;
    const int64_t most =
        sumac_scans_in_lanes(task)
            ? sumac_lesser(capacity / SCAN_BAND / SCAN_BAND * SCAN_BAND, SCAN_MOST_LANES)
            : SCAN_MOST_COLUMNS;
    return sumac_lesser(sumac_lesser(share, most), capacity);
  }
  const int64_t fit = capacity / plan->reduced.count;
  return turns ? sumac_greater(fit / COLUMNS_ENOUGH, 1) * COLUMNS_ENOUGH
               : sumac_lesser(SEGMENTS_BATCH, fit);
}

__attribute__((nonnull)) sumac_status sumac_cpu_scan(struct sumac_context *context,
                                                     const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const struct sumac_plan *plan = &task->plan;
  if (task->fold.offsets.data) {
    scan_by_offsets(scratch, task);
    return SUMAC_OK;
  }
  const int64_t lines = plan->kept.count;
  const int64_t length = plan->reduced.count;
  const int64_t cost = sumac_cost(task, lines * length);
  const int64_t capacity = sumac_scan_capacity(task);
  /* Lines are independent, so how they are dealt changes no bit. */
  const int threads = sumac_cpu_threads(NULL, INT64_MAX, cost);
  if (sumac_has_heads(task)) {
    sumac_cpu_for(scratch, sumac_pieces(length, SCAN_HEADS_WINDOW), cost, sumac_scan_from_heads,
                  task);
  } else if (suits_slabs(task)) {
    const int64_t fit = sumac_slab_columns(task, capacity, COLUMNS_PACKED_ROWS);
    const struct sumac_columns slabs = sumac_choose_slabs(
        task, sumac_lesser(fit, lines_in_block(task, false, threads)), &scratch->turned);
    sumac_cpu_for(scratch, slabs.count, cost, run_slabs, &slabs);
  } else if (sumac_runs_across(plan) ||
             (lines > 1 && length < SCAN_SHORT_LINE && length <= capacity)) {
    struct sumac_columns blocks =
        sumac_choose_columns(task, sumac_column_axis(task), &scratch->turned);
    const bool turns = !sumac_runs_across(plan) && suits_turning(blocks.task);
    const bool across = turns || sumac_runs_across(plan);
    sumac_cut_columns(&blocks,
                      sumac_lesser(lines_in_block(task, turns, threads), sumac_most_outputs(task)));
    sumac_cpu_for(scratch, blocks.count, cost, across ? run_columns : sumac_scan_short_lines,
                  &blocks);
  } else if (lines > 1 && (length <= SEGMENTS_HUGE || lines >= threads)) {
    sumac_cpu_for(scratch, lines, cost, run_line, task);
  } else {
    for (int64_t number = 0; number < lines; number++)
      scan_whole_line(task, number, scratch->first_room, scratch);
  }
  return SUMAC_OK;
}
