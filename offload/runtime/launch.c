#include "offload/runtime/launch.h"

#include <string.h>

enum { CACHE_LINE_BYTES = 128 };

sumac_status sumac_begin_launch(struct sumac_device *device, const struct sumac_task *task,
                                struct sumac_launch *launch) {
  const struct sumac_operator *bound = task->fold.bound;
  *launch = (struct sumac_launch){
      .input = {task->ports[SUMAC_X].data, task->ports[SUMAC_Y].data, task->ports[SUMAC_Z].data},
      .mask = task->ports[SUMAC_MASK].data,
      .out = task->ports[SUMAC_OUT].data,
      .total = sumac_has_totals(task) ? task->ports[SUMAC_TOTAL].data : NULL,
      .heads = sumac_has_heads(task) ? task->ports[SUMAC_HEADS].data : NULL,
      .initial = task->ports[SUMAC_INITIAL].data,
      .offsets = task->fold.offsets.data,
      .tickets = device->tickets,
      .partials = device->partials,
      .flags =
          (task->fold.skip_nan ? SUMAC_LAUNCH_SKIP_NAN : 0) |
          (task->fold.raw ? SUMAC_LAUNCH_RAW : 0) | (task->fold.resumes ? SUMAC_LAUNCH_RESUME : 0) |
          (task->fold.exclusive ? SUMAC_LAUNCH_EXCLUSIVE : 0) |
          (bound->op.result_type == SUMAC_F32 ? SUMAC_LAUNCH_ROUND_TO_F32 : 0) |
          (task->fold.offsets.data ? task->fold.offsets.type << SUMAC_LAUNCH_OFFSETS_SHIFT : 0)};
  const bool is_one_read = bound->arguments_size <= CACHE_LINE_BYTES;
  sumac_status status =
      sumac_constant_for(device, is_one_read ? sumac_count_points(task) : INT64_MAX,
                         bound->arguments, (size_t)bound->arguments_size, &launch->arguments);
  if (status || !task->ports[SUMAC_INITIAL].is_constant)
    return status;
  return sumac_device_constant(device, launch->initial, (size_t)bound->op.accumulator_size,
                               &launch->initial);
}

void sumac_aim_initial(const struct sumac_task *task, struct sumac_launch *launch) {
  if (launch->initial)
    launch->initial =
        (const char *)launch->initial +
        task->plan.origin.at[SUMAC_INITIAL] * task->ports[SUMAC_INITIAL].conversion.to_size;
}

void sumac_copy_space(struct sumac_space *to, const struct sumac_space *from) {
  to->count = from->count;
  to->rank = from->rank;
  for (int i = 0; i < from->rank; i++) {
    to->axes[i] = from->axes[i];
    if (i < from->rank - 1)
      to->axes[i].divisor = sumac_make_divisor(from->axes[i].extent);
  }
}

void sumac_make_path(const struct sumac_space *space, int port, struct sumac_path *path) {
  path->step = space->axes[0].step.at[port];
  int64_t period = 1;
  for (const struct sumac_axis *axis = space->axes; axis + 1 < space->axes + space->rank; axis++) {
    period *= axis->extent;
    const int shift = sumac_log_above(period);
    const int64_t jump = axis[1].step.at[port] - axis->extent * axis->step.at[port];
    if (jump)
      path->turns[path->turn_count++] = (struct sumac_turn){
          (uint32_t)sumac_pieces((int64_t)1 << (31 + shift), period), (uint32_t)shift, jump};
  }
}

sumac_status sumac_send_layout(struct sumac_device *device, const struct sumac_task *task,
                               const struct sumac_geometry *geometry, struct sumac_launch *launch) {
  struct sumac_layout layout;
  memset(&layout, 0, sizeof layout);
  layout.geometry = *geometry;
  const struct sumac_port *mask = &task->ports[SUMAC_MASK];
  layout.geometry.wide_mask = mask->data && sumac_port_size(mask) > 1;
  layout.plan.origin = task->plan.origin;
  sumac_copy_space(&layout.plan.kept, &task->plan.kept);
  sumac_copy_space(&layout.plan.reduced, &task->plan.reduced);
  const void *copy;
  sumac_status status = sumac_device_constant(device, &layout, sizeof layout, &copy);
  launch->layout = copy;
  return status;
}
