/* A reduction on the CPU. A job is one part of the reduced space for one block of outputs. The jobs
 * depend on the shape alone, and parts merge in order, so threads cannot change a result. */
#include "cpu/reduce/reduce.h"

#include "cpu/exact/estimate.h"
#include "cpu/reduce/fold.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"
#include <string.h>

struct reduction {
  struct sumac_columns blocks;
  enum { ALONG, ACROSS, SLABS, SHORT_ROWS } method;
  int64_t parts, part_length;
  char *partials;
};

static int64_t block_bytes_of(const struct sumac_columns *blocks, int64_t width) {
  return width * blocks->narrow.extent * sumac_op_of(blocks->task)->accumulator_size;
}

static char *partials_of(const struct reduction *reduction, int64_t block, int64_t part) {
  const struct sumac_columns *blocks = &reduction->blocks;
  return reduction->partials +
         (part * blocks->count + block) * block_bytes_of(blocks, blocks->width);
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
  const struct sumac_task *task = reduction->blocks.task;
  const struct sumac_op *op = sumac_op_of(task);
  const int64_t part = job / reduction->blocks.count;
  const int64_t begin = part * reduction->part_length;
  const int64_t end = sumac_lesser(task->plan.reduced.count, begin + reduction->part_length);
  struct sumac_cursor start;
  const int64_t width = sumac_find_block(&reduction->blocks, job % reduction->blocks.count, &start);
  char *all = ((struct sumac_fold_room *)room)->all.bytes;

  if (reduction->method == SHORT_ROWS) {
    reduce_short_rows(task, start, width, room);
    return;
  }
  if (part == 0)
    sumac_start_block(&reduction->blocks, start, width, all);
  else
    op->identity(all, width * reduction->blocks.narrow.extent);
  if (reduction->method == SLABS)
    sumac_fold_slabs(&reduction->blocks, start, width, begin, end, all, room);
  else if (reduction->method == ACROSS)
    sumac_fold_across(task, start, width, begin, end, all, room);
  else
    sumac_fold_each_along(task, start, width, begin, end, all, room);

  if (reduction->parts == 1)
    sumac_store_block(&reduction->blocks, SUMAC_OUT, start, width, all);
  else
    memcpy(partials_of(reduction, job % reduction->blocks.count, part), all,
           (size_t)block_bytes_of(&reduction->blocks, width));
}

static void merge_parts(const void *context, int64_t block, void *room) {
  (void)room;
  const struct reduction *reduction = context;
  struct sumac_cursor start;
  const int64_t width = sumac_find_block(&reduction->blocks, block, &start);
  char *all = partials_of(reduction, block, 0);
  for (int64_t part = 1; part < reduction->parts; part++)
    sumac_op_of(reduction->blocks.task)
        ->merge(all, partials_of(reduction, block, part), width * reduction->blocks.narrow.extent);
  sumac_store_block(&reduction->blocks, SUMAC_OUT, start, width, all);
}

/* From this length on, a call of `fold` for each row is the fastest. */
static int64_t long_row(const struct sumac_task *task) {
  const struct sumac_operator *bound = task->fold.bound;
  const int size = bound->op.input_size;
  if (!bound->op.builtin)
    return REDUCE_SHORT_ROW;
  if (sumac_is_complex(bound->op.input_type))
    return REDUCE_SHORT_ROW / 3;
  /* A mask makes each call dearer. */
  const int dearness = sumac_is_filtered(task) ? 2 : 1;
  return REDUCE_TRANSPOSED_BYTES * dearness / size;
}

/* Whether `fold_rows` beats a transposition. */
static bool suits_rows(const struct sumac_task *task) {
  const struct sumac_operator *bound = task->fold.bound;
  const struct sumac_op *op = &bound->op;
  const struct sumac_plan *plan = &task->plan;
  const int64_t length = plan->reduced.count;
  if (!bound->cpu.fold_rows || plan->reduced.rank > 1 || sumac_runs_across(plan) ||
      sumac_is_filtered(task) || length > sumac_block_capacity(task, &plan->reduced.axes[0].step))
    return false;
  if (bound->cpu.fold_rows != op->cpu[bound->isa]->fold_rows)
    return length < 2 * REDUCE_SHORT_ROW &&
           (length >= 8 || (length & (length - 1)) == 0 || length == 3);
  if (!op->builtin || sumac_is_complex(op->input_type))
    return length < long_row(task);
  return length <= 4 && op->inputs == 1 && op->accumulator_size <= 8 &&
         plan->kept.axes[0].step.at[SUMAC_X] == length;
}

