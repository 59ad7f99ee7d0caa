/* Scans on the CPU. A line is cut into chunks by its shape alone. Each chunk first finds its own
 * sum, then takes its turn to learn what precedes it, then writes its results. One thread does the
 * same arithmetic as many. */
#include "cpu/scan/scan.h"

#include "cpu/reduce/fold.h"
#include "cpu/segments/segments.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/float_mode.h"
#include "src/core/planner.h"
#include <omp.h>
#include <string.h>

enum { PREFIX_BYTES = 32 << 10 };

/* Rows of `width` elements, from `start` on; one row for a segment. */
struct line {
  const struct sumac_task *task;
  struct sumac_cursor start;
  int64_t width, rows;
  bool vector; /* the ISA has a scan kernel for it */
  int64_t chunk_length, chunks_per_row;
};

struct chunk {
  struct sumac_cursor first;
  struct sumac_block block;
  sumac_any_value before, sum;
  _Alignas(64) char prefixes[PREFIX_BYTES];
};
_Static_assert(sizeof(struct chunk) <= SUMAC_ROOM_BYTES, "it must fit a thread's room");

static bool writes_in_place(const struct sumac_task *task) {
  return task->ports[SUMAC_OUT].conversion.count == 0 &&
         task->plan.reduced.axes[0].step.at[SUMAC_OUT] == 1;
}

static struct line make_line(const struct sumac_task *task, struct sumac_cursor start,
                             int64_t width, int64_t rows) {
  const struct sumac_op *op = sumac_op_of(task);
  const bool vector = task->fold.bound->cpu_scan && !sumac_is_filtered(task);
  int64_t length = !vector                 ? PREFIX_BYTES / op->accumulator_size - 1
                   : writes_in_place(task) ? SCAN_BYTES / op->input_size
                                           : PREFIX_BYTES / op->result_size;
  length = sumac_lesser(length, sumac_block_capacity(task, &task->plan.reduced.axes[0].step));
  return (struct line){
      task, start, width, rows, vector, length, width <= length ? 1 : sumac_pieces(width, length)};
}

static void read_chunk(const struct line *line, int64_t number, struct chunk *chunk) {
  const struct sumac_task *task = line->task;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_space *space = &task->plan.reduced;
  const int64_t column = number % line->chunks_per_row * line->chunk_length;
  const int64_t count = sumac_lesser(line->chunk_length, line->width - column);
  chunk->first = sumac_advance(sumac_seek(line->start, space, 1, number / line->chunks_per_row),
                               space->axes[0].step, column);
  sumac_load_block(task, chunk->first, &space->axes[0].step, count, NULL, &chunk->block);
  if (!line->vector) {
    op->prefixes(&chunk->block.run, chunk->block.mask, chunk->prefixes);
    memcpy(&chunk->sum, chunk->prefixes + count * op->accumulator_size,
           (size_t)op->accumulator_size);
    return;
  }
  /* Nothing waits for the last chunk's sum. */
  op->identity(&chunk->sum, 1);
  if (number + 1 < line->rows * line->chunks_per_row)
    task->fold.bound->cpu.fold(&chunk->block.run, &chunk->sum);
}

static void take_turn(const struct line *line, struct chunk *chunk, void *carry) {
  const struct sumac_op *op = sumac_op_of(line->task);
  memcpy(&chunk->before, carry, (size_t)op->accumulator_size);
  op->merge(carry, &chunk->sum, 1);
}

static void write_chunk(const struct line *line, int64_t number, struct chunk *chunk, void *carry) {
  const struct sumac_task *task = line->task;
  const int size = sumac_op_of(task)->accumulator_size;
  const int64_t step = task->plan.reduced.axes[0].step.at[SUMAC_OUT];
  const int64_t offset = chunk->first.at[SUMAC_OUT];
  const struct sumac_run *run = &chunk->block.run;
  if (!line->vector) {
    sumac_store_results(task, SUMAC_OUT, offset, step, &chunk->before,
                        chunk->prefixes + (task->fold.exclusive ? 0 : size), run->count);
    return;
  }
  char *out =
      (char *)task->ports[SUMAC_OUT].data + offset * task->ports[SUMAC_OUT].conversion.to_size;
  task->fold.bound->cpu_scan(run, task->fold.exclusive, &chunk->before,
                             writes_in_place(task) ? out : chunk->prefixes);
  if (!writes_in_place(task))
    sumac_convert_run(out, step, chunk->prefixes, 1, run->count,
                      &task->ports[SUMAC_OUT].conversion);
  if (number + 1 == line->rows * line->chunks_per_row)
    memcpy(carry, &chunk->before, (size_t)size);
}

