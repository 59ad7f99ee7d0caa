#include "cpu/columns.h"

#include "cpu/blocks.h"
#include "cpu/tuning.h"
#include "src/core/planner.h"

int sumac_long_axis(const struct sumac_space *kept) {
  int best = 0;
  for (int axis = 1; axis < kept->rank && kept->axes[best].extent < COLUMNS_ENOUGH; axis++)
    best = kept->axes[axis].extent > kept->axes[best].extent ? axis : best;
  return best;
}

int sumac_column_axis(const struct sumac_task *task) {
  const struct sumac_plan *plan = &task->plan;
  return sumac_runs_across(plan) &&
                 plan->reduced.axes[0].extent >= COLUMNS_LEAST_AREA / plan->kept.axes[0].extent
             ? 0
             : sumac_long_axis(&plan->kept);
}

struct sumac_columns sumac_choose_columns(const struct sumac_task *task, int axis,
                                          struct sumac_task *turned) {
  struct sumac_columns columns = {.task = axis ? turned : task, .nearer = 1};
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
