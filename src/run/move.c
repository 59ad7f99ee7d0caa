#include "src/run/move.h"

#include <string.h>

void sumac_apply_tally(struct sumac_transfer *transfer) {
  const struct sumac_tally tally = transfer->tally;
  struct sumac_space *space = &transfer->space;
  if (!tally.after)
    return;
  const int64_t before = tally.before ? *tally.before : 0;
  space->count = sumac_count_written(before, *tally.after, tally.limit, space->count);
  space->axes[0].extent = space->count;
  if (space->count > 0)
    transfer->to = (char *)transfer->to +
                   before * space->axes[0].step.at[SUMAC_OUT] * transfer->conversion.to_size;
  transfer->tally = (struct sumac_tally){0};
}

static void describe(const struct sumac_transfer *transfer, struct sumac_task *copy) {
  sumac_begin_task(copy, SUMAC_COPY);
  copy->ports[SUMAC_X] = (struct sumac_port){
      .data = (void *)transfer->from, .conversion = sumac_copy_of(transfer->conversion.from_size)};
  copy->ports[SUMAC_OUT] = (struct sumac_port){
      .data = transfer->to, .conversion = transfer->conversion, .written = true};
  copy->tally = transfer->tally;
  copy->plan.reduced = transfer->space;
}

SUMAC_OWN_FRAME static sumac_status transfer_on_host(void *data, struct sumac_context *host) {
  /* A graph runs it again, with another tally. */
  struct sumac_transfer transfer = *(const struct sumac_transfer *)data;
  struct sumac_task copy;
  sumac_apply_tally(&transfer);
  describe(&transfer, &copy);
  return transfer.space.count > 0 ? sumac_host->start[SUMAC_COPY](host, &copy) : SUMAC_OK;
}

SUMAC_OWN_FRAME static sumac_status transfer_on_device(struct sumac_workspace *workspace,
                                                       const struct sumac_transfer *transfer) {
  struct sumac_task copy;
  describe(transfer, &copy);
  return sumac_start(workspace, transfer->home, &copy);
}

sumac_status sumac_start_transfer(struct sumac_workspace *workspace,
                                  struct sumac_transfer *transfer) {
  if (transfer->space.count == 0)
    return SUMAC_OK;
  if (transfer->home != SUMAC_HOST)
    return transfer_on_device(workspace, transfer);
  return sumac_then(workspace,
                    transfer->reads_reply ? SUMAC_BY_THE_WAIT : SUMAC_BEFORE_THE_NEXT_TASK,
                    transfer_on_host, transfer, sizeof *transfer);
}

sumac_status sumac_copy_line(struct sumac_workspace *workspace, int home, void *to, int64_t to_step,
                             const void *from, int64_t count, struct sumac_conversion conversion) {
  const struct sumac_axis line = {.extent = count,
                                  .step = {{[SUMAC_X] = 1, [SUMAC_OUT] = to_step}}};
  return sumac_start_transfer(workspace, &(struct sumac_transfer){home, false, to, from, conversion,
                                                                  .space = {count, 1, {line}}});
}

struct bytes {
  void *to;
  const void *from;
  size_t count;
};

static sumac_status copy_bytes(void *data, struct sumac_context *host) {
  (void)host;
  const struct bytes *bytes = data;
  memcpy(bytes->to, bytes->from, bytes->count);
  return SUMAC_OK;
}

static sumac_status copy_on(struct sumac_workspace *workspace, int home, enum sumac_urgency urgency,
                            struct bytes bytes) {
  if (home == SUMAC_HOST)
    return sumac_then(workspace, urgency, copy_bytes, &bytes, sizeof bytes);
  const int unit = 1 << __builtin_ctzll((uintptr_t)bytes.to | (uintptr_t)bytes.from | bytes.count |
                                        sizeof(uint64_t));
  return sumac_copy_line(workspace, home, bytes.to, 1, bytes.from, (int64_t)bytes.count / unit,
                         sumac_copy_of(unit));
}

sumac_status sumac_deliver(struct sumac_workspace *workspace, struct sumac_address to,
                           const void *reply, size_t bytes) {
  return copy_on(workspace, to.device, SUMAC_BY_THE_WAIT, (struct bytes){to.data, reply, bytes});
}

/* The driver would touch pageable memory out of order, or wait. So the bytes go by pinned memory.
 */
static sumac_status cross(struct sumac_workspace *workspace, struct sumac_address to,
                          struct sumac_address from, size_t bytes) {
  const int device = to.device == SUMAC_HOST ? from.device : to.device;
  const bool is_reply = bytes <= SUMAC_MOST_REPLY_BYTES;
  void *room;
  sumac_status status = is_reply ? sumac_get_reply(workspace, device, bytes, &room)
                                 : sumac_get_buffer(workspace, device, SUMAC_FOR_CROSSING,
                                                    SUMAC_STAGE_BUFFER_BYTES, &room);
  for (size_t done = 0; !status && done < bytes; done += SUMAC_STAGE_BYTES) {
    const size_t count = (size_t)sumac_lesser(SUMAC_STAGE_BYTES, (int64_t)(bytes - done));
    status = copy_on(workspace, from.device, SUMAC_BEFORE_THE_NEXT_TASK,
                     (struct bytes){room, (const char *)from.data + done, count});
    if (!status)
      status =
          copy_on(workspace, to.device, is_reply ? SUMAC_BY_THE_WAIT : SUMAC_BEFORE_THE_NEXT_TASK,
                  (struct bytes){(char *)to.data + done, room, count});
  }
  return status;
}

sumac_status sumac_move(struct sumac_workspace *workspace, struct sumac_address to,
                        struct sumac_address from, size_t bytes) {
  const bool ahead = sumac_runs_ahead(workspace);
  if (ahead && to.device != from.device)
    return cross(workspace, to, from, bytes);
  if (to.device == from.device &&
      (to.device == SUMAC_HOST || (ahead && sumac_is_behind_checks(workspace))))
    return copy_on(workspace, to.device, SUMAC_BEFORE_THE_NEXT_TASK,
                   (struct bytes){to.data, from.data, bytes});
  sumac_status status = ahead ? SUMAC_OK : sumac_wait(workspace);
  if (!status)
    status = sumac_start_copy(workspace, to, from, bytes);
  return status || ahead ? status : sumac_wait(workspace);
}
