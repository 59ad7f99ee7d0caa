/* A long stretch is folded in spans, each from the identity, so that no accumulator takes more than
 * SPAN_STEPS additions in a row. That bounds the rounding error of an f64 sum. */
#include "cpu/reduce/fold.h"

#include "cpu/convert/drop.h"
#include "cpu/overrides.h"
#include "cpu/tuning.h"

enum { SPAN_STEPS = 4096, NARROW = REDUCE_SPAN / SPAN_STEPS, SHORT_RUN_BYTES = 128 };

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
  const struct sumac_operator *bound = task->fold.bound;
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

/* For what `fold` cannot do (users' indices under a mask) or does slowly (narrow rows): one output
 * in lanes. */
static void fold_span_in_lanes(const struct sumac_task *task, struct sumac_cursor start,
                               int64_t begin, int64_t end, void *accumulator,
                               struct sumac_fold_room *room) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_axis *inner = &space->axes[0];
  const int64_t capacity = sumac_block_capacity(task, &inner->step);
  const int64_t count = op->commutes
                            ? sumac_lesser(sumac_lesser(REDUCE_LANES, sumac_most_outputs(task)),
                                           sumac_lesser(inner->extent, end - begin))
                            : 1;
  struct sumac_block *block = &room->block;
  char *lanes = room->spare.bytes;
  int64_t column_index[REDUCE_LANES];
  op->identity(lanes, count);
  for (int64_t lane = 0; lane < count; lane++)
    column_index[lane] = lane * inner->step.at[SUMAC_INDEX];

  while (begin < end) {
    const struct sumac_cursor first = sumac_seek(start, space, 0, begin);
    const int64_t most = sumac_lesser(end - begin, capacity);
    const int64_t width = sumac_lesser(most, inner->extent - begin % inner->extent);
    if (width == count && count == inner->extent && space->rank > 1) {
      const struct sumac_axis *outer = &space->axes[1];
      const struct sumac_rows rows = {
          sumac_lesser(most / width, outer->extent - begin / width % outer->extent), outer->step};
      sumac_load_block(task, first, &inner->step, width, &rows, block);
      fold_grouped(task, block, 1, column_index, lanes);
      begin += rows.count * width;
      continue;
    }
    /* One run is so many rows of one element. */
    sumac_load_block(task, first, &inner->step, width, NULL, block);
    block->run.count = 1;
    block->rows = (struct sumac_rows){width, {{1, 1, 1, 1, inner->step.at[SUMAC_INDEX]}}};
    fold_grouped(task, block, count, column_index, lanes);
    begin += width;
  }
  merge_groups(op, lanes, count, 1);
  op->merge(accumulator, lanes, 1);
}

static bool needs_lanes(const struct sumac_task *task) {
  return sumac_is_filtered(task) && sumac_op_of(task)->uses_index && !sumac_op_of(task)->builtin;
}

const struct sumac_task *sumac_leave_nans_to_kernel(struct sumac_cpu_scratch *scratch,
                                                    const struct sumac_task *task,
                                                    int64_t run_length) {
  const struct sumac_operator *bound = task->fold.bound;
  sumac_fold_kernel *fold = sumac_cpu_override(bound->isa, &bound->op)->fold_numbers;
  if (!task->fold.skip_nan || task->ports[SUMAC_MASK].data || !fold || run_length < NARROW)
    return task;
  scratch->other_operator = *bound;
  scratch->other_operator.cpu =
      (struct sumac_cpu_kernels){.fold = fold, .evaluate = bound->cpu.evaluate};
  scratch->other_operator.op.fold_segments = NULL;
  scratch->rebound = *task;
  scratch->rebound.fold.bound = &scratch->other_operator;
  scratch->rebound.fold.skip_nan = false;
  return &scratch->rebound;
}

int64_t sumac_most_kept(const struct sumac_op *op) {
  return sumac_lesser(SUMAC_MOST_MARKS, SUMAC_KEPT_BYTES / op->input_size);
}

