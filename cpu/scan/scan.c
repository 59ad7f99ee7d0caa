/* Scans on the CPU: of lines that lie side by side, of batches of short lines or segments, and of
 * long ones, which line.h takes. */
#include "cpu/scan/scan.h"

#include "cpu/bind.h"
#include "cpu/columns.h"
#include "cpu/convert/convert.h"
#include "cpu/scan/line.h"
#include "cpu/segments/segments.h"
#include "cpu/select/kernels.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"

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

/* How many elements the room holds, with their results. */
static int64_t room_capacity(const struct sumac_task *task) {
  return sumac_lesser(sumac_packed_capacity(task),
                      (int64_t)sizeof((struct sumac_scan_room *)NULL)->results /
                          sumac_op_of(task)->result_size);
}

/* Writes the room's results to rows of the output, and to each of the `layers` of those. */
static void store_rows(const struct sumac_task *task, struct sumac_cursor first, int64_t step,
                       int64_t width, const struct sumac_rows *rows,
                       const struct sumac_rows *layers, struct sumac_scan_room *room) {
  const struct sumac_port *out = &task->ports[SUMAC_OUT];
  const struct sumac_conversion copy = sumac_copy_of(out->conversion.to_size);
  const int64_t each = width * rows->count, count = each * (layers ? layers->count : 1);
  /* Only long runs of adjacent elements convert in vectors. The block is done with. */
  const bool converts_first = out->conversion.count && (step != 1 || width < COLUMNS_ENOUGH) &&
                              count * copy.to_size <= (int64_t)sizeof room->block.buffers;
  const struct sumac_conversion *now = converts_first ? &copy : &out->conversion;
  char *results = converts_first ? (char *)room->block.buffers : room->results;
  if (converts_first)
    sumac_cpu_convert(results, 1, room->results, 1, count, &out->conversion);
  for (int64_t done = 0; done < count; done += each) {
    sumac_cpu_convert_rows((struct sumac_matrix){sumac_element_at(out, first.at[SUMAC_OUT]), step,
                                                 rows->step.at[SUMAC_OUT]},
                           (struct sumac_matrix){results + done * now->from_size, 1, width}, width,
                           rows->count, now);
    first.at[SUMAC_OUT] += layers ? layers->step.at[SUMAC_OUT] : 0;
  }
}

static void store_totals(const struct sumac_task *task, struct sumac_cursor first, int64_t count,
                         struct sumac_scan_room *room) {
  if (sumac_has_totals(task))
    sumac_store_results(task, SUMAC_TOTAL, first.at[SUMAC_TOTAL],
                        task->plan.kept.axes[0].step.at[SUMAC_TOTAL], NULL,
                        room->accumulators.bytes, count);
}

static bool overwrites_input(const struct sumac_task *task) {
  bool any = false;
  for (int port = 0; port <= SUMAC_MASK; port++)
    any |= sumac_origin_of(task, port) == sumac_origin_of(task, SUMAC_OUT);
  return any;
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
  const int64_t most =
      (in_place ? sumac_block_capacity(task, across) : room_capacity(task)) / width;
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
      store_rows(task, first, across->at[SUMAC_OUT], width, &rows, NULL, room);
  }
  store_totals(task, start, width, room);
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
  const int64_t most = room_capacity(task) / (width * slabs->narrow.extent);
  sumac_start_block(slabs, start, width, room->accumulators.bytes);
  for (int64_t done = 0; done < along->extent; done += block->rows.count) {
    sumac_load_slabs(slabs, start, width, done, most, block);
    task->fold.bound->cpu.scan_columns(&block->run, &block->rows, block->mask, task->fold.exclusive,
                                       room->accumulators.bytes, room->results);
    store_rows(task, sumac_advance(start, along->step, done), slabs->narrow.step.at[SUMAC_OUT],
               slabs->narrow.extent, &(struct sumac_rows){width, task->plan.kept.axes[0].step},
               &(struct sumac_rows){block->rows.count, along->step}, room);
  }
  if (sumac_has_totals(task))
    sumac_store_block(slabs, SUMAC_TOTAL, start, width, room->accumulators.bytes);
}