__attribute__((noinline)) static void scan_in_threads(const struct line *line, int threads,
                                                      struct sumac_cpu_scratch *team, void *carry) {
#pragma omp parallel num_threads(threads)
  {
    struct chunk *chunk = sumac_room_of(team, omp_get_thread_num());
    const sumac_float_mode mode = sumac_enter_default_float_mode();
#pragma omp for ordered schedule(static, 1) nowait
    for (int64_t number = 0; number < line->rows * line->chunks_per_row; number++) {
      read_chunk(line, number, chunk);
#pragma omp ordered
      take_turn(line, chunk, carry);
      write_chunk(line, number, chunk, carry);
    }
    sumac_restore_float_mode(mode);
  }
}

/* Scans a line with elements, from task->fold.accumulators if `continued`, and writes its total.
 * `last` says that it ends the task. With a `team`, it may start threads. */
static void scan_line(struct line line, bool continued, bool last, struct chunk *chunk,
                      struct sumac_cpu_scratch *team) {
  const struct sumac_task *task = line.task;
  const size_t size = (size_t)sumac_op_of(task)->accumulator_size;
  const int64_t chunks = line.rows * line.chunks_per_row;
  sumac_any_value carry;
  if (continued && task->fold.accumulators)
    memcpy(&carry, task->fold.accumulators, size);
  else
    sumac_start_accumulators(task, line.start, &carry, 1);

  const int threads =
      team && line.width >= SCAN_SHORTEST_SHARED
          ? sumac_cpu_threads(team, chunks, sumac_cost(task, line.width * line.rows))
          : 1;
  if (threads > 1)
    scan_in_threads(&line, threads, team, &carry);
  for (int64_t number = 0; threads == 1 && number < chunks; number++) {
    read_chunk(&line, number, chunk);
    take_turn(&line, chunk, &carry);
    write_chunk(&line, number, chunk, &carry);
  }
  if (sumac_has_totals(task))
    sumac_store_results(task, SUMAC_TOTAL, line.start.at[SUMAC_TOTAL], 1, NULL, &carry, 1);
  if (last && task->fold.carry)
    memcpy(task->fold.carry, &carry, size);
}

static void scan_whole_line(const struct sumac_task *task, int64_t number, void *room,
                            struct sumac_cpu_scratch *team) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t width = plan->reduced.axes[0].extent;
  scan_line(make_line(task, sumac_seek(plan->origin, &plan->kept, 0, number), width,
                      plan->reduced.count / width),
            true, true, room, team);
}

static void run_line(const void *task, int64_t number, void *room) {
  scan_whole_line(task, number, room, NULL);
}

static int64_t block_width(const struct sumac_task *task) {
  return sumac_lesser(sumac_lesser(SCAN_MOST_COLUMNS, sumac_most_outputs(task)),
                      sumac_block_capacity(task, &task->plan.kept.axes[0].step));
}

/* Lines that lie side by side advance together, with the vectors across them. */
static void run_columns(const void *context, int64_t job, void *room) {
  const struct sumac_task *task = context;
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *across = &plan->kept.axes[0];
  const int64_t per_row = sumac_pieces(across->extent, block_width(task));
  const int64_t column = job % per_row * block_width(task);
  const int64_t width = sumac_lesser(block_width(task), across->extent - column);
  const struct sumac_cursor start =
      sumac_seek(plan->origin, &plan->kept, 0, job / per_row * across->extent + column);
  struct sumac_block *block = &((struct sumac_fold_room *)room)->block;
  char *all = ((struct sumac_fold_room *)room)->all.bytes;
  char *before = ((struct sumac_fold_room *)room)->spare.bytes;
  sumac_start_accumulators(task, start, all, width);
  for (int64_t position = 0; position < plan->reduced.count; position++) {
    const struct sumac_cursor first = sumac_seek(start, &plan->reduced, 0, position);
    sumac_load_block(task, first, &across->step, width, NULL, block);
    /* In place, the results cannot be written until the elements are read. */
    if (task->fold.exclusive)
      memcpy(before, all, (size_t)(width * sumac_op_of(task)->accumulator_size));
    task->fold.bound->cpu.fold_columns(&block->run, &block->rows, block->mask, sumac_same_index,
                                       all);
    sumac_store_results(task, SUMAC_OUT, first.at[SUMAC_OUT], across->step.at[SUMAC_OUT], NULL,
                        task->fold.exclusive ? before : all, width);
  }
  if (sumac_has_totals(task))
    sumac_store_results(task, SUMAC_TOTAL, start.at[SUMAC_TOTAL], across->step.at[SUMAC_TOTAL],
                        NULL, all, width);
}

