#include "src/run/pieces.h"

#include "cpu/executor.h"
#include "offload/executor.h"
#include "src/core/planner.h"
#include "src/run/settings.h"
#include <string.h>

sumac_status sumac_execute_reduction(struct sumac_workspace *workspace, struct sumac_site site,
                                     const struct sumac_task *task) {
  if (site.executor == SUMAC_HOST)
    return sumac_cpu_reduce(task, &workspace->cpu);
  struct sumac_device *device;
  sumac_status status = sumac_open_device(workspace, site.executor, &device);
  return status ? status : sumac_offload_reduce(device, task, sumac_settings.directive);
}

sumac_status sumac_execute_scan(struct sumac_workspace *workspace, struct sumac_site site,
                                const struct sumac_task *task) {
  if (site.executor == SUMAC_HOST) {
    sumac_cpu_scan(task, &workspace->cpu);
    return SUMAC_OK;
  }
  struct sumac_device *device;
  sumac_status status = sumac_open_device(workspace, site.executor, &device);
  return status ? status : sumac_offload_scan(device, task);
}

/* The CPU converts as it reads and writes. A device's kernels take only their own types. */
static bool must_stage(struct sumac_site site, const struct sumac_array *array, bool converts) {
  return array->data &&
         (array->device != site.executor || (converts && site.executor != SUMAC_HOST));
}

static bool must_stage_input(struct sumac_site site, const struct sumac_task *task, int input) {
  const struct sumac_array *array = &task->arrays[input];
  return must_stage(site, array, array->type != task->bound->op.input_type);
}

/* Kernels read the flags of C's bool and int, and of Fortran's logical. */
static bool must_stage_mask(struct sumac_site site, const struct sumac_task *task) {
  const struct sumac_array *mask = &task->arrays[SUMAC_MASK];
  return mask->data &&
         must_stage(site, mask,
                    sumac_type_size(mask->type) != 1 && sumac_type_size(mask->type) != 4);
}

static bool must_stage_heads(struct sumac_site site, const struct sumac_task *task) {
  return task->heads.data && must_stage(site, &task->heads, sumac_type_size(task->heads.type) > 1);
}

/* A scan's outputs and totals share one conversion, so staging one takes the other along. */
static bool must_stage_output(struct sumac_site site, const struct sumac_task *task, int port) {
  const struct sumac_array *arrays = task->arrays;
  if (task->store.count == 0)
    return must_stage(site, &arrays[port], false);
  return arrays[port].data && (must_stage(site, &arrays[SUMAC_OUT], true) ||
                               must_stage(site, &arrays[SUMAC_TOTAL], true));
}

/* A scan may write a total before another of its threads has read the initial value there. */
static bool must_stage_initial(struct sumac_site site, const struct sumac_task *task) {
  return sumac_has_initial(task) && !task->initial_is_constant &&
         (task->initial_is_total ||
          must_stage(site, &task->arrays[SUMAC_INITIAL], task->load.count > 0));
}

static sumac_status stage_initial(struct sumac_stage *stage, struct sumac_task *piece) {
  const struct sumac_conversion load = piece->load;
  piece->load = sumac_copy_of(load.to_size);
  return sumac_stage_converted(stage, &piece->plan, SUMAC_INITIAL, &piece->arrays[SUMAC_INITIAL],
                               load, true);
}

struct sumac_footprint sumac_footprint_of(struct sumac_site site, const struct sumac_task *task) {
  struct sumac_footprint footprint = {0};
  for (int input = 0; input < SUMAC_MAX_INPUTS; input++)
    footprint.element += must_stage_input(site, task, input) ? task->bound->op.input_size : 0;
  footprint.element += must_stage_mask(site, task);
  footprint.element += must_stage_heads(site, task);
  footprint.output = must_stage_output(site, task, SUMAC_OUT) ? task->store.from_size : 0;
  footprint.total = must_stage_output(site, task, SUMAC_TOTAL) ? task->store.from_size : 0;
  footprint.initial = must_stage_initial(site, task) ? task->load.to_size : 0;
  return footprint;
}

