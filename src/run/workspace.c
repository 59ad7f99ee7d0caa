#include "src/run/workspace.h"

#include <stdlib.h>

enum { REPLY_HALF = 32 << 10, REPLY_ALIGNMENT = 64 };

struct holding {
  struct sumac_context *context;
  uint64_t life;
  size_t replied; /* where the last reply ends */
  struct sumac_buffer buffers[SUMAC_BUFFER_USES];
};

/* A buffer that has been outgrown, while work that was started may still use it. */
struct retired {
  struct retired *next;
  struct holding *holding;
  struct sumac_buffer buffer;
};

struct sumac_workspace {
  struct sumac_ordering ordering;
  int device, owner; /* of the job */
  bool runs_ahead;
  struct holding *busy; /* the device's that has not been waited for */
  struct sumac_steps steps;
  struct retired *retired;
  struct holding *holdings[SUMAC_OWNERS];
};

static bool is_recording(const struct sumac_workspace *workspace) {
  return workspace->ordering.kind == SUMAC_RECORDING;
}

static bool has_callers_stream(const struct sumac_workspace *workspace, int device) {
  return workspace->ordering.kind >= SUMAC_CALLERS_STREAM && device == workspace->ordering.device;
}

static int resolve_owner(const struct sumac_workspace *workspace, int device, int owner) {
  if (device == SUMAC_HOST)
    return 0;
  if (has_callers_stream(workspace, device))
    return workspace->ordering.owner;
  return owner ? owner : sumac_devices->owner_for(device);
}

static bool is_lost(const struct holding *holding) {
  const int owner = holding->context->owner;
  return owner && sumac_devices->life(owner) != holding->life;
}

static void free_retired(struct sumac_workspace *workspace) {
  while (workspace->retired) {
    struct retired *retired = workspace->retired;
    workspace->retired = retired->next;
    if (!is_lost(retired->holding))
      sumac_release(retired->holding->context, &retired->buffer);
    free(retired);
  }
}

static void close_holding(struct sumac_workspace *workspace, int owner) {
  struct holding *holding = workspace->holdings[owner];
  const bool is_alive = !is_lost(holding);
  for (int use = 0; is_alive && use < SUMAC_BUFFER_USES; use++)
    sumac_release(holding->context, &holding->buffers[use]);
  holding->context->executor->close(holding->context);
  free(holding);
  workspace->holdings[owner] = NULL;
}

/* What an owner held went with its reset, and so did the work that was left there. */
static sumac_status forget_if_lost(struct sumac_workspace *workspace, int owner) {
  struct holding *holding = workspace->holdings[owner];
  if (!holding || !is_lost(holding))
    return SUMAC_OK;
  const bool loses_work = workspace->busy == holding;
  if (loses_work) {
    workspace->busy = NULL;
    sumac_clear_steps(&workspace->steps);
    free_retired(workspace);
  }
  close_holding(workspace, owner);
  return loses_work ? sumac_fail(SUMAC_ERROR_FAULT,
                                 "q: its device was reset before its calls were waited for")
                    : SUMAC_OK;
}

static sumac_status open_holding(struct sumac_workspace *workspace, int device, int owner) {
  const bool is_default =
      workspace->ordering.kind >= SUMAC_CALLERS_STREAM && !has_callers_stream(workspace, device);
  struct holding *holding = calloc(1, sizeof *holding);
  if (!holding)
    return sumac_lack_of_scratch(0, false, sizeof *holding);
  const sumac_status status = sumac_executor_for(owner)->open(
      owner, is_default ? (struct sumac_ordering){0} : workspace->ordering, &holding->context);
  if (status) {
    free(holding);
    return status;
  }
  holding->life = owner ? sumac_devices->life(owner) : 0;
  workspace->holdings[owner] = holding;
  return SUMAC_OK;
}

static sumac_status hold(struct sumac_workspace *workspace, int device, struct holding **holding) {
  const bool is_jobs = device == workspace->device;
  const int owner = is_jobs ? workspace->owner : resolve_owner(workspace, device, 0);
  sumac_status status = is_jobs ? SUMAC_OK : forget_if_lost(workspace, owner);
  if (!status && !workspace->holdings[owner])
    status = open_holding(workspace, device, owner);
  *holding = workspace->holdings[owner];
  return status;
}

