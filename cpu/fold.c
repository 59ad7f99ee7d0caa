/* A long stretch is folded in spans, each from the identity, so that no accumulator takes more than
 * SPAN_STEPS additions in a row. That bounds the rounding error of an f64 sum. */
#include "cpu/fold.h"

#include "cpu/cpu.h"

enum {
  SPAN_STEPS = 4096,
  LANES = 64, /* columns that keep the vector units busy */
  NARROW = SUMAC_CPU_SPAN / SPAN_STEPS
};

int64_t sumac_most_outputs(const struct sumac_task *task) {
  return sumac_lesser(SUMAC_ACCUMULATOR_BYTES / task->bound->op.accumulator_size,
                      sizeof sumac_same_index / sizeof *sumac_same_index);
}

/* Merges `count` groups of `width` accumulators into the first. */
static void merge_groups(const struct sumac_op *op, char *groups, int64_t count, int64_t width) {
  while (count > 1) {
    int64_t half = count / 2;
    count -= half;
    op->merge(groups, groups + count * width * op->accumulator_size, half * width);
  }
}

/* Folds a block whose rows follow each other as if `group` of them were one row. */
static void fold_grouped(const struct sumac_task *task, const struct sumac_block *block,
                         int64_t group, const int64_t *column_index, void *accumulators) {
  const struct sumac_operator *bound = task->bound;
  struct sumac_run run = block->run;
  struct sumac_rows rows = {block->rows.count / group,
                            sumac_advance((struct sumac_cursor){{0}}, block->rows.step, group)};
  run.count *= group;
  bound->cpu.fold_columns(&run, &rows, block->mask, column_index, accumulators);

  const struct sumac_cursor rest = sumac_advance((struct sumac_cursor){{0}}, rows.step, rows.count);
  run.count = block->rows.count % group * block->run.count;
  if (run.count == 0)
    return;
  for (int input = 0; input < bound->op.inputs; input++)
    run.input[input] = (const char *)run.input[input] + rest.at[input] * bound->op.input_size;
  run.index += rest.at[SUMAC_INDEX];
  rows.count = 1;
  bound->cpu.fold_columns(&run, &rows, block->mask ? block->mask + rest.at[SUMAC_MASK] : NULL,
                          column_index, accumulators);
}

/* For what `fold` cannot do (masks) or does slowly (narrow rows): one output in lanes. */
static void fold_span_in_lanes(const struct sumac_task *task, struct sumac_cursor start,
                               int64_t begin, int64_t end, void *accumulator,
                               struct sumac_block *block) {
  const struct sumac_op *op = &task->bound->op;
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_axis *inner = &space->axes[0];
  const int64_t capacity = sumac_block_capacity(task, &inner->step);
  const int64_t count = op->commutes ? sumac_lesser(sumac_lesser(LANES, sumac_most_outputs(task)),
                                                    sumac_lesser(inner->extent, end - begin))
                                     : 1;
  sumac_accumulators lanes;
  int64_t column_index[LANES];
  op->identity(lanes.bytes, count);
  for (int64_t lane = 0; lane < count; lane++)
    column_index[lane] = lane * inner->step.at[SUMAC_INDEX];

  while (begin < end) {
    const struct sumac_cursor first = sumac_seek(start, space, 0, begin);
    const int64_t room = sumac_lesser(end - begin, capacity);
    const int64_t width = sumac_lesser(room, inner->extent - begin % inner->extent);
    if (width == count && count == inner->extent && space->rank > 1) {
      const struct sumac_axis *outer = &space->axes[1];
      const struct sumac_rows rows = {
          sumac_lesser(room / width, outer->extent - begin / width % outer->extent), outer->step};
      sumac_load_block(task, first, &inner->step, width, &rows, block);
      fold_grouped(task, block, 1, column_index, lanes.bytes);
      begin += rows.count * width;
      continue;
    }
    /* One run is so many rows of one element. */
    sumac_load_block(task, first, &inner->step, width, NULL, block);
    block->run.count = 1;
    block->rows = (struct sumac_rows){width, {{1, 1, 1, 1, inner->step.at[SUMAC_INDEX]}}};
    fold_grouped(task, block, count, column_index, lanes.bytes);
    begin += width;
  }
  merge_groups(op, lanes.bytes, count, 1);
  op->merge(accumulator, lanes.bytes, 1);
}

