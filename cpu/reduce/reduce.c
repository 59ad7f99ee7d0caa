/* A reduction on the CPU. A job is one part of the reduced space for one block of outputs. The jobs
 * depend on the shape alone, and parts merge in order, so threads cannot change a result. */
#include "cpu/reduce/reduce.h"

#include "cpu/reduce/fold.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"
#include <string.h>

struct reduction {
  const struct sumac_task *task;
  enum { ALONG, ACROSS, SHORT_ROWS } method;
  int64_t width; /* of a block of outputs, along the first kept axis */
  int64_t blocks_per_row, blocks;
  int64_t parts, part_length;
  char *partials;
};

/* The start of a block, and how many outputs it has. */
static int64_t find_block(const struct reduction *reduction, int64_t block,
                          struct sumac_cursor *start) {
  const struct sumac_plan *plan = &reduction->task->plan;
  const int64_t extent = plan->kept.axes[0].extent;
  const int64_t column = block % reduction->blocks_per_row * reduction->width;
  *start =
      sumac_seek(plan->origin, &plan->kept, 0, block / reduction->blocks_per_row * extent + column);
  return sumac_lesser(reduction->width, extent - column);
}

static char *partials_of(const struct reduction *reduction, int64_t block, int64_t part) {
  return reduction->partials + (part * reduction->blocks + block) * reduction->width *
                                   sumac_op_of(reduction->task)->accumulator_size;
}

static void store(const struct sumac_task *task, struct sumac_cursor start,
                  const void *accumulators, int64_t width) {
  sumac_store_results(task, SUMAC_OUT, start.at[SUMAC_OUT],
                      task->plan.kept.axes[0].step.at[SUMAC_OUT], NULL, accumulators, width);
}

static void fold_short_rows(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                            struct sumac_fold_room *room) {
  struct sumac_block *block = &room->block;
  char *all = room->all.bytes;
  const struct sumac_axis *inner = &task->plan.reduced.axes[0];
  const struct sumac_rows rows = {width, task->plan.kept.axes[0].step};
  sumac_load_block(task, start, &inner->step, inner->extent, &rows, block);
  const bool has_initial = sumac_has_initial(task);
  task->fold.bound->cpu.fold_rows(&block->run, &block->rows, has_initial ? room->spare.bytes : all);
  if (has_initial) {
    sumac_start_accumulators(task, start, all, width);
    sumac_op_of(task)->merge(all, room->spare.bytes, width);
  }
}

/* The last piece takes the remainder too, since a kernel may add a few rows in another order. */
static void reduce_short_rows(const struct sumac_task *task, struct sumac_cursor start,
                              int64_t width, struct sumac_fold_room *room) {
  const int64_t piece =
      sumac_fetch_for(task) == SUMAC_FROM_MEMORY_IN_ORDER ? REDUCE_ROW_PIECE : width;
  for (int64_t count = 0; width > 0; width -= count) {
    count = width < 2 * piece ? width : piece;
    fold_short_rows(task, start, count, room);
    store(task, start, room->all.bytes, count);
    start = sumac_advance(start, task->plan.kept.axes[0].step, count);
  }
}

static void run_job(const void *context, int64_t job, void *room) {
  const struct reduction *reduction = context;
  const struct sumac_task *task = reduction->task;
  const struct sumac_op *op = sumac_op_of(task);
  const int64_t part = job / reduction->blocks;
  const int64_t begin = part * reduction->part_length;
  const int64_t end = sumac_lesser(task->plan.reduced.count, begin + reduction->part_length);
  struct sumac_cursor start;
  const int64_t width = find_block(reduction, job % reduction->blocks, &start);
  char *all = ((struct sumac_fold_room *)room)->all.bytes;

  if (reduction->method == SHORT_ROWS) {
    reduce_short_rows(task, start, width, room);
    return;
  }
  if (part == 0)
    sumac_start_accumulators(task, start, all, width);
  else
    op->identity(all, width);
  if (reduction->method == ACROSS)
    sumac_fold_across(task, start, width, begin, end, all, room);
  else
    sumac_fold_each_along(task, start, width, begin, end, all, room);

  if (reduction->parts == 1)
    store(task, start, all, width);
  else
    memcpy(partials_of(reduction, job % reduction->blocks, part), all,
           (size_t)(width * op->accumulator_size));
}

static void merge_parts(const void *context, int64_t block, void *room) {
  (void)room;
  const struct reduction *reduction = context;
  struct sumac_cursor start;
  const int64_t width = find_block(reduction, block, &start);
  char *all = partials_of(reduction, block, 0);
  for (int64_t part = 1; part < reduction->parts; part++)
    sumac_op_of(reduction->task)->merge(all, partials_of(reduction, block, part), width);
  store(reduction->task, start, all, width);
}

