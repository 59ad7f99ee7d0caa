#include "src/run/stage.h"

#include "src/core/planner.h"

/* Pinning memory is slow, so calls that stage only their results get a small buffer. */
enum { SMALL_BYTES = 64 << 10, ALIGNMENT = 256, SLACK = 16 * ALIGNMENT };

sumac_status sumac_run_directly(struct sumac_stage stage, const struct sumac_task *task) {
  return sumac_start(stage.workspace, stage.site.executor, task);
}

static bool must_stage(struct sumac_stage stage, const struct sumac_task *task, int number) {
  const struct sumac_port *port = &task->ports[number];
  const int executor = stage.site.executor;
  return port->data && !port->is_constant &&
         (port->device != executor || port->is_overwritten ||
          !sumac_executor_of(executor)->takes(task, number));
}

static int staged_size(const struct sumac_port *port) {
  return port->written ? port->conversion.from_size : port->conversion.to_size;
}

static bool follows_elements(const struct sumac_task *task, int number) {
  if (!task->ports[number].written)
    return number != SUMAC_INITIAL;
  /* A selection's short outputs fit whole, however long the piece. */
  if (task->kind == SUMAC_SELECT)
    return task->slots > SUMAC_STAGE_BYTES / 6 / staged_size(&task->ports[number]);
  return task->kind == SUMAC_SCAN && number == SUMAC_OUT;
}

struct sumac_footprint sumac_footprint_of(struct sumac_stage stage, const struct sumac_task *task) {
  struct sumac_footprint footprint = {0, 0};
  for (int number = 0; number < SUMAC_PORTS; number++) {
    if (!must_stage(stage, task, number))
      continue;
    if (follows_elements(task, number))
      footprint.element += staged_size(&task->ports[number]);
    else
      footprint.output += staged_size(&task->ports[number]) * task->slots;
  }
  return footprint;
}

sumac_status sumac_stage_room(struct sumac_stage *stage, int home, size_t bytes, void **room) {
  const size_t start = stage->used;
  stage->used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  const bool crosses = home != stage->site.executor;
  const bool small = crosses && stage->used <= SMALL_BYTES;
  const sumac_status status =
      sumac_get_buffer(stage->workspace, crosses ? stage->site.device : home,
                       small     ? SUMAC_FOR_SMALL_CROSSING
                       : crosses ? SUMAC_FOR_CROSSING
                                 : SUMAC_FOR_STAGING,
                       small ? SMALL_BYTES : SUMAC_STAGE_BYTES + SLACK, room);
  if (!status)
    *room = (char *)*room + start;
  return status;
}

sumac_status sumac_reserve_stage(struct sumac_stage stage) {
  const struct sumac_site site = stage.site;
  const int homes[] = {site.executor == SUMAC_HOST ? site.device : SUMAC_HOST, site.executor};
  sumac_status status = SUMAC_OK;
  for (int i = 0; i < 4 && !status; i++) {
    void *room;
    stage.used = 0;
    status = sumac_stage_room(&stage, homes[i / 2], i % 2 ? SUMAC_STAGE_BYTES : 1, &room);
  }
  return status;
}

/* A converting copy between two layouts, of which the space's X is the source's. */
struct transfer {
  int home;
  void *to;
  const void *from;
  struct sumac_conversion conversion;
  struct sumac_space space;
};

SUMAC_OWN_FRAME static sumac_status start_transfer(struct sumac_workspace *workspace,
                                                   const struct transfer *transfer) {
  struct sumac_task copy;
  sumac_begin_task(&copy, SUMAC_COPY);
  copy.ports[SUMAC_X] = (struct sumac_port){
      .data = (void *)transfer->from, .conversion = sumac_copy_of(transfer->conversion.from_size)};
  copy.ports[SUMAC_OUT] = (struct sumac_port){
      .data = transfer->to, .conversion = transfer->conversion, .written = true};
  copy.plan.reduced = transfer->space;
  return sumac_start(workspace, transfer->home, &copy);
}

/* Makes a port's step along an axis dense, and adds the axis to the transfer's space. Axes along
 * which the port does not move take no room. */
static void pack_axis(int64_t extent, int64_t *step, bool written, struct sumac_space *space) {
  if (extent <= 1 || *step == 0)
    return;
  struct sumac_axis *added = &space->axes[space->rank++];
  *added = (struct sumac_axis){.extent = extent};
  added->step.at[written ? SUMAC_OUT : SUMAC_X] = *step;
  added->step.at[written ? SUMAC_X : SUMAC_OUT] = *step = space->count;
  space->count *= extent;
}