static sumac_status take_failure(struct sumac_workspace *workspace, struct sumac_refusal *refusal) {
  const sumac_status status = sumac_take_step_failure(&workspace->steps);
  const enum sumac_reason reason = refusal->reason;
  if (!reason)
    return status;
  refusal->reason = SUMAC_NO_REASON;
  return status ? status : sumac_explain_refusal(reason, refusal->found, refusal->limit);
}

sumac_status sumac_wait(struct sumac_workspace *workspace) {
  if (!workspace->busy)
    return SUMAC_OK;
  struct sumac_context *context = workspace->busy->context;
  workspace->busy = NULL;
  const sumac_status fault = sumac_devices->wait(context);
  if (!fault)
    sumac_run_pending_steps(&workspace->steps);
  sumac_clear_steps(&workspace->steps);
  free_retired(workspace);
  if (fault)
    return fault;
  const sumac_status status = take_failure(workspace, context->refusal);
  const sumac_status resumed = context->checks ? sumac_devices->resume(context) : SUMAC_OK;
  return resumed ? resumed : status;
}

bool sumac_has_ended(struct sumac_workspace *workspace) {
  return !workspace->busy || is_lost(workspace->busy) ||
         sumac_devices->streams->is_idle(workspace->busy->context);
}

sumac_status sumac_settle(struct sumac_workspace *workspace) {
  const sumac_status status =
      workspace->busy ? forget_if_lost(workspace, workspace->busy->context->owner) : SUMAC_OK;
  return status ? status : sumac_wait(workspace);
}

sumac_status sumac_take_replay_failure(struct sumac_workspace *workspace) {
  return workspace->busy && !is_lost(workspace->busy)
             ? take_failure(workspace, workspace->busy->context->refusal)
             : SUMAC_OK;
}

bool sumac_can_run_ahead(const struct sumac_workspace *workspace, int device, int owner) {
  return device != SUMAC_HOST && sumac_devices->streams->run_ahead(device) &&
         (workspace->ordering.kind == SUMAC_OWN_STREAM || has_callers_stream(workspace, device)) &&
         (!workspace->busy ||
          workspace->busy->context->owner == resolve_owner(workspace, device, owner));
}

sumac_status sumac_begin_work(struct sumac_workspace *workspace, int device, int owner,
                              bool ahead) {
  workspace->device = device;
  workspace->owner = resolve_owner(workspace, device, owner);
  workspace->runs_ahead = ahead;
  const sumac_status status = ahead ? SUMAC_OK : sumac_settle(workspace);
  return status ? status : forget_if_lost(workspace, workspace->owner);
}

sumac_status sumac_end_work(struct sumac_workspace *workspace) {
  if (!workspace->runs_ahead)
    return sumac_wait(workspace);
  /* Nobody need wait for a replay through the queue. */
  return is_recording(workspace) && workspace->busy
             ? sumac_flush_steps(&workspace->steps, workspace->busy->context)
             : SUMAC_OK;
}

bool sumac_runs_ahead(const struct sumac_workspace *workspace) { return workspace->runs_ahead; }

bool sumac_is_behind_checks(const struct sumac_workspace *workspace) {
  return workspace->busy && workspace->busy->context->checks > 0;
}

/* Makes a device's context the busy one, after any other has ended. */
static sumac_status turn_to(struct sumac_workspace *workspace, int device,
                            struct sumac_context **context) {
  struct holding *holding;
  sumac_status status = hold(workspace, device, &holding);
  if (!status && workspace->busy != holding)
    status = sumac_wait(workspace);
  if (status)
    return status;
  workspace->busy = device == SUMAC_HOST ? NULL : holding;
  *context = holding->context;
  holding->context->runs_ahead = workspace->runs_ahead;
  return SUMAC_OK;
}

sumac_status sumac_then(struct sumac_workspace *workspace, enum sumac_urgency urgency,
                        sumac_step_function *function, void *data, size_t size) {
  struct sumac_context *context;
  const sumac_status status =
      turn_to(workspace, workspace->runs_ahead ? workspace->device : SUMAC_HOST, &context);
  if (status)
    return status;
  return workspace->runs_ahead
             ? sumac_add_step(&workspace->steps, context, urgency, function, data, size)
             : function(data, context);
}

sumac_status sumac_start(struct sumac_workspace *workspace, int device,
                         const struct sumac_task *task) {
  struct sumac_context *context;
  const sumac_status status = turn_to(workspace, device, &context);
  return status ? status : context->executor->start[task->kind](context, task);
}

