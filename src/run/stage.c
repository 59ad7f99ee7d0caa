#include "src/run/stage.h"

#include "src/core/planner.h"

/* Pinning memory is slow, so calls that stage only their results get a small buffer. */
enum { SMALL_BYTES = 64 << 10, ALIGNMENT = 256 };

sumac_status sumac_run_directly(struct sumac_stage stage, const struct sumac_task *task) {
  return sumac_start(stage.workspace, stage.site.executor, task);
}

bool sumac_must_stage(struct sumac_stage stage, const struct sumac_task *task, int number) {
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
    if (!sumac_must_stage(stage, task, number))
      continue;
    if (follows_elements(task, number))
      footprint.element += staged_size(&task->ports[number]);
    else
      footprint.output += staged_size(&task->ports[number]) * task->slots;
  }
  return footprint;
}

bool sumac_writes_in_place(struct sumac_stage stage, const struct sumac_task *task) {
  for (int number = 0; number < SUMAC_PORTS; number++)
    if (task->ports[number].written && sumac_must_stage(stage, task, number))
      return false;
  return true;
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
                       small ? SMALL_BYTES : SUMAC_STAGE_BUFFER_BYTES, room);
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

/* How much of its outputs a piece will have written, where that depends on the data. */
static struct sumac_tally written_tally(const struct sumac_task *piece, int number) {
  const struct sumac_tally tally = piece->tally;
  if (piece->kind == SUMAC_SELECT && number == SUMAC_REST)
    return (struct sumac_tally){tally.before ? tally.before + 1 : NULL, tally.after + 1,
                                piece->selection.rest_limit};
  return piece->kind == SUMAC_SEGMENTS && tally.after
             ? (struct sumac_tally){NULL, piece->fold.runs, INT64_MAX}
             : tally;
}

/* Moves a port to dense room, and gives the transfer that fills or empties that. Slots run fastest,
 * and then the reduced axes, unless `across`. */
static sumac_status stage_port(struct sumac_stage *stage, struct sumac_task *piece, int number,
                               bool across, struct sumac_transfer *transfer) {
  struct sumac_port *port = &piece->ports[number];
  struct sumac_plan *plan = &piece->plan;
  struct sumac_space *const spaces[] = {across ? &plan->kept : &plan->reduced,
                                        across ? &plan->reduced : &plan->kept};
  struct sumac_space *space = &transfer->space;
  space->count = 1;
  space->rank = 0;
  space->axes[0] = (struct sumac_axis){0};
  /* A selection's one slot may be followed by those of later pieces. */
  space->axes[0].step.at[SUMAC_OUT] = piece->kind == SUMAC_SELECT ? port->slot_step : 0;
  if (port->written)
    pack_axis(piece->slots, &port->slot_step, true, space);
  for (int s = 0; s < 2; s++)
    for (int i = 0; i < spaces[s]->rank; i++)
      pack_axis(spaces[s]->axes[i].extent, &spaces[s]->axes[i].step.at[number], port->written,
                space);
  sumac_merge_axes(space);

  void *const far = sumac_origin_of(piece, number);
  const int size = staged_size(port);
  const size_t bytes = (size_t)(space->count * size);
  transfer->reads_reply =
      port->written && port->device == SUMAC_HOST && bytes <= SUMAC_MOST_REPLY_BYTES;
  const sumac_status status =
      transfer->reads_reply
          ? sumac_get_reply(stage->workspace, stage->site.executor, bytes, &port->data)
          : sumac_stage_room(stage, port->device, bytes, &port->data);
  transfer->home = port->device;
  transfer->tally = port->written ? written_tally(piece, number) : (struct sumac_tally){0};
  port->starts_anew = true;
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
  struct sumac_transfer transfers[3]; /* those of the two outputs stay, until the piece has run */
  int outputs = 0;
  sumac_status status = SUMAC_OK;
  for (int number = 0; !status && number < SUMAC_PORTS; number++) {
    if (!sumac_must_stage(stage, piece, number))
      continue;
    status = stage_port(&stage, piece, number, across, &transfers[outputs]);
    if (piece->ports[number].written)
      outputs++;
    /* A piece of empty segments may start past the array's end. */
    else if (!status && (plan->reduced.count > 0 || !follows_elements(piece, number)))
      status = sumac_start_transfer(stage.workspace, &transfers[outputs]);
  }
  if (!sumac_has_operator(piece) || !piece->fold.offsets.data)
    sumac_merge_axes(&plan->kept);
  sumac_merge_axes(&plan->reduced);

  if (!status)
    status = run(stage, piece);
  for (int i = 0; !status && i < outputs; i++) {
    /* No device can reach the host's tally, but it has been written by now. */
    if (stage.site.executor == SUMAC_HOST)
      sumac_apply_tally(&transfers[i]);
    status = sumac_start_transfer(stage.workspace, &transfers[i]);
  }
  return status;
}

sumac_status sumac_send(struct sumac_stage stage, const struct sumac_port *to, int64_t offset,
                        const void *from, sumac_type type, int64_t count) {
  const struct sumac_conversion conversion = sumac_make_conversion(type, to->type);
  if (to->device == SUMAC_HOST)
    return sumac_copy_line(stage.workspace, SUMAC_HOST, sumac_element_at(to, offset), to->slot_step,
                           from, count, conversion);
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