struct sumac_run sumac_keep_marked(const struct sumac_operator *bound, struct sumac_run run,
                                   const uint8_t *mask, struct sumac_marks *marks,
                                   sumac_kept_buffer *kept) {
  const struct sumac_select_kernels *select = sumac_cpu_select_kernels(bound->isa);
  const int64_t size = bound->op.input_size;
  marks->count = (int)run.count;
  select->mark(marks, (struct sumac_line){(char *)mask, 1, 1}, (struct sumac_line){0});
  for (int input = 0; marks->selected < marks->count && input < bound->op.inputs; input++) {
    select->pack(marks, (struct sumac_line){kept[input], 1, size},
                 (struct sumac_line){(char *)run.input[input], 1, size});
    run.input[input] = kept[input];
  }
  run.count = marks->selected;
  return run;
}

/* The one element of a run that can be a location's, or none. If a filler wins, then every element
 * that counts ties with it. */
static struct sumac_run keep_winner(const struct sumac_operator *bound, struct sumac_run run,
                                    const uint8_t *mask, char *filled) {
  const struct sumac_op *op = &bound->op;
  sumac_location_f64 found; /* every location's accumulator fits it, and begins with the index */
  sumac_fill_dropped(filled, run.input[0], op->input_type, mask, sumac_filler_of(op), run.count);
  op->identity(&found, 1);
  bound->cpu.fold(&(struct sumac_run){{filled}, run.count, .index_step = 1}, &found);
  int64_t place = found.index;
  while (place < run.count && !mask[place])
    place++;
  struct sumac_run winner = run;
  sumac_aim_at_part(op, &run, place, sumac_lesser(place + 1, run.count), &winner);
  return winner;
}

void sumac_fold_masked(const struct sumac_operator *bound, const struct sumac_run *run,
                       const uint8_t *mask, void *accumulator, sumac_kept_buffer *buffers) {
  const int64_t most = sumac_most_kept(&bound->op);
  struct sumac_marks marks;
  for (int64_t first = 0; first < run->count; first += most) {
    struct sumac_run kept = *run;
    sumac_aim_at_part(&bound->op, run, first, sumac_lesser(first + most, run->count), &kept);
    kept = bound->op.uses_index ? keep_winner(bound, kept, mask + first, *buffers)
                                : sumac_keep_marked(bound, kept, mask + first, &marks, buffers);
    bound->cpu.fold(&kept, accumulator);
  }
}

/* Appends each row of a block to an accumulator. Those are `apart` bytes apart. */
static void fold_each_row(const struct sumac_operator *bound, struct sumac_fold_room *room,
                          char *accumulators, int64_t apart) {
  const struct sumac_block *block = &room->block;
  const struct sumac_cursor *step = &block->rows.step;
  struct sumac_run run = block->run;
  for (int64_t row = 0; row < block->rows.count; row++) {
    for (int input = 0; input < bound->op.inputs; input++)
      run.input[input] =
          (const char *)block->run.input[input] + row * step->at[input] * bound->op.input_size;
    run.index = block->run.index + row * step->at[SUMAC_INDEX];
    if (block->mask)
      sumac_fold_masked(bound, &run, block->mask + row * step->at[SUMAC_MASK],
                        accumulators + row * apart, room->kept);
    else
      bound->cpu.fold(&run, accumulators + row * apart);
  }
}

/* Whether rows are so short that it pays to pack them into one run. */
static bool joins_rows(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const int64_t bytes = task->plan.reduced.axes[0].extent * op->input_size;
  return task->plan.reduced.rank > 1 && sumac_continues_indices(&task->plan.reduced.axes[1]) &&
         bytes < SHORT_RUN_BYTES * (op->exact || sumac_drops_elements(task) ? 16
                                    : op->accumulator_size > 8              ? 4
                                                                            : 1);
}