sumac_status sumac_start_flat(struct sumac_workspace *workspace, const struct sumac_flat *flat) {
  struct sumac_context *context;
  const sumac_status status = turn_to(workspace, flat->device, &context);
  return status ? status : context->executor->flat(context, flat);
}

sumac_status sumac_start_copy(struct sumac_workspace *workspace, struct sumac_address to,
                              struct sumac_address from, size_t bytes) {
  struct sumac_context *context;
  /* Between two devices, this puts it behind the default stream of each. */
  sumac_status status =
      turn_to(workspace, from.device == SUMAC_HOST ? to.device : from.device, &context);
  if (!status && to.device != SUMAC_HOST)
    status = turn_to(workspace, to.device, &context);
  return status ? status : sumac_devices->copy(context, to, from, bytes);
}

static sumac_status retire(struct sumac_workspace *workspace, struct holding *holding,
                           struct sumac_buffer *buffer) {
  struct retired *retired = malloc(sizeof *retired);
  if (!retired)
    return sumac_lack_of_scratch(0, false, sizeof *retired);
  *retired = (struct retired){workspace->retired, holding, *buffer};
  workspace->retired = retired;
  *buffer = (struct sumac_buffer){.pinned = buffer->pinned};
  return SUMAC_OK;
}

sumac_status sumac_get_buffer(struct sumac_workspace *workspace, int device,
                              enum sumac_buffer_use use, size_t bytes, void **data) {
  struct holding *holding;
  sumac_status status = hold(workspace, device, &holding);
  if (status)
    return status;
  struct sumac_buffer *buffer = &holding->buffers[use];
  buffer->pinned = use >= SUMAC_FOR_CROSSING;
  if (bytes > buffer->size && buffer->data && workspace->busy) {
    /* Doubling bounds what is retired. */
    bytes = workspace->runs_ahead && bytes < 2 * buffer->size ? 2 * buffer->size : bytes;
    status = workspace->runs_ahead ? retire(workspace, holding, buffer) : sumac_wait(workspace);
  }
  if (!status)
    status = sumac_reserve(holding->context, buffer, bytes);
  *data = buffer->data;
  return status;
}

sumac_status sumac_get_handover(struct sumac_workspace *workspace, int device,
                                struct sumac_job_handover **handover) {
  return sumac_get_buffer(workspace, device, SUMAC_FOR_HANDOVER, sizeof **handover,
                          (void **)handover);
}

/* Replies go round two halves. The steps that are pending go to the stream at each change of half,
 * and so run before a task writes their replies again. */
sumac_status sumac_get_reply(struct sumac_workspace *workspace, int device, size_t bytes,
                             void **data) {
  struct holding *holding;
  sumac_status status =
      sumac_get_buffer(workspace, device, SUMAC_FOR_REPLIES, (size_t)2 * REPLY_HALF, data);
  if (!status)
    status = hold(workspace, device, &holding);
  if (status)
    return status;
  bytes = (bytes + REPLY_ALIGNMENT - 1) / REPLY_ALIGNMENT * REPLY_ALIGNMENT;
  const size_t half_end = holding->replied <= REPLY_HALF ? REPLY_HALF : 2 * REPLY_HALF;
  if (holding->replied + bytes > half_end) {
    holding->replied = half_end % (2 * REPLY_HALF);
    status =
        workspace->busy ? sumac_flush_steps(&workspace->steps, workspace->busy->context) : SUMAC_OK;
  }
  *data = (char *)*data + holding->replied;
  holding->replied += bytes;
  return status;
}

struct sumac_workspace *sumac_create_workspace(struct sumac_ordering ordering) {
  struct sumac_workspace *workspace = calloc(1, sizeof *workspace);
  /* Any call may come to need the host, after it has begun to write. */
  if (!workspace || open_holding(workspace, SUMAC_HOST, 0)) {
    free(workspace);
    return NULL;
  }
  workspace->ordering = ordering;
  workspace->device = SUMAC_HOST;
  workspace->steps.host = workspace->holdings[0]->context;
  workspace->steps.are_kept = is_recording(workspace);
  return workspace;
}

void sumac_destroy_workspace(struct sumac_workspace *workspace) {
  sumac_release_steps(&workspace->steps);
  free_retired(workspace);
  for (int owner = 0; owner < SUMAC_OWNERS; owner++)
    if (workspace->holdings[owner])
      close_holding(workspace, owner);
  free(workspace);
}