/* Short lines or segments that follow each other in the room's block. */
struct batch {
  const struct sumac_task *task;
  struct sumac_scan_room *room;
  struct sumac_cursor first; /* its first element, and the first line's total and initial value */
  int64_t count, most, capacity;
  int64_t bounds[SEGMENTS_BATCH + 1];
};

static void begin_batch(struct batch *batch, const struct sumac_task *task, void *room) {
  batch->task = task;
  batch->room = room;
  batch->count = batch->bounds[0] = 0;
  batch->most = sumac_lesser(SEGMENTS_BATCH, sumac_most_outputs(task));
  batch->capacity = room_capacity(task);
}

static void scan_loaded(const struct batch *batch, char *results) {
  const struct sumac_task *task = batch->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_block *block = &batch->room->block;
  const int64_t *bounds = batch->bounds;
  char *all = batch->room->accumulators.bytes;
  const bool in_vectors =
      task->fold.bound->cpu_scan && !block->mask &&
      bounds[batch->count] >= batch->count * (op->input_size > 2 ? 1 : 3) * SCAN_SHORTEST_VECTORS;
  /* A line's indices start anew, where a segment's go on. */
  const bool one_by_one = op->uses_index && block->rows.count > 1;
  sumac_start_accumulators(task, batch->first, all, batch->count);
  if (!in_vectors && !one_by_one)
    op->scan_segments(&block->run, block->mask, bounds, batch->count, task->fold.exclusive, all,
                      results);
  struct sumac_run run = block->run;
  for (int64_t s = 0; (in_vectors || one_by_one) && s < batch->count; s++) {
    void *own = all + s * op->accumulator_size;
    if (one_by_one) {
      run.index = block->run.index - bounds[s] * run.index_step;
      op->scan_segments(&run, block->mask, bounds + s, 1, task->fold.exclusive, own, results);
      continue;
    }
    sumac_aim_at_part(op, &block->run, bounds[s], bounds[s + 1], &run);
    task->fold.bound->cpu_scan(&run, task->fold.exclusive, own,
                               results + bounds[s] * op->result_size);
  }
  store_totals(task, batch->first, batch->count, batch->room);
}

/* The batch lies in these rows of the task's arrays. */
static void scan_batch(const struct batch *batch, int64_t width, const struct sumac_rows *rows) {
  const struct sumac_task *task = batch->task;
  const struct sumac_cursor *step = &task->plan.reduced.axes[0].step;
  const bool in_place =
      sumac_scans_in_place(task, step) && (rows->count == 1 || rows->step.at[SUMAC_OUT] == width);
  sumac_load_dense_block(task, batch->first, step, width, rows, NULL, &batch->room->block);
  scan_loaded(batch, in_place
                         ? sumac_element_at(&task->ports[SUMAC_OUT], batch->first.at[SUMAC_OUT])
                         : batch->room->results);
  if (!in_place)
    store_rows(task, batch->first, step->at[SUMAC_OUT], width, rows, NULL, batch->room);
}

/* Whether short lines are faster transposed, with the vectors across them. */
static bool suits_turning(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_operator *bound = task->fold.bound;
  const int64_t length = plan->reduced.count, out_size = sumac_port_size(&task->ports[SUMAC_OUT]);
  const bool in_vectors =
      (op->accumulator_size <= 8 && op->input_size <= 4 && op->result_size <= 4) ||
      (bound->cpu.scan_columns != op->cpu[bound->isa]->scan_columns && out_size <= 8);
  /* Results are turned back by squares, or else interleaved. */
  return op->builtin && in_vectors && !op->expression_rank &&
         plan->kept.axes[0].extent >= COLUMNS_ENOUGH &&
         (!bound->cpu_scan || length <= SCAN_SHORTEST_VECTORS * (op->input_size > 2 ? 1 : 3)) &&
         (length * out_size >= COLUMNS_ENOUGH || length <= SUMAC_MOST_INTERLEAVED);
}