sumac_status sumac_reserve_stage(struct sumac_workspace *workspace, struct sumac_site site) {
  const int homes[] = {site.executor == SUMAC_HOST ? site.device : SUMAC_HOST, site.executor};
  sumac_status status = SUMAC_OK;
  for (int i = 0; i < 2; i++) {
    struct sumac_stage stage = {workspace, site, 0};
    void *room;
    if (!status)
      status = sumac_stage_room(&stage, homes[i], 1, &room);
    if (!status)
      status = sumac_stage_room(&stage, homes[i], SUMAC_STAGE_BYTES, &room);
  }
  return status;
}

void sumac_cut_plan(const struct sumac_plan *whole, int64_t output, int64_t outputs,
                    int64_t element, int64_t elements, struct sumac_plan *piece) {
  piece->origin = whole->origin;
  sumac_cut(&whole->kept, output, outputs, &piece->kept, &piece->origin);
  sumac_cut(&whole->reduced, element, elements, &piece->reduced, &piece->origin);
}

sumac_status sumac_run_piece(struct sumac_stage *stage, struct sumac_task *piece,
                             sumac_execute *execute) {
  const struct sumac_site site = stage->site;
  struct sumac_plan *plan = &piece->plan;
  const bool across = sumac_runs_across(plan);
  sumac_status status = SUMAC_OK;
  for (int input = 0; !status && input < SUMAC_MAX_INPUTS; input++)
    if (must_stage_input(site, piece, input))
      status = sumac_stage_input(stage, plan, input, &piece->arrays[input],
                                 piece->bound->op.input_type, across);
  if (!status && must_stage_mask(site, piece))
    status =
        sumac_stage_input(stage, plan, SUMAC_MASK, &piece->arrays[SUMAC_MASK], SUMAC_TRUTH, across);
  if (!status && must_stage_heads(site, piece))
    status = sumac_stage_input(stage, plan, SUMAC_HEADS, &piece->heads, SUMAC_TRUTH, across);
  if (!status && must_stage_initial(site, piece))
    status = stage_initial(stage, piece);

  const bool staged[] = {must_stage_output(site, piece, SUMAC_OUT),
                         must_stage_output(site, piece, SUMAC_TOTAL)};
  struct sumac_copy back[2];
  int homes[2];
  int copies = 0;
  for (int port = SUMAC_OUT; !status && port <= SUMAC_TOTAL; port++) {
    struct sumac_array *array = &piece->arrays[port];
    if (!staged[port - SUMAC_OUT])
      continue;
    homes[copies] = array->device;
    status = sumac_stage_output(stage, plan, port, array, piece->store, across, &back[copies++]);
  }
  if (copies > 0)
    piece->store = sumac_copy_of(piece->store.from_size);
  if (!piece->offsets.data)
    sumac_merge_axes(&plan->kept);
  sumac_merge_axes(&plan->reduced);

  if (!status)
    status = execute(stage->workspace, site, piece);
  for (int i = 0; !status && i < copies; i++)
    status = sumac_run_copy(stage->workspace, homes[i], &back[i]);
  return status;
}

sumac_status sumac_finish_piece(struct sumac_stage *stage, const struct sumac_task *task,
                                const struct sumac_plan *piece, const void *accumulators) {
  struct sumac_stage on_host = *stage;
  on_host.site.executor = SUMAC_HOST;
  struct sumac_task near = *task;
  near.plan = *piece;
  sumac_status status =
      must_stage_initial(on_host.site, task) ? stage_initial(&on_host, &near) : SUMAC_OK;
  const int home = task->arrays[SUMAC_OUT].device;
  struct sumac_copy back;
  if (!status && home != SUMAC_HOST) {
    near.store = sumac_copy_of(task->store.from_size);
    status = sumac_stage_output(&on_host, &near.plan, SUMAC_OUT, &near.arrays[SUMAC_OUT],
                                task->store, true, &back);
  }
  if (status)
    return status;
  sumac_cpu_finish(&near, accumulators, &stage->workspace->cpu);
  return home == SUMAC_HOST ? SUMAC_OK : sumac_run_copy(stage->workspace, home, &back);
}
