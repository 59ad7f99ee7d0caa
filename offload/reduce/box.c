#include "offload/reduce/box.h"

static bool is_whole_box(const struct sumac_task *task) {
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_space *space = &task->plan.reduced;
  if (!op->device->box || task->ports[SUMAC_MASK].data || task->fold.skip_nan ||
      task->plan.kept.count != 1 || space->count == 0 || space->rank != op->expression_rank)
    return false;
  /* The kernel counts in 32 bits. */
  for (int axis = 0; axis < space->rank; axis++)
    if (space->axes[axis].step.at[SUMAC_X + axis] != 1 || space->axes[axis].extent > INT32_MAX / 2)
      return false;
  return true;
}

int64_t sumac_make_box(const struct sumac_device *device, const struct sumac_task *task,
                       struct sumac_box *box) {
  if (!is_whole_box(task))
    return 0;
  const struct sumac_op *op = sumac_op_of(task);
  const struct sumac_axis *axes = task->plan.reduced.axes;
  const int rows = op->device->box_rows;
  const int at_once = op->device->box_planes;
  int64_t tiles = sumac_pieces(axes[0].extent, SUMAC_TEAM_THREADS);
  int64_t planes = sumac_pieces(axes[1].extent, rows);
  if (op->expression_rank == 3) {
    tiles = sumac_pieces(axes[0].extent * sumac_pieces(planes, SUMAC_BOX_BANDS),
                         SUMAC_TEAM_THREADS / SUMAC_BOX_BANDS);
    planes = axes[2].extent;
  }
  const int64_t most_slabs = sumac_most_nodes(op->accumulator_size) / tiles;
  /* With most threads idle, the fold kernel does better. */
  if (most_slabs == 0 || task->plan.reduced.count < tiles * planes * rows * SUMAC_TEAM_THREADS / 2)
    return 0;

  const int64_t filling_slabs =
      sumac_pieces((int64_t)device->multiprocessors * device->tuning.fold_teams, tiles);
  int64_t depth =
      sumac_lesser(device->tuning.box_points / rows, sumac_pieces(planes, filling_slabs));
  depth = sumac_greater(depth, sumac_pieces(planes, most_slabs));
  depth = sumac_pieces(depth, at_once) * at_once;
  *box =
      (struct sumac_box){(int32_t)axes[0].extent, (int32_t)tiles, (int32_t)planes, (int32_t)depth};
  return tiles * sumac_pieces(planes, depth);
}