static void run_short_lines(const void *context, int64_t job, void *room) {
  const struct sumac_columns *lines = context;
  const struct sumac_plan *plan = &lines->task->plan;
  struct batch batch;
  begin_batch(&batch, lines->task, room);
  batch.count = sumac_find_block(lines, job, &batch.first);
  for (int64_t line = 1; line <= batch.count; line++)
    batch.bounds[line] = line * plan->reduced.count;
  scan_batch(&batch, plan->reduced.count,
             &(struct sumac_rows){batch.count, plan->kept.axes[0].step});
}

static void flush(struct batch *batch) {
  if (batch->bounds[batch->count] > 0)
    scan_batch(batch, batch->bounds[batch->count], &(struct sumac_rows){.count = 1});
  batch->count = 0;
}

static struct sumac_cursor segment_start(const struct sumac_task *task, int64_t segment,
                                         int64_t begin) {
  const struct sumac_plan *plan = &task->plan;
  return sumac_advance(sumac_advance(plan->origin, plan->kept.axes[0].step, segment),
                       plan->reduced.axes[0].step, begin);
}

/* False, with the batch empty, if the segment is too long for it. */
SUMAC_INLINE bool add_segment(struct batch *batch, int64_t segment, int64_t begin, int64_t length) {
  const bool fits = length < SCAN_SHORT_LINE && length <= batch->capacity;
  if (!fits || batch->count == batch->most ||
      batch->bounds[batch->count] + length > batch->capacity)
    flush(batch);
  if (!fits)
    return false;
  if (batch->count == 0)
    batch->first = segment_start(batch->task, segment, begin);
  batch->bounds[batch->count + 1] = batch->bounds[batch->count] + length;
  batch->count++;
  return true;
}

static void run_offsets(const void *context, int64_t window, void *room) {
  const struct sumac_task *task = context;
  const struct sumac_offsets offsets = sumac_offsets_of(task);
  const int64_t last = sumac_first_segment(task, window + 1);
  struct batch batch;
  begin_batch(&batch, task, room);
  for (int64_t segment = sumac_first_segment(task, window); segment < last; segment++) {
    const int64_t begin = sumac_offset(offsets, segment);
    const int64_t length = sumac_offset(offsets, segment + 1) - begin;
    if (!add_segment(&batch, segment, begin, length) && length <= SEGMENTS_HUGE)
      sumac_scan_line(
          &(struct sumac_scan_line){task, segment_start(task, segment, begin), length, .rows = 1},
          room, NULL);
  }
  flush(&batch);
}

/* The heads of some elements from `first` on. */
struct heads {
  const struct sumac_task *task;
  int64_t first;
  struct sumac_marks marks;
};

/* The first from `position` on, which never goes back; `end` if there is none before that. */
SUMAC_INLINE int64_t next_head(struct heads *heads, int64_t position, int64_t end) {
  const struct sumac_plan *plan = &heads->task->plan;
  const struct sumac_port *port = &heads->task->ports[SUMAC_HEADS];
  while (position < end) {
    if (position >= heads->first + heads->marks.count) {
      const int64_t step = plan->reduced.axes[0].step.at[SUMAC_HEADS];
      heads->first = position;
      heads->marks.count = (int)sumac_lesser(SUMAC_MOST_MARKS, plan->reduced.count - position);
      sumac_cpu_select_kernels(sumac_cpu_isa)
          ->mark(&heads->marks,
                 (struct sumac_line){
                     sumac_element_at(port, plan->origin.at[SUMAC_HEADS] + position * step), step,
                     sumac_port_size(port)},
                 (struct sumac_line){0});
    }
    const uint64_t at = (uint64_t)(position - heads->first);
    const uint64_t bits = heads->marks.words[at / 64] >> at % 64;
    if (bits)
      return sumac_lesser(position + __builtin_ctzll(bits), end);
    position += (int64_t)(64 - at % 64);
  }
  return end;
}

