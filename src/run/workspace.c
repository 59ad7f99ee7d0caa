/* Scratch memory, and the pool of it for calls without a queue. */
#include "offload/executor.h"
#include "src/run/queue.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

sumac_status sumac_open_device(struct sumac_workspace *workspace, int number,
                               struct sumac_device **device) {
  sumac_status status = workspace->devices[number]
                            ? SUMAC_OK
                            : sumac_offload_open(number, &workspace->devices[number]);
  *device = workspace->devices[number];
  return status;
}

struct sumac_workspace *sumac_create_workspace(void) {
  struct sumac_workspace *workspace =
      aligned_alloc(_Alignof(struct sumac_workspace), sizeof *workspace);
  if (workspace)
    memset(workspace, 0, offsetof(struct sumac_workspace, cpu.first_room));
  return workspace;
}

void sumac_destroy_workspace(struct sumac_workspace *workspace) {
  free(workspace->cpu.partials.data);
  free(workspace->cpu.other_rooms.data);
  for (int i = 0; i < SUMAC_HOST_BUFFERS; i++)
    free(workspace->host[i].data);
  for (int number = 0; number < SUMAC_MAX_DEVICES; number++)
    if (workspace->devices[number])
      sumac_offload_close(workspace->devices[number]);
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