/* From this length on, a call of `fold` for each row beats `fold_rows`. */
static int64_t long_row(const struct sumac_operator *bound) {
  const struct sumac_cpu_kernels *generic = bound->op.cpu[bound->isa];
  if (bound->cpu.fold_rows != generic->fold_rows)
    return 2 * REDUCE_SHORT_ROW;
  return bound->cpu.fold != generic->fold ? REDUCE_SHORT_ROW / 3 : REDUCE_SHORT_ROW;
}

static void choose_method(struct reduction *reduction) {
  const struct sumac_task *task = reduction->task;
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_cpu_kernels *kernels = &task->fold.bound->cpu;
  const int64_t length = sumac_greater(plan->reduced.count, 1);
  const int64_t short_rows = sumac_block_capacity(task, &plan->reduced.axes[0].step) / length;
  const bool has_rows = plan->kept.count > 1 && plan->reduced.count > 0;
  const bool is_short = has_rows && length < long_row(task->fold.bound);
  int64_t width = sumac_greater(REDUCE_SPAN / length, 1);
  reduction->method = ALONG;
  if (is_short && kernels->fold_rows && plan->reduced.rank == 1 && short_rows > 0 &&
      !sumac_runs_across(plan) && !sumac_is_filtered(task)) {
    reduction->method = SHORT_ROWS;
    width = short_rows;
  } else if (kernels->fold_columns &&
             ((is_short && length < REDUCE_SHORT_ROW) || sumac_runs_across(plan))) {
    reduction->method = ACROSS;
    width = sumac_block_capacity(task, &plan->kept.axes[0].step);
  }
  reduction->width =
      sumac_lesser(sumac_lesser(width, sumac_most_outputs(task)), plan->kept.axes[0].extent);
}

sumac_status sumac_cpu_reduce(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const struct sumac_plan *plan = &task->plan;
  struct reduction reduction = {.task = task, .parts = 1, .part_length = plan->reduced.count};
  choose_method(&reduction);
  const int64_t extent = plan->kept.axes[0].extent;
  reduction.blocks_per_row = sumac_pieces(extent, reduction.width);
  reduction.blocks = plan->kept.count / extent * reduction.blocks_per_row;

  /* Across columns, a part is long enough that its accumulators are small beside its elements. */
  const int64_t shortest = sumac_greater(REDUCE_SPAN / reduction.width, 256);
  const int64_t block_bytes = reduction.width * sumac_op_of(task)->accumulator_size;
  if (plan->reduced.count > shortest && reduction.blocks < REDUCE_ENOUGH_JOBS) {
    int64_t most =
        sumac_lesser(REDUCE_ENOUGH_JOBS, REDUCE_PARTIAL_BYTES / block_bytes) / reduction.blocks;
    int64_t units = sumac_pieces(plan->reduced.count, shortest);
    reduction.part_length = sumac_pieces(units, sumac_greater(most, 1)) * shortest;
    reduction.parts = sumac_pieces(plan->reduced.count, reduction.part_length);
  }
  const int64_t jobs = reduction.blocks * reduction.parts;
  if (reduction.parts > 1) {
    sumac_status status = sumac_reserve(context, &scratch->partials, (size_t)(jobs * block_bytes));
    if (status)
      return status;
    reduction.partials = scratch->partials.data;
  }
  sumac_cpu_for(scratch, jobs,
                sumac_cost(task, plan->kept.count * sumac_greater(plan->reduced.count, 1)), run_job,
                &reduction);
  if (reduction.parts > 1)
    sumac_cpu_for(NULL, reduction.blocks, jobs * block_bytes, merge_parts, &reduction);
  return SUMAC_OK;
}

sumac_status sumac_cpu_finish(struct sumac_context *context, const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_plan *plan = &task->plan;
  const int64_t extent = plan->kept.axes[0].extent;
  char *all = sumac_scratch_of(context)->first_room;
  for (int64_t done = 0, count = 0; done < plan->kept.count; done += count) {
    count = sumac_lesser(sumac_most_outputs(task), extent - done % extent);
    const struct sumac_cursor first = sumac_seek(plan->origin, &plan->kept, 0, done);
    const char *next = (const char *)task->fold.accumulators + done * op->accumulator_size;
    if (sumac_has_initial(task)) {
      sumac_start_accumulators(task, first, all, count);
      op->merge(all, next, count);
      next = all;
    }
    store(task, first, next, count);
  }
  return SUMAC_OK;
}