/* Whether rows are faster as the columns of a block along this kept axis than one by one. */
static bool suits_transposing(const struct sumac_task *task, int axis) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *inner = &plan->reduced.axes[0];
  const int64_t size = sumac_op_of(task)->input_size;
  /* Only adjacent elements are transposed in vectors, and only near rows are read in order. */
  const bool is_slow = inner->step.at[SUMAC_X] != 1 || axis > 0;
  const bool make_long_runs =
      inner->extent * size >= 64 && plan->reduced.count >= 2 * long_row(task);
  const bool gather_in_vectors = inner->step.at[SUMAC_X] > 1 && inner->extent >= COLUMNS_ENOUGH;
  return inner->extent < long_row(task) && plan->kept.axes[axis].extent >= COLUMNS_ENOUGH / 2 &&
         !(is_slow && make_long_runs) && !gather_in_vectors;
}

static void choose_method(const struct sumac_task *task, struct sumac_task *turned,
                          struct reduction *reduction) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *inner = &plan->reduced.axes[0];
  const int64_t length = sumac_greater(plan->reduced.count, 1);
  const int axis = sumac_column_axis(task);
  const bool has_rows = plan->kept.count > 1 && plan->reduced.count > 0;
  const bool runs_across = sumac_runs_across(plan);
  /* Narrow rows that make long runs are folded several at once instead. */
  if (sumac_suits_slabs(task) &&
      (axis > 0 || inner->step.at[SUMAC_X] != plan->kept.axes[0].extent ||
       !sumac_fills_block(plan))) {
    const int64_t columns =
        sumac_slab_columns(task, sumac_packed_capacity(task), COLUMNS_SLAB_ROWS);
    reduction->method = SLABS;
    reduction->blocks = sumac_choose_slabs(task, columns, turned);
    return;
  }
  int64_t width = sumac_greater(REDUCE_SPAN / length, 1);
  reduction->blocks = sumac_choose_columns(task, has_rows ? axis : 0, turned);
  reduction->method = ALONG;
  if (has_rows && suits_rows(reduction->blocks.task)) {
    reduction->method = SHORT_ROWS;
    width = sumac_block_capacity(task, &inner->step) / length;
  } else if (task->fold.bound->cpu.fold_columns &&
             (runs_across || (has_rows && suits_transposing(task, axis)))) {
    reduction->method = ACROSS;
    /* A transposition reads whole rows. */
    const int64_t rows = runs_across ? 0 : inner->extent;
    const struct sumac_op *op = sumac_op_of(task);
    const bool is_light = op->accumulator_size <= 8 && op->input_size >= 4;
    width = sumac_column_capacity(
        reduction->blocks.task,
        sumac_lesser(sumac_greater(rows, is_light ? COLUMNS_LIGHT_ROWS : COLUMNS_PACKED_ROWS),
                     length));
  }
  sumac_cut_columns(&reduction->blocks, sumac_lesser(width, sumac_most_outputs(task)));
}

static sumac_status reduce(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_cpu_scratch *scratch = sumac_scratch_of(context);
  const struct sumac_plan *plan = &task->plan;
  struct reduction reduction = {.parts = 1, .part_length = plan->reduced.count};
  choose_method(task, &scratch->turned, &reduction);
  const int64_t blocks = reduction.blocks.count;

  /* Across columns, a part is long enough that its accumulators are small beside its elements. */
  const int64_t outputs = reduction.blocks.width * reduction.blocks.narrow.extent;
  const int64_t shortest = reduction.method == ACROSS || reduction.method == SLABS
                               ? sumac_greater(8 * REDUCE_SPAN / outputs, 1024)
                               : sumac_greater(REDUCE_SPAN / outputs, 256);
  const int64_t block_bytes = block_bytes_of(&reduction.blocks, reduction.blocks.width);
  if (plan->reduced.count > shortest && blocks < REDUCE_ENOUGH_JOBS) {
    int64_t most = sumac_lesser(REDUCE_ENOUGH_JOBS, REDUCE_PARTIAL_BYTES / block_bytes) / blocks;
    int64_t units = sumac_pieces(plan->reduced.count, shortest);
    reduction.part_length = sumac_pieces(units, sumac_greater(most, 1)) * shortest;
    reduction.parts = sumac_pieces(plan->reduced.count, reduction.part_length);
  }
  const int64_t jobs = blocks * reduction.parts;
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
    sumac_cpu_for(NULL, blocks, jobs * block_bytes, merge_parts, &reduction);
  return SUMAC_OK;
}

sumac_status sumac_cpu_reduce(struct sumac_context *context, const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  const bool in_pieces = sumac_runs_across(plan) || plan->reduced.axes[0].extent < EXACT_SHORT_SUM;
  return sumac_op_of(task)->exact && plan->kept.count > 1 && in_pieces
             ? sumac_estimate_first(context, task, reduce)
             : reduce(context, sumac_leave_nans_to_kernel(
                                   sumac_scratch_of(context), task,
                                   sumac_runs_across(plan) ? 0 : plan->reduced.axes[0].extent));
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