static void fold_span(const struct sumac_task *task, struct sumac_cursor start, int64_t begin,
                      int64_t end, void *accumulator, struct sumac_block *block) {
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_axis *inner = &space->axes[0];
  const int64_t capacity = sumac_block_capacity(task, &inner->step);
  while (begin < end) {
    const int64_t column = space->rank > 1 ? begin % inner->extent : begin;
    const int64_t width = sumac_lesser(sumac_lesser(end - begin, capacity), inner->extent - column);
    sumac_load_block(task, sumac_seek(start, space, 0, begin), &inner->step, width, NULL, block);
    task->bound->cpu.fold(&block->run, accumulator);
    begin += width;
  }
}

void sumac_fold_along(const struct sumac_task *task, struct sumac_cursor start, int64_t begin,
                      int64_t end, void *accumulator, struct sumac_block *block) {
  const struct sumac_op *op = &task->bound->op;
  const struct sumac_space *space = &task->plan.reduced;
  const int64_t width = space->axes[0].extent;
  const bool narrow = width < NARROW && space->rank > 1 && op->commutes && !op->exact;
  const int64_t span = narrow ? width * SPAN_STEPS : SUMAC_CPU_SPAN;
  const bool in_spans = end - begin > span && !op->exact;
  for (; begin < end; begin += span) {
    const int64_t stop = sumac_lesser(end, begin + span);
    sumac_any_value part;
    if (narrow || sumac_is_filtered(task)) {
      fold_span_in_lanes(task, start, begin, stop, accumulator, block);
    } else if (in_spans) {
      op->identity(&part, 1);
      fold_span(task, start, begin, stop, &part, block);
      op->merge(accumulator, &part, 1);
    } else {
      fold_span(task, start, begin, stop, accumulator, block);
    }
  }
}

static bool rows_follow(const struct sumac_op *op, const struct sumac_block *block) {
  bool follow = !block->mask || block->rows.step.at[SUMAC_MASK] == block->run.count;
  for (int input = 0; input < op->inputs; input++)
    follow &= block->rows.step.at[input] == block->run.count;
  return follow;
}

void sumac_fold_across(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                       int64_t begin, int64_t end, void *accumulators, struct sumac_block *block) {
  const struct sumac_op *op = &task->bound->op;
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_axis *inner = &space->axes[0];
  const struct sumac_cursor *across = &task->plan.kept.axes[0].step;
  const int64_t most_rows = sumac_block_capacity(task, across) / width;

  /* A few columns fill no vector, so several rows of them go side by side. */
  const int64_t room = sumac_lesser(4 * (int64_t)LANES, sumac_most_outputs(task));
  const int64_t group = op->commutes && width < LANES && end - begin >= 4 * (room / width)
                            ? sumac_greater(room / width, 1)
                            : 1;
  int64_t indices[4 * LANES];
  for (int64_t column = 0; group > 1 && column < group * width; column++)
    indices[column] = column / width * inner->step.at[SUMAC_INDEX];
  const int64_t *column_index = group > 1 ? indices : sumac_same_index;

  const bool direct = group == 1 && end - begin <= SPAN_STEPS;
  sumac_accumulators spare;
  char *span = direct ? accumulators : spare.bytes;
  while (begin < end) {
    if (!direct)
      op->identity(span, group * width);
    for (int64_t steps = 0; begin < end && steps < SPAN_STEPS; begin += block->rows.count) {
      const int64_t wanted = sumac_lesser(end - begin, SPAN_STEPS - steps);
      const struct sumac_rows rows = {
          sumac_lesser(sumac_lesser(wanted, most_rows), inner->extent - begin % inner->extent),
          inner->step};
      sumac_load_block(task, sumac_seek(start, space, 0, begin), across, width, &rows, block);
      fold_grouped(task, block, rows_follow(op, block) ? group : 1, column_index, span);
      steps += rows.count;
    }
    if (!direct) {
      merge_groups(op, span, group, width);
      op->merge(accumulators, span, width);
    }
  }
}
