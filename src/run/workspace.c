#include "src/run/workspace.h"

#include <pthread.h>
#include <stdlib.h>

struct sumac_workspace {
  struct sumac_context *busy; /* the one that has not been waited for */
  struct sumac_workspace *next_idle;
  /* The host's, then each device's. */
  struct holding {
    struct sumac_context *context;
    struct sumac_buffer buffers[SUMAC_BUFFER_USES];
  } holdings[1 + SUMAC_MAX_DEVICES];
};

static sumac_status open_holding(struct sumac_workspace *workspace, int device,
                                 struct holding **holding) {
  *holding = &workspace->holdings[device - SUMAC_HOST];
  return (*holding)->context ? SUMAC_OK
                             : sumac_executor_of(device)->open(device, &(*holding)->context);
}

sumac_status sumac_wait(struct sumac_workspace *workspace) {
  struct sumac_context *busy = workspace->busy;
  workspace->busy = NULL;
  return busy ? busy->executor->wait(busy) : SUMAC_OK;
}

/* Makes the device's context the busy one, after any other has ended. */
static sumac_status turn_to(struct sumac_workspace *workspace, int device) {
  struct holding *holding;
  sumac_status status = open_holding(workspace, device, &holding);
  if (!status && workspace->busy != holding->context)
    status = sumac_wait(workspace);
  if (!status)
    workspace->busy = holding->context;
  return status;
}

sumac_status sumac_start(struct sumac_workspace *workspace, int device,
                         const struct sumac_task *task) {
  const sumac_status status = turn_to(workspace, device);
  return status ? status : sumac_executor_of(device)->start[task->kind](workspace->busy, task);
}

sumac_status sumac_start_flat(struct sumac_workspace *workspace, const struct sumac_flat *flat) {
  const sumac_status status = turn_to(workspace, flat->device);
  return status ? status : sumac_executor_of(flat->device)->flat(workspace->busy, flat);
}

sumac_status sumac_move(struct sumac_workspace *workspace, struct sumac_address to,
                        struct sumac_address from, size_t bytes) {
  const int device = to.device == SUMAC_HOST ? from.device : to.device;
  const sumac_status status = sumac_wait(workspace);
  return status ? status : sumac_executor_of(device)->copy(to, from, bytes);
}

sumac_status sumac_get_buffer(struct sumac_workspace *workspace, int device,
                              enum sumac_buffer_use use, size_t bytes, void **data) {
  struct holding *holding;
  sumac_status status = open_holding(workspace, device, &holding);
  struct sumac_buffer *buffer = &holding->buffers[use];
  buffer->pinned = use == SUMAC_FOR_CROSSING || use == SUMAC_FOR_SMALL_CROSSING;
  /* Growing frees what running work may still use. */
  if (!status && bytes > buffer->size)
    status = sumac_wait(workspace);
  if (!status)
    status = sumac_reserve(holding->context, buffer, bytes);
  *data = buffer->data;
  return status;
}

struct sumac_workspace *sumac_create_workspace(void) {
  struct sumac_workspace *workspace = calloc(1, sizeof *workspace);
  struct holding *host;
  /* Any call may come to need the host, after it has begun to write. */
  if (workspace && open_holding(workspace, SUMAC_HOST, &host) == SUMAC_OK)
    return workspace;
  free(workspace);
  return NULL;
}

void sumac_destroy_workspace(struct sumac_workspace *workspace) {
  for (int i = 0; i <= SUMAC_MAX_DEVICES; i++) {
    struct holding *holding = &workspace->holdings[i];
    if (!holding->context)
      continue;
    for (int use = 0; use < SUMAC_BUFFER_USES; use++)
      sumac_release(holding->context, &holding->buffers[use]);
    holding->context->executor->close(holding->context);
  }
  free(workspace);
}

/* The pool grows to the most calls that have run at once. It is never freed, so that calls work
 * from any exit handler. */
static struct sumac_workspace *idle;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_pool(void) { pthread_mutex_lock(&lock); }
static void unlock_pool(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor)) static void keep_pool_across_forks(void) {
  pthread_atfork(lock_pool, unlock_pool, unlock_pool);
}

struct sumac_workspace *sumac_borrow_workspace(void) {
  lock_pool();
  struct sumac_workspace *workspace = idle;
  if (workspace)
    idle = workspace->next_idle;
  unlock_pool();
  return workspace ? workspace : sumac_create_workspace();
}

void sumac_return_workspace(struct sumac_workspace *workspace) {
  lock_pool();
  workspace->next_idle = idle;
  idle = workspace;
  unlock_pool();
}