static void fold_span(const struct sumac_task *task, struct sumac_cursor start, int64_t begin,
                      int64_t end, void *accumulator, struct sumac_fold_room *room) {
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_axis *inner = &space->axes[0];
  const bool joins = joins_rows(task);
  const int64_t capacity =
      joins ? sumac_packed_capacity(task) : sumac_block_capacity(task, &inner->step);
  while (begin < end) {
    const int64_t column = space->rank > 1 ? begin % inner->extent : begin;
    const int64_t most = sumac_lesser(end - begin, capacity);
    const int64_t width = sumac_lesser(most, inner->extent - column);
    const struct sumac_cursor first = sumac_seek(start, space, 0, begin);
    struct sumac_rows rows = {.count = 1};
    struct sumac_rows layers = {.count = 1};
    if (width == inner->extent && space->rank > 1)
      sumac_take_rows(space, 1, begin / width, most / width, &rows, &layers);
    if (joins) {
      sumac_load_dense_block(task, first, &inner->step, width, &rows, &layers, &room->block);
      room->block.run.count *= room->block.rows.count;
      room->block.rows.count = 1;
    } else {
      sumac_load_block(task, first, &inner->step, width, &rows, &room->block);
    }
    fold_each_row(task->fold.bound, room, accumulator, 0);
    begin += room->block.rows.count * room->block.run.count;
  }
}

void sumac_fold_along(const struct sumac_task *task, struct sumac_cursor start, int64_t begin,
                      int64_t end, void *accumulator, struct sumac_fold_room *room) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_space *space = &task->plan.reduced;
  const int64_t width = space->axes[0].extent;
  const bool narrow =
      width < NARROW && space->rank > 1 && op->commutes && !joins_rows(task) && !op->exact;
  const int64_t span = narrow ? width * SPAN_STEPS : REDUCE_SPAN;
  const bool in_spans = end - begin > span && !op->exact;
  for (; begin < end; begin += span) {
    const int64_t stop = sumac_lesser(end, begin + span);
    sumac_any_value part;
    if (narrow || needs_lanes(task)) {
      fold_span_in_lanes(task, start, begin, stop, accumulator, room);
    } else if (in_spans) {
      op->identity(&part, 1);
      fold_span(task, start, begin, stop, &part, room);
      op->merge(accumulator, &part, 1);
    } else {
      fold_span(task, start, begin, stop, accumulator, room);
    }
  }
}

void sumac_fold_each_along(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                           int64_t begin, int64_t end, void *accumulators,
                           struct sumac_fold_room *room) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_cursor *step = &task->plan.reduced.axes[0].step;
  const struct sumac_cursor *across = &task->plan.kept.axes[0].step;
  const int64_t length = end - begin;
  /* Outputs that are one run each can share the cost of loading a block. */
  const bool shares =
      task->plan.reduced.rank == 1 && length > 0 && length <= REDUCE_SPAN && !needs_lanes(task);
  const int64_t most = shares ? sumac_block_capacity(task, step) / length : 0;
  for (int64_t i = 0, count = 0; i < width; i += count) {
    const struct sumac_cursor first = sumac_advance(start, *across, i);
    char *all = (char *)accumulators + i * op->accumulator_size;
    count = sumac_greater(sumac_lesser(most, width - i), 1);
    if (count == 1) {
      sumac_fold_along(task, first, begin, end, all, room);
      continue;
    }
    sumac_load_block(task, sumac_advance(first, *step, begin), step, length,
                     &(struct sumac_rows){count, *across}, &room->block);
    fold_each_row(task->fold.bound, room, all, op->accumulator_size);
  }
}

/* A few columns fill no vector, so this many of their rows go side by side. */
static int64_t choose_group(const struct sumac_task *task, int64_t width, int64_t rows) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_cursor *across = &task->plan.kept.axes[0].step;
  const struct sumac_axis *inner = &task->plan.reduced.axes[0];
  const bool packs = !sumac_rows_follow(task, across, width, &inner->step);
  if (!op->commutes || (packs && width >= COLUMNS_ENOUGH))
    return 1;
  const int64_t most = packs ? sumac_packed_capacity(task) / COLUMNS_PACKED_ROWS
                             : REDUCE_GROUP_BYTES / op->input_size;
  if (!packs || (task->plan.reduced.rank > 1 && !sumac_continues_indices(inner + 1)))
    rows = sumac_lesser(rows, inner->extent);
  /* Each group's accumulators must be merged in the end. */
  int64_t group = sumac_lesser(sumac_lesser(most, sumac_most_outputs(task)) / width, rows / 16);
  const int64_t whole_vectors = COLUMNS_ENOUGH >> __builtin_ctzll((uint64_t)width | COLUMNS_ENOUGH);
  return group > whole_vectors ? group / whole_vectors * whole_vectors : sumac_greater(group, 1);
}