/* The segments that start in one window. The task's first and last may be parts of longer ones. */
static void run_heads(const void *context, int64_t window, void *room) {
  const struct sumac_task *task = context;
  const int64_t length = task->plan.reduced.count;
  const int64_t stop = sumac_lesser(length, (window + 1) * SCAN_HEADS_WINDOW);
  struct heads heads = {.task = task};
  struct batch batch;
  begin_batch(&batch, task, room);
  int64_t begin = next_head(&heads, window * SCAN_HEADS_WINDOW, window == 0 ? 1 : stop);
  bool continues = window == 0 && begin > 0;
  for (begin = window == 0 ? 0 : begin; begin < stop; continues = false) {
    const int64_t end = next_head(&heads, begin + 1, length);
    if (continues || end == length || !add_segment(&batch, 0, begin, end - begin)) {
      flush(&batch);
      sumac_scan_line(&(struct sumac_scan_line){task, segment_start(task, 0, begin), end - begin, 1,
                                                continues, end == length},
                      room, NULL);
    }
    begin = end;
  }
  flush(&batch);
}

static void scan_by_offsets(struct sumac_cpu_scratch *scratch, const struct sumac_task *task) {
  sumac_cpu_for(scratch, sumac_count_windows(task), sumac_cost(task, task->plan.reduced.count),
                run_offsets, task);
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
  const int64_t capacity = room_capacity(task);
  if (sumac_runs_across(plan)) {
    const int64_t share =
        sumac_pieces(plan->kept.count, threads * SCAN_FEWEST_COLUMNS) * SCAN_FEWEST_COLUMNS;
    return sumac_lesser(sumac_lesser(share, SCAN_MOST_COLUMNS), capacity);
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
  const int64_t capacity = room_capacity(task);
  /* Lines are independent, so how they are dealt changes no bit. */
  const int threads = sumac_cpu_threads(NULL, INT64_MAX, cost);
  if (sumac_has_heads(task)) {
    sumac_cpu_for(scratch, sumac_pieces(length, SCAN_HEADS_WINDOW), cost, run_heads, task);
  } else if (suits_slabs(task)) {
    const int64_t fit = capacity / sumac_lesser(length, COLUMNS_PACKED_ROWS);
    const struct sumac_columns slabs = sumac_choose_slabs(
        task,
        sumac_lesser(sumac_greater(fit, COLUMNS_ENOUGH), lines_in_block(task, false, threads)),
        &scratch->turned);
    sumac_cpu_for(scratch, slabs.count, cost, run_slabs, &slabs);
  } else if (sumac_runs_across(plan) ||
             (lines > 1 && length < SCAN_SHORT_LINE && length <= capacity)) {
    struct sumac_columns blocks =
        sumac_choose_columns(task, sumac_column_axis(task), &scratch->turned);
    const bool turns = !sumac_runs_across(plan) && suits_turning(blocks.task);
    const bool across = turns || sumac_runs_across(plan);
    sumac_cut_columns(&blocks,
                      sumac_lesser(lines_in_block(task, turns, threads), sumac_most_outputs(task)));
    sumac_cpu_for(scratch, blocks.count, cost, across ? run_columns : run_short_lines, &blocks);
  } else if (lines > 1 && (length <= SEGMENTS_HUGE || lines >= threads)) {
    sumac_cpu_for(scratch, lines, cost, run_line, task);
  } else {
    for (int64_t number = 0; number < lines; number++)
      scan_whole_line(task, number, scratch->first_room, scratch);
  }
  return SUMAC_OK;
}
