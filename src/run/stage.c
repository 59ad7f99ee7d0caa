#include "src/run/stage.h"

#include "cpu/executor.h"
#include "offload/executor.h"
#include "src/core/planner.h"

/* Pinning memory is slow, so calls that stage only their results get a small buffer. */
enum { SMALL_BYTES = 64 << 10, ALIGNMENT = 256, SLACK = 16 * ALIGNMENT };

sumac_status sumac_stage_room(struct sumac_stage *stage, int home, size_t bytes, void **room) {
  const size_t start = stage->used;
  stage->used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  const bool small = stage->used <= SMALL_BYTES;
  size_t capacity = SUMAC_STAGE_BYTES + SLACK;
  void *base = NULL;
  sumac_status status;
  if (home == SUMAC_HOST && stage->site.executor == SUMAC_HOST) {
    struct sumac_buffer *buffer = &stage->workspace->host[SUMAC_HOST_STAGING];
    status = sumac_host_reserve(buffer, capacity);
    base = buffer->data;
  } else {
    enum sumac_device_buffer buffer = SUMAC_DEVICE_STAGING;
    if (home != stage->site.executor) {
      buffer = small ? SUMAC_DEVICE_PINNED_SMALL : SUMAC_DEVICE_PINNED;
      capacity = small ? SMALL_BYTES : capacity;
    }
    struct sumac_device *device;
    status = sumac_open_device(stage->workspace, stage->site.device, &device);
    if (!status)
      status = sumac_offload_reserve(device, buffer, capacity, &base);
  }
  if (!status)
    *room = (char *)base + start;
  return status;
}

/* Gives the port dense steps in the piece, and makes `copy` lead from the old layout (in the
 * copy's port `old`) to the new, or back. */
static int64_t make_dense(struct sumac_plan *piece, int port, bool across, int old,
                          struct sumac_space *copy) {
  struct sumac_space *spaces[] = {across ? &piece->kept : &piece->reduced,
                                  across ? &piece->reduced : &piece->kept};
  copy->count = 1;
  copy->rank = 0;
  copy->axes[0] = (struct sumac_axis){0};
  for (int s = 0; s < 2; s++)
    for (int i = 0; i < spaces[s]->rank; i++) {
      struct sumac_axis *axis = &spaces[s]->axes[i];
      if (axis->extent <= 1 || axis->step.at[port] == 0)
        continue;
      struct sumac_axis *added = &copy->axes[copy->rank++];
      *added = (struct sumac_axis){.extent = axis->extent};
      added->step.at[old] = axis->step.at[port];
      added->step.at[SUMAC_X + SUMAC_OUT - old] = axis->step.at[port] = copy->count;
      copy->count *= axis->extent;
    }
  sumac_merge_axes(copy);
  int64_t origin = piece->origin.at[port];
  piece->origin.at[port] = 0;
  return origin;
}

/* Pinned memory is the host's, which an executor that copies a result there must know. */
static int owner_of_room(const struct sumac_stage *stage, int home) {
  return home == stage->site.executor ? home : SUMAC_HOST;
}

sumac_status sumac_stage_input(struct sumac_stage *stage, struct sumac_plan *piece, int port,
                               struct sumac_array *array, sumac_type type, bool across) {
  const struct sumac_conversion conversion = sumac_make_conversion(array->type, type);
  array->type = type == SUMAC_TRUTH ? SUMAC_U8 : type;
  return sumac_stage_converted(stage, piece, port, array, conversion, across);
}

sumac_status sumac_stage_converted(struct sumac_stage *stage, struct sumac_plan *piece, int port,
                                   struct sumac_array *array, struct sumac_conversion conversion,
                                   bool across) {
  struct sumac_copy copy;
  copy.conversion = conversion;
  int64_t origin = make_dense(piece, port, across, SUMAC_X, &copy.space);
  copy.from = (const char *)array->data + origin * copy.conversion.from_size;
  const int home = array->device;
  sumac_status status =
      sumac_stage_room(stage, home, (size_t)(copy.space.count * copy.conversion.to_size), &copy.to);
  if (status)
    return status;
  array->data = copy.to;
  array->device = owner_of_room(stage, home);
  /* A piece of empty segments may start past the array's end. */
  return piece->reduced.count == 0 && port != SUMAC_INITIAL
             ? SUMAC_OK
             : sumac_run_copy(stage->workspace, home, &copy);
}

sumac_status sumac_stage_output(struct sumac_stage *stage, struct sumac_plan *piece, int port,
                                struct sumac_array *array, struct sumac_conversion conversion,
                                bool across, struct sumac_copy *back) {
  back->conversion = conversion;
  int64_t origin = make_dense(piece, port, across, SUMAC_OUT, &back->space);
  back->to = (char *)array->data + origin * conversion.to_size;
  sumac_status status = sumac_stage_room(
      stage, array->device, (size_t)(back->space.count * conversion.from_size), &array->data);
  back->from = array->data;
  array->device = owner_of_room(stage, array->device);
  return status;
}

sumac_status sumac_run_copy(struct sumac_workspace *workspace, int home,
                            const struct sumac_copy *copy) {
  if (home == SUMAC_HOST) {
    sumac_cpu_copy(copy);
    return SUMAC_OK;
  }
  struct sumac_device *device;
  sumac_status status = sumac_open_device(workspace, home, &device);
  return status ? status : sumac_offload_copy(device, copy);
}