/* Whether a few rows should wait for more, since merging a band's accumulators costs more than
 * copying it. */
static bool joins_bands(const struct sumac_task *task, int64_t width) {
  const struct sumac_space *space = &task->plan.reduced;
  return sumac_op_of(task)->accumulator_size > 8 && space->rank > 1 &&
         sumac_continues_indices(&space->axes[1]) &&
         width * space->axes[0].extent * 4 <= sumac_packed_capacity(task);
}

void sumac_fold_across(const struct sumac_task *task, struct sumac_cursor start, int64_t width,
                       int64_t begin, int64_t end, void *accumulators,
                       struct sumac_fold_room *room) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_space *space = &task->plan.reduced;
  const struct sumac_cursor *down = &space->axes[0].step;
  const struct sumac_cursor *across = &task->plan.kept.axes[0].step;
  const int64_t group = choose_group(task, width, end - begin);
  const bool packs =
      group > 1 ? !sumac_rows_follow(task, across, width, down)
                : sumac_block_capacity(task, across) < INT64_MAX || joins_bands(task, width);
  const int64_t most_rows = packs ? sumac_packed_capacity(task) / width / group * group : INT64_MAX;

  int64_t *indices = (int64_t *)room->kept;
  for (int64_t column = 0; group > 1 && op->uses_index && column < group * width; column++)
    indices[column] = column / width * down->at[SUMAC_INDEX];
  const int64_t *column_index = group > 1 && op->uses_index ? indices : sumac_same_index;

  const bool direct = group == 1 && end - begin <= SPAN_STEPS;
  struct sumac_block *block = &room->block;
  char *span = direct ? accumulators : room->spare.bytes;
  while (begin < end) {
    if (!direct)
      op->identity(span, group * width);
    for (int64_t steps = 0; begin < end && steps < SPAN_STEPS; begin += block->rows.count) {
      const int64_t wanted = sumac_lesser(end - begin, (SPAN_STEPS - steps) * group);
      const struct sumac_cursor first = sumac_seek(start, space, 0, begin);
      struct sumac_rows rows;
      struct sumac_rows layers;
      sumac_take_rows(space, 0, begin, sumac_lesser(wanted, most_rows), &rows, &layers);
      const bool in_layers = packs && layers.count > 1;
      if (group > 1 || in_layers)
        sumac_load_dense_block(task, first, across, width, &rows, in_layers ? &layers : NULL,
                               block);
      else
        sumac_load_block(task, first, across, width, &rows, block);
      fold_grouped(task, block, group, column_index, span);
      steps += sumac_pieces(block->rows.count, group);
    }
    if (!direct) {
      merge_groups(op, span, group, width);
      op->merge(accumulators, span, width);
    }
  }
}

void sumac_fold_slabs(const struct sumac_columns *slabs, struct sumac_cursor start, int64_t width,
                      int64_t begin, int64_t end, void *accumulators,
                      struct sumac_fold_room *room) {
  const struct sumac_operator *bound = slabs->task->fold.bound;
  const int64_t columns = width * slabs->narrow.extent;
  struct sumac_block *block = &room->block;
  const bool direct = end - begin <= SPAN_STEPS;
  char *span = direct ? accumulators : room->spare.bytes;
  while (begin < end) {
    if (!direct)
      bound->op.identity(span, columns);
    for (const int64_t stop = sumac_lesser(begin + SPAN_STEPS, end); begin < stop;
         begin += block->rows.count) {
      sumac_load_slabs(slabs, start, width, begin, stop - begin, block);
      bound->cpu.fold_columns(&block->run, &block->rows, block->mask, sumac_same_index, span);
    }
    if (!direct)
      bound->op.merge(accumulators, span, columns);
  }
}
