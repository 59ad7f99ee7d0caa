#include "cpu/columns.h"

#include "cpu/tuning.h"
#include "src/core/planner.h"

int sumac_long_axis(const struct sumac_space *kept) {
  int best = 0;
  for (int axis = 1; axis < kept->rank && kept->axes[best].extent < COLUMNS_ENOUGH; axis++)
    best = kept->axes[axis].extent > kept->axes[best].extent ? axis : best;
  return best;
}

bool sumac_fills_block(const struct sumac_plan *plan) {
  return plan->reduced.axes[0].extent >= COLUMNS_LEAST_AREA / plan->kept.axes[0].extent;
}

int sumac_column_axis(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  return sumac_runs_across(plan) && sumac_fills_block(plan) ? 0 : sumac_long_axis(&plan->kept);
}

struct sumac_columns sumac_choose_columns(const struct sumac_task *task, int axis,
                                          struct sumac_task *turned) {
  struct sumac_columns columns = {.task = axis ? turned : task, .nearer = 1, .narrow.extent = 1};
  if (axis == 0)
    return columns;
  *turned = *task;
  struct sumac_space *kept = &turned->plan.kept;
  for (int i = 0; i <= axis; i++) {
    kept->axes[i] = task->plan.kept.axes[i == 0 ? axis : i - 1];
    kept->axes[i].divisor = sumac_make_divisor(kept->axes[i].extent);
    columns.nearer *= i == 0 ? 1 : kept->axes[i].extent;
  }
  return columns;
}

bool sumac_suits_slabs(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_op *op = sumac_op_of(task);
  return sumac_runs_across(plan) && plan->kept.rank > 1 && plan->reduced.count > 0 && op->builtin &&
         !op->exact && !op->expression_rank && plan->kept.axes[0].extent < COLUMNS_ENOUGH;
}

int64_t sumac_slab_columns(const struct sumac_task *task, int64_t capacity, int64_t rows) {
  const struct sumac_plan *plan = &task->plan;
  const struct sumac_axis *down = &plan->reduced.axes[0];
  const int64_t pitch = down->step.at[SUMAC_X];
  if (pitch > 0 && pitch <= 2 * plan->kept.axes[0].extent)
    rows = sumac_greater(rows, sumac_lesser(down->extent, COLUMNS_NEAR_SLAB_ROWS));
  return sumac_greater(capacity / sumac_lesser(plan->reduced.count, rows), COLUMNS_ENOUGH);
}

struct sumac_columns sumac_choose_slabs(const struct sumac_task *task, int64_t most,
                                        struct sumac_task *turned) {
  const struct sumac_space *kept = &task->plan.kept;
  const struct sumac_axis narrow = kept->axes[0];
  int axis = 1;
  for (int i = 2; i < kept->rank && kept->axes[axis].extent * narrow.extent < 2 * COLUMNS_ENOUGH;
       i++)
    axis = kept->axes[i].extent > kept->axes[axis].extent ? i : axis;
  struct sumac_columns slabs = sumac_choose_columns(task, axis, turned);
  struct sumac_space *rest = &turned->plan.kept;
  for (int i = 2; i < rest->rank; i++)
    rest->axes[i - 1] = rest->axes[i];
  rest->rank--;
  rest->count /= narrow.extent;
  slabs.nearer /= narrow.extent;
  slabs.narrow = narrow;
  const int64_t width = sumac_lesser(most, sumac_most_outputs(task)) / narrow.extent;
  const int64_t whole_vectors = COLUMNS_ENOUGH >> __builtin_ctzll((uint64_t)narrow.extent);
  sumac_cut_columns(&slabs, width > whole_vectors ? width - width % whole_vectors : width);
  return slabs;
}

