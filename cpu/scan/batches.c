#include "cpu/scan/batches.h"

#include "cpu/bind.h"
#include "cpu/columns.h"
#include "cpu/convert/convert.h"
#include "cpu/scan/line.h"
#include "cpu/segments/batch.h"
#include "cpu/segments/segments.h"
#include "cpu/select/kernels.h"
#include "src/ops/rows.h"
#include <string.h>

/* Short lines or segments that follow each other in the room's block. */
struct batch {
  const struct sumac_task *task;
  struct sumac_scan_room *room;
  struct sumac_cursor first; /* its first element, and the first line's total and initial value */
  struct sumac_segment_batch segments;
};

static void scan_loaded(const struct batch *batch, char *results) {
  const struct sumac_task *task = batch->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_block *block = &batch->room->block;
  const int64_t *bounds = batch->segments.bounds;
  char *all = batch->room->accumulators.bytes;
  const bool in_vectors =
      task->fold.bound->cpu_scan && !block->mask &&
      bounds[batch->segments.count] >=
          batch->segments.count * (op->input_size > 2 ? 1 : 3) * SCAN_SHORTEST_VECTORS;
  /* A line's indices start anew, where a segment's go on. */
  const bool one_by_one = op->uses_index && block->rows.count > 1;
  sumac_start_accumulators(task, batch->first, all, batch->segments.count);
  if (!in_vectors && !one_by_one)
    op->scan_segments(&block->run, block->mask, bounds, batch->segments.count, task->fold.exclusive,
                      all, results);
  struct sumac_run run = block->run;
  for (int64_t s = 0; (in_vectors || one_by_one) && s < batch->segments.count; s++) {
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
  sumac_store_totals(task, batch->first, batch->segments.count, batch->room);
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
    sumac_store_scanned(task, batch->first, step->at[SUMAC_OUT], width, rows, NULL, batch->room);
}

void sumac_scan_short_lines(const void *context, int64_t job, void *room) {
  const struct sumac_columns *lines = context;
  const struct sumac_plan *plan = &lines->task->plan;
  struct batch batch;
  batch.task = lines->task;
  batch.room = room;
  batch.segments.count = sumac_find_block(lines, job, &batch.first);
  for (int64_t line = 0; line <= batch.segments.count; line++)
    batch.segments.bounds[line] = line * plan->reduced.count;
  scan_batch(&batch, plan->reduced.count,
             &(struct sumac_rows){batch.segments.count, plan->kept.axes[0].step});
}

/* The number of rows, if the batch is so short that it is faster as columns; or else 0. It may then
 * drop its last segments. Each one runs on into the next ones, which spoils its total. */
static int64_t count_padded_rows(struct batch *batch, int64_t readable) {
  const struct sumac_op *op = sumac_op_of(batch->task);
  const struct sumac_row *row = sumac_row_of(op->builtin);
  struct sumac_segment_batch *segments = &batch->segments;
  const bool in_vectors =
      op->accumulator_size <= 8 ||
      (sumac_scans_in_lanes(batch->task) && sumac_needs_centre(row) && op->result_size <= 8);
  /* The least of two floats takes a scalar several branches. */
  const bool is_slow =
      sumac_has_nan(op->input_type) && sumac_picks(row) && row->term == SUMAC_TERM_PRODUCT;
  const int64_t longest = is_slow ? 3 * SCAN_LONGEST_PADDED
                          : op->input_size == 8 && op->accumulator_size == 8
                              ? SCAN_LONGEST_PADDED / 2
                              : SCAN_LONGEST_PADDED;
  if (!op->builtin || !in_vectors || sumac_is_complex(op->input_type) ||
      sumac_has_totals(batch->task) || segments->count < COLUMNS_ENOUGH || !segments->are_short ||
      segments->bounds[segments->count] > segments->count * longest)
    return 0;
  const int64_t rows = sumac_greater(sumac_longest_segment(segments, segments->count), 1);
  const int64_t cell = sumac_greater(op->input_size * op->inputs + 1, op->result_size);
  const int64_t count = sumac_lesser(segments->count, SUMAC_BLOCK_BYTES / (rows * cell));
  const int64_t elements = segments->bounds[count];
  if (count < COLUMNS_ENOUGH || elements + sumac_greater(rows, SUMAC_LEAST_TRANSPOSED) > readable ||
      rows * count > SEGMENTS_MOST_PADDING * elements)
    return 0;
  segments->count = count;
  return rows;
}

/* From the last row up, so that what lies beyond a segment's end is written over by the next. */
SUMAC_INLINE void scatter_rows(char *to, const char *from,
                               const struct sumac_segment_batch *segments, int64_t rows,
                               size_t size) {
  const int64_t count = segments->count;
  for (int64_t row = rows - 1; row >= 0; row--) {
#pragma GCC unroll 4
    for (int64_t s = 0; s < count; s++)
      memcpy(to + (size_t)(segments->bounds[s] + row) * size,
             from + (size_t)(row * count + s) * size, size);
  }
}

static void scan_padded(const struct batch *batch, int64_t rows) {
  const struct sumac_task *task = batch->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_cursor *step = &task->plan.reduced.axes[0].step;
  const struct sumac_segment_batch *segments = &batch->segments;
  const int64_t columns = segments->count, elements = segments->bounds[columns];
  struct sumac_scan_room *room = batch->room;
  struct sumac_block *block = &room->block;
  sumac_load_block(task, batch->first, step, elements, NULL, block);
  struct sumac_run run = {.count = columns, .arguments = block->run.arguments};
  char *matrix = block->unconverted.bytes;
  for (int input = 0; input < op->inputs; input++, matrix += rows * columns * op->input_size) {
    sumac_cpu_transpose_runs(matrix, block->run.input[input], segments->bounds, columns, rows,
                             op->input_size);
    run.input[input] = matrix;
  }
  if (block->mask)
    sumac_cpu_transpose_runs(matrix, block->mask, segments->bounds, columns, rows, 1);
  char *results = block->buffers[SUMAC_X].bytes;
  sumac_start_accumulators(task, batch->first, room->accumulators.bytes, columns);
  task->fold.bound->cpu.scan_columns(
      &run,
      &(struct sumac_rows){rows, {{columns, columns, columns, columns, [SUMAC_OUT] = columns}}},
      block->mask ? (uint8_t *)matrix : NULL, task->fold.exclusive, room->accumulators.bytes,
      results);
  if (op->result_size == 1)
    scatter_rows(room->results, results, segments, rows, 1);
  else if (op->result_size == 2)
    scatter_rows(room->results, results, segments, rows, 2);
  else if (op->result_size == 4)
    scatter_rows(room->results, results, segments, rows, 4);
  else
    scatter_rows(room->results, results, segments, rows, 8);
  sumac_store_scanned(task, batch->first, step->at[SUMAC_OUT], elements,
                      &(struct sumac_rows){.count = 1}, NULL, room);
}

/* Segments first .. last - 1, whose offsets count from `origin`. It leaves out huge ones, and reads
 * nothing beyond the last, which another thread may be writing. */
static void scan_segments(const struct sumac_task *task, struct sumac_cursor origin,
                          struct sumac_offsets offsets, int64_t first, int64_t last,
                          struct sumac_scan_room *room) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t most = sumac_lesser(SEGMENTS_BATCH, sumac_most_outputs(task));
  const int64_t capacity = sumac_scan_capacity(task), end = sumac_offset(offsets, last);
  struct batch batch;
  batch.task = task;
  batch.room = room;
  struct sumac_segment_batch *segments = &batch.segments;
  for (; first < last; first += sumac_greater(segments->count, 1)) {
    const int64_t begin = sumac_offset(offsets, first);
    const int64_t length = sumac_offset(offsets, first + 1) - begin;
    batch.first = sumac_advance(
        sumac_advance(origin, plan->kept.axes[0].step, task->fold.offsets.data ? first : 0),
        plan->reduced.axes[0].step, begin);
    sumac_list_segments(offsets, first, sumac_lesser(most, last - first), SCAN_SHORT_LINE - 1,
                        capacity, segments);
    const int64_t elements = segments->bounds[segments->count];
    const int64_t rows = count_padded_rows(&batch, end - begin);
    if (rows > 0)
      scan_padded(&batch, rows);
    else if (elements > 0)
      scan_batch(&batch, elements, &(struct sumac_rows){.count = 1});
    else if (segments->count == 0 && length <= SEGMENTS_HUGE)
      sumac_scan_line(&(struct sumac_scan_line){task, batch.first, length, .rows = 1}, room, NULL);
  }
}