static void run_offsets(const void *context, int64_t window, void *room) {
  const struct sumac_task *task = context;
  const struct sumac_plan *plan = &task->plan;
  const int64_t last = sumac_first_segment(task, window + 1);
  for (int64_t segment = sumac_first_segment(task, window); segment < last; segment++) {
    const int64_t begin = sumac_offset(sumac_offsets_of(task), segment);
    const int64_t length = sumac_offset(sumac_offsets_of(task), segment + 1) - begin;
    const struct sumac_cursor start =
        sumac_advance(sumac_advance(plan->origin, plan->kept.axes[0].step, segment),
                      plan->reduced.axes[0].step, begin);
    if (length > 0 && length <= SEGMENTS_HUGE)
      scan_line(make_line(task, start, length, 1), false, false, room, NULL);
  }
}

static bool is_head(const struct sumac_task *task, int64_t position) {
  const struct sumac_plan *plan = &task->plan;
  const int64_t offset =
      plan->origin.at[SUMAC_HEADS] + position * plan->reduced.axes[0].step.at[SUMAC_HEADS];
  const struct sumac_port *heads = &task->ports[SUMAC_HEADS];
  return sumac_read_bits(heads->data, offset, sumac_port_size(heads)) != 0;
}

static int64_t next_head(const struct sumac_task *task, int64_t position, int64_t end) {
  while (position < end && !is_head(task, position))
    position++;
  return position;
}

/* The segments that start in one window. */
static void run_heads(const void *context, int64_t window, void *room) {
  const struct sumac_task *task = context;
  const int64_t length = task->plan.reduced.count;
  const int64_t stop = sumac_lesser(length, (window + 1) * SCAN_HEADS_WINDOW);
  int64_t begin = window == 0 ? 0 : next_head(task, window * SCAN_HEADS_WINDOW, stop);
  while (begin < stop) {
    const int64_t end = next_head(task, begin + 1, length);
    const struct sumac_cursor start =
        sumac_advance(task->plan.origin, task->plan.reduced.axes[0].step, begin);
    scan_line(make_line(task, start, end - begin, 1), !is_head(task, begin), end == length, room,
              NULL);
    begin = end;
  }
}

__attribute__((nonnull)) sumac_status sumac_cpu_scan(struct sumac_context *context,
                                                     const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const struct sumac_plan *plan = &task->plan;
  const int64_t lines = plan->kept.count;
  const int64_t extent = plan->kept.axes[0].extent;
  if (task->fold.offsets.data) {
    sumac_cpu_for(scratch, sumac_count_windows(task), sumac_cost(task, plan->reduced.count),
                  run_offsets, task);
    for (int64_t huge = sumac_next_huge_segment(task, 0); huge < lines;
         huge = sumac_next_huge_segment(task, huge + 1)) {
      struct sumac_task alone;
      sumac_isolate_segment(task, huge, &alone);
      scan_whole_line(&alone, 0, scratch->first_room, scratch);
    }
    return SUMAC_OK;
  }
  const int64_t cost = sumac_cost(task, lines * plan->reduced.count);
  if (sumac_has_heads(task)) {
    sumac_cpu_for(scratch, sumac_pieces(plan->reduced.count, SCAN_HEADS_WINDOW), cost, run_heads,
                  task);
  } else if (extent >= SCAN_FEWEST_COLUMNS &&
             (sumac_runs_across(plan) || plan->reduced.count < SCAN_FEWEST_COLUMNS)) {
    sumac_cpu_for(scratch, lines / extent * sumac_pieces(extent, block_width(task)), cost,
                  run_columns, task);
  } else if (plan->reduced.count <= SEGMENTS_HUGE && lines > 1) {
    sumac_cpu_for(scratch, lines, cost, run_line, task);
  } else {
    for (int64_t number = 0; number < lines; number++)
      scan_whole_line(task, number, scratch->first_room, scratch);
  }
  return SUMAC_OK;
}
