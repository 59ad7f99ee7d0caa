#include "offload/copy/copy.h"

#include <sumac/detail/offload/grid.h>

/* At launch.arguments. It has no addresses, so one constant serves every staged piece. Any tally is
 * at inputs Y and Z. */
struct copy_layout {
  int64_t limit;
  struct sumac_conversion conversion;
  struct sumac_space space;
};

#if SUMAC_KERNEL_BODIES
SUMAC_INLINE void copy_bytes(char *to, const char *from, int size) {
  int unit = __builtin_ctzll((uintptr_t)to | (uintptr_t)from | (uintptr_t)size | 8);
  sumac_type type = SUMAC_U8 + unit;
  for (int at = 0; at < size; at += 1 << unit)
    sumac_write_integer(to + at, 1 << unit, sumac_read_integer(from + at, type));
}

SUMAC_INLINE void copy_kernel(const struct sumac_launch *launch) {
  const struct copy_layout *copy = launch->arguments;
  const struct sumac_conversion *conversion = &copy->conversion;
  const int64_t stride = (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS;
  int64_t count = copy->space.count;
  struct sumac_cursor origin = {{0}};
  if (launch->input[SUMAC_Z]) {
    const int64_t before = launch->input[SUMAC_Y] ? *(const int64_t *)launch->input[SUMAC_Y] : 0;
    count =
        sumac_count_written(before, *(const int64_t *)launch->input[SUMAC_Z], copy->limit, count);
    origin.at[SUMAC_OUT] = before * copy->space.axes[0].step.at[SUMAC_OUT];
  }
  for (int64_t i = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id(); i < count;
       i += stride) {
    struct sumac_cursor cursor = sumac_seek(origin, &copy->space, 0, i);
    const char *from = (const char *)launch->input[0] + cursor.at[SUMAC_X] * conversion->from_size;
    char *to = (char *)launch->out + cursor.at[SUMAC_OUT] * conversion->to_size;
    if (conversion->count == 0)
      copy_bytes(to, from, conversion->from_size);
    else
      sumac_convert_fields(to, from, conversion);
  }
}
#endif

#define SUMAC_KERNEL copy_kernel
#include <sumac/detail/offload/launcher.h>

sumac_status sumac_offload_copy(struct sumac_context *context, const struct sumac_task *task) {
  struct sumac_device *device = sumac_device_of(context);
  struct sumac_launch launch = {
      .input = {task->ports[SUMAC_X].data, task->tally.before, task->tally.after},
      .out = task->ports[SUMAC_OUT].data};
  struct copy_layout layout;
  __builtin_memset(&layout, 0, sizeof layout);
  layout.limit = task->tally.limit;
  layout.conversion = task->ports[SUMAC_OUT].conversion;
  sumac_copy_space(&layout.space, &task->plan.reduced);
  const sumac_status status =
      sumac_device_constant(device, &layout, sizeof layout, &launch.arguments);
  const int64_t teams = sumac_lesser(sumac_pieces(layout.space.count, SUMAC_TEAM_THREADS),
                                     (int64_t)device->multiprocessors * device->tuning.fold_teams);
  return status ? status : sumac_launch_teams(device, copy_kernel_launch, teams, 0, &launch);
}