/* Moves a port to dense room, and gives the transfer that fills or empties that. Slots run fastest,
 * and then the reduced axes, unless `across`. */
static sumac_status stage_port(struct sumac_stage *stage, struct sumac_task *piece, int number,
                               bool across, struct transfer *transfer) {
  struct sumac_port *port = &piece->ports[number];
  struct sumac_plan *plan = &piece->plan;
  struct sumac_space *const spaces[] = {across ? &plan->kept : &plan->reduced,
                                        across ? &plan->reduced : &plan->kept};
  struct sumac_space *space = &transfer->space;
  space->count = 1;
  space->rank = 0;
  space->axes[0] = (struct sumac_axis){0};
  if (port->written)
    pack_axis(piece->slots, &port->slot_step, true, space);
  for (int s = 0; s < 2; s++)
    for (int i = 0; i < spaces[s]->rank; i++)
      pack_axis(spaces[s]->axes[i].extent, &spaces[s]->axes[i].step.at[number], port->written,
                space);
  sumac_merge_axes(space);

  void *const far = sumac_origin_of(piece, number);
  const int size = staged_size(port);
  const sumac_status status =
      sumac_stage_room(stage, port->device, (size_t)(space->count * size), &port->data);
  transfer->home = port->device;
  transfer->conversion = port->conversion;
  transfer->to = port->written ? far : port->data;
  transfer->from = port->written ? port->data : far;
  plan->origin.at[number] = 0;
  port->conversion = sumac_copy_of(size);
  /* Pinned memory is the host's, which an executor that copies a result there must know. */
  port->device = port->device == stage->site.executor ? port->device : SUMAC_HOST;
  return status;
}

sumac_status sumac_run_piece(struct sumac_stage stage, struct sumac_task *piece,
                             sumac_runner *run) {
  struct sumac_plan *plan = &piece->plan;
  const bool across = sumac_runs_across(plan);
  struct transfer transfers[3]; /* those of the two outputs stay, until the piece has run */
  int outputs = 0;
  sumac_status status = SUMAC_OK;
  for (int number = 0; !status && number < SUMAC_PORTS; number++) {
    if (!must_stage(stage, piece, number))
      continue;
    status = stage_port(&stage, piece, number, across, &transfers[outputs]);
    if (piece->ports[number].written)
      outputs++;
    /* A piece of empty segments may start past the array's end. */
    else if (!status && (plan->reduced.count > 0 || !follows_elements(piece, number)))
      status = start_transfer(stage.workspace, &transfers[outputs]);
  }
  if (!sumac_has_operator(piece) || !piece->fold.offsets.data)
    sumac_merge_axes(&plan->kept);
  sumac_merge_axes(&plan->reduced);

  if (!status)
    status = run(stage, piece);
  if (!status && piece->selected)
    status = sumac_wait(stage.workspace);
  for (int i = 0; !status && i < outputs; i++) {
    struct sumac_space *space = &transfers[i].space;
    if (piece->selected)
      space->count = space->axes[0].extent = sumac_lesser(*piece->selected, piece->slots);
    if (space->count > 0)
      status = start_transfer(stage.workspace, &transfers[i]);
  }
  return status;
}

sumac_status sumac_copy_line(struct sumac_workspace *workspace, int home, void *to, int64_t to_step,
                             const void *from, int64_t count, struct sumac_conversion conversion) {
  const struct sumac_axis line = {.extent = count,
                                  .step = {{[SUMAC_X] = 1, [SUMAC_OUT] = to_step}}};
  return start_transfer(workspace,
                        &(struct transfer){home, to, from, conversion, {count, 1, {line}}});
}

sumac_status sumac_send(struct sumac_stage stage, const struct sumac_port *to, int64_t offset,
                        const void *from, sumac_type type, int64_t count) {
  const struct sumac_conversion conversion = sumac_make_conversion(type, to->type);
  if (to->device == SUMAC_HOST) {
    sumac_convert_run(sumac_element_at(to, offset), to->slot_step, from, 1, count, &conversion);
    return SUMAC_OK;
  }
  const size_t bytes = (size_t)(count * conversion.from_size);
  void *room = NULL;
  stage.site.executor = SUMAC_HOST;
  sumac_status status = sumac_stage_room(&stage, to->device, bytes, &room);
  if (!status)
    status = sumac_move(stage.workspace, sumac_host_address(room), sumac_host_address((void *)from),
                        bytes);
  return status ? status
                : sumac_copy_line(stage.workspace, to->device, sumac_element_at(to, offset),
                                  to->slot_step, room, count, conversion);
}