void sumac_scan_between_offsets(const void *context, int64_t window, void *room) {
  const struct sumac_task *task = context;
  scan_segments(task, task->plan.origin, sumac_offsets_of(task), sumac_first_segment(task, window),
                sumac_first_segment(task, window + 1), room);
}

static void mark_heads(const struct sumac_task *task, int64_t first, int64_t count,
                       struct sumac_marks *marks) {
  const struct sumac_port *port = &task->ports[SUMAC_HEADS];
  const int64_t step = task->plan.reduced.axes[0].step.at[SUMAC_HEADS];
  char *heads = sumac_element_at(port, task->plan.origin.at[SUMAC_HEADS] + first * step);
  marks->count = (int)sumac_lesser(count, SUMAC_MOST_MARKS);
  sumac_cpu_select_kernels(sumac_cpu_isa)
      ->mark(marks, (struct sumac_line){heads, step, sumac_port_size(port)},
             (struct sumac_line){0});
}

/* The first from `position` on, or else `end`. */
static int64_t find_head(const struct sumac_task *task, int64_t position, int64_t end) {
  struct sumac_marks marks;
  for (; position < end; position += marks.count) {
    mark_heads(task, position, end - position, &marks);
    for (int word = 0; marks.selected > 0; word++)
      if (marks.words[word])
        return position + 64 * word + __builtin_ctzll(marks.words[word]);
  }
  return end;
}

