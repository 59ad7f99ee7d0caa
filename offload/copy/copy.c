/* The converting copy between two layouts. */
#include "offload/runtime/device.h"
#include <sumac/detail/offload/grid.h>

#if SUMAC_KERNEL_BODIES
SUMAC_INLINE void copy_bytes(char *to, const char *from, int size) {
  int unit = __builtin_ctzll((uintptr_t)to | (uintptr_t)from | (uintptr_t)size | 8);
  sumac_type type = SUMAC_U8 + unit;
  for (int at = 0; at < size; at += 1 << unit)
    sumac_write_integer(to + at, 1 << unit, sumac_read_integer(from + at, type));
}

SUMAC_INLINE void copy_kernel(const struct sumac_launch *launch) {
  const struct sumac_copy *copy = launch->arguments;
  const struct sumac_conversion *conversion = &copy->conversion;
  const int64_t stride = (int64_t)sumac_team_count() * SUMAC_TEAM_THREADS;
  for (int64_t i = (int64_t)sumac_team_id() * SUMAC_TEAM_THREADS + sumac_thread_id();
       i < copy->space.count; i += stride) {
    struct sumac_cursor cursor = sumac_seek((struct sumac_cursor){{0}}, &copy->space, 0, i);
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
#define SUMAC_LAUNCHER launch_copy
#include <sumac/detail/offload/launcher.h>

sumac_status sumac_offload_copy(struct sumac_device *device, const struct sumac_copy *copy) {
  struct sumac_launch launch = {.input = {copy->from}, .out = copy->to};
  /* Without its addresses, one constant serves every staged piece. */
  struct sumac_copy constant;
  __builtin_memset(&constant, 0, sizeof constant);
  constant.conversion = copy->conversion;
  sumac_copy_space(&constant.space, &copy->space);
  sumac_status status =
      sumac_device_constant(device, &constant, sizeof constant, &launch.arguments);
  if (status)
    return status;
  int64_t teams = sumac_lesser(sumac_pieces(copy->space.count, SUMAC_TEAM_THREADS),
                               (int64_t)device->multiprocessors * device->tuning.fold_teams);
  return launch_copy(&(struct sumac_grid){device->number, (int32_t)teams, 0}, &launch);
}