void sumac_load_slabs(const struct sumac_columns *slabs, struct sumac_cursor start, int64_t width,
                      int64_t begin, int64_t most, struct sumac_block *block) {
  const struct sumac_task *task = slabs->task;
  const struct sumac_space *space = &task->plan.reduced;
  const int64_t columns = width * slabs->narrow.extent;
  struct sumac_rows rows[3] = {{width, task->plan.kept.axes[0].step}};
  sumac_take_rows(space, 0, begin, sumac_lesser(most, sumac_packed_capacity(task) / columns),
                  &rows[1], &rows[2]);
  sumac_load_box(task, sumac_seek(start, space, 0, begin), &slabs->narrow.step,
                 slabs->narrow.extent, rows, block);
  block->run.count = columns;
  block->rows = (struct sumac_rows){
      rows[1].count * rows[2].count,
      {{columns, columns, columns, columns, rows[1].step.at[SUMAC_INDEX], [SUMAC_OUT] = columns}}};
}

void sumac_start_block(const struct sumac_columns *columns, struct sumac_cursor start,
                       int64_t width, void *accumulators) {
  const struct sumac_task *task = columns->task;
  const struct sumac_axis *narrow = &columns->narrow;
  if (narrow->extent == 1 || !sumac_has_initial(task)) {
    sumac_start_accumulators(task, start, accumulators, width * narrow->extent);
    return;
  }
  for (int64_t i = 0; i < width * narrow->extent; i++)
    sumac_start_accumulators(
        task,
        sumac_advance(sumac_advance(start, task->plan.kept.axes[0].step, i / narrow->extent),
                      narrow->step, i % narrow->extent),
        (char *)accumulators + i * sumac_op_of(task)->accumulator_size, 1);
}

void sumac_store_block(const struct sumac_columns *columns, int port, struct sumac_cursor start,
                       int64_t width, const void *accumulators) {
  const struct sumac_task *task = columns->task;
  const int64_t narrow = columns->narrow.extent;
  const int64_t across = task->plan.kept.axes[0].step.at[port];
  const int64_t step = narrow == 1 ? across : columns->narrow.step.at[port];
  if (across == narrow * step)
    sumac_store_results(task, port, start.at[port], step, NULL, accumulators, width * narrow);
  else
    sumac_store_rows_of_results(task, port, start.at[port], step, narrow,
                                &(struct sumac_rows){width, task->plan.kept.axes[0].step},
                                accumulators);
}

void sumac_cut_columns(struct sumac_columns *columns, int64_t width) {
  const struct sumac_space *kept = &columns->task->plan.kept;
  const int64_t extent = kept->axes[0].extent;
  columns->width = sumac_lesser(width, extent);
  columns->per_row = extent > columns->width ? sumac_pieces(extent, columns->width) : 1;
  columns->count = columns->per_row * (kept->rank > 1 ? kept->count / extent : 1);
}

int64_t sumac_column_capacity(const struct sumac_task *task, int64_t rows) {
  const int64_t capacity = sumac_block_capacity(task, &task->plan.kept.axes[0].step);
  const int64_t width = capacity / sumac_greater(rows, 1) / COLUMNS_ENOUGH * COLUMNS_ENOUGH;
  return sumac_lesser(sumac_greater(width, COLUMNS_ENOUGH), capacity);
}

int64_t sumac_most_outputs(const struct sumac_task *task) {
  return sumac_lesser(SUMAC_BLOCK_BYTES / sumac_op_of(task)->accumulator_size, SUMAC_MOST_COLUMNS);
}

int64_t sumac_find_block(const struct sumac_columns *columns, int64_t block,
                         struct sumac_cursor *start) {
  const struct sumac_plan *plan = &columns->task->plan;
  const int64_t extent = plan->kept.axes[0].extent;
  const int64_t far = block / columns->nearer;
  const int64_t column = far % columns->per_row * columns->width;
  const int64_t row = far / columns->per_row * columns->nearer + block % columns->nearer;
  *start = sumac_seek(plan->origin, &plan->kept, 0, row * extent + column);
  return sumac_lesser(columns->width, extent - column);
}