/* Scans the segment that begins here, however long it is, and gives its end. The task's first and
 * last may be parts of longer ones. */
static int64_t scan_to_next_head(const struct sumac_task *task, int64_t begin, int64_t searched,
                                 void *room) {
  const int64_t length = task->plan.reduced.count, end = find_head(task, searched, length);
  const struct sumac_cursor start =
      sumac_advance(task->plan.origin, task->plan.reduced.axes[0].step, begin);
  const bool continues = begin == 0 && find_head(task, 0, 1) > 0;
  sumac_scan_line(&(struct sumac_scan_line){task, start, end - begin, 1, continues, end == length},
                  room, NULL);
  return end;
}

/* The segments that start in one window. Their heads become offsets, a few at a time. */
void sumac_scan_from_heads(const void *context, int64_t window, void *room) {
  enum { MOST_HEADS = 1024 };
  const struct sumac_task *task = context;
  const int64_t start = window * SCAN_HEADS_WINDOW;
  const int64_t stop = sumac_lesser(task->plan.reduced.count, start + SCAN_HEADS_WINDOW);
  const int64_t first =
      window == 0 ? scan_to_next_head(task, 0, 1, room) : find_head(task, start, stop);
  if (first >= stop)
    return;
  const struct sumac_cursor origin =
      sumac_advance(task->plan.origin, task->plan.reduced.axes[0].step, start);
  int32_t offsets[MOST_HEADS + 1] = {(int32_t)(first - start)};
  struct sumac_marks marks;
  for (int64_t position = first + 1; position < stop; position += marks.count) {
    mark_heads(task, position, stop - position, &marks);
    while (marks.selected > MOST_HEADS) {
      const int word = (marks.count - 1) / 64;
      marks.selected -= __builtin_popcountll(marks.words[word]);
      marks.count = 64 * word;
    }
    sumac_cpu_select_kernels(sumac_cpu_isa)
        ->number(&marks, (struct sumac_line){(char *)(offsets + 1), 1, sizeof *offsets},
                 position - start);
    scan_segments(task, origin, (struct sumac_offsets){offsets, SUMAC_I32}, 0, marks.selected,
                  room);
    offsets[0] = offsets[marks.selected];
  }
  scan_to_next_head(task, start + offsets[0], stop, room);
}
