#include "src/run/worker.h"

#include "src/run/job.h"
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  /* Waking a sleeping thread takes longer than a short call, so both sides look a few times first.
   */
  LOOKS_BEFORE_SLEEP = 400,
  /* Calls that are submitted and have not run. At about 5 KiB each, they fit a call's scratch. */
  MOST_BACKLOG = 1024
};

struct sumac_node {
  struct sumac_node *next;
  struct sumac_work work;
  size_t capacity;
  _Alignas(16) char job[];
};

void sumac_keep_failure(struct sumac_failure *failure, sumac_status status) {
  if (!status || failure->status)
    return;
  failure->status = status;
  (void)snprintf(failure->message, sizeof failure->message, "%s", sumac_last_error());
}

/* A non-blocking queue's lock is held only for moments, but a thread that finds it taken would
 * sleep at once. That is the usual case: the counters change under the lock. */
bool sumac_try_lock_worker(struct sumac_worker *worker) {
  for (int look = 0; look < LOOKS_BEFORE_SLEEP; look++) {
    if (pthread_mutex_trylock(&worker->lock) == 0)
      return true;
    sched_yield();
  }
  return false;
}

void sumac_lock_worker(struct sumac_worker *worker) {
  if (!sumac_try_lock_worker(worker))
    pthread_mutex_lock(&worker->lock);
}

/* Returns with the lock held, once *counter has reached `target`. */
static void lock_when(struct sumac_worker *worker, _Atomic uint64_t *counter, uint64_t target,
                      pthread_cond_t *changed) {
  uint64_t seen = *counter;
  for (int look = 0; look < LOOKS_BEFORE_SLEEP && seen < target; look++) {
    sched_yield();
    /* While short jobs keep ending, the last is not far off. */
    const uint64_t now = *counter;
    look = now == seen ? look : 0;
    seen = now;
  }
  sumac_lock_worker(worker);
  while (*counter < target)
    pthread_cond_wait(changed, &worker->lock);
}

void sumac_lock_after_work(struct sumac_worker *worker) {
  lock_when(worker, &worker->finished, worker->submitted, &worker->work_done);
}

/* Work runs ahead here too, so that a backlog drains as fast as it came. */
static void *serve(void *data) {
  struct sumac_worker *worker = data;
  for (;;) {
    lock_when(worker, &worker->submitted, worker->finished + 1, &worker->work_came);
    struct sumac_node *node = worker->first;
    const bool dropped = worker->failure.status != SUMAC_OK;
    if (node)
      worker->first = node->next;
    pthread_mutex_unlock(&worker->lock);
    if (!node)
      return NULL;

    const bool ahead = sumac_work_can_run_ahead(&node->work, worker->workspace);
    const sumac_status status =
        dropped ? SUMAC_OK : sumac_perform(&node->work, worker->workspace, ahead);

    sumac_lock_worker(worker);
    sumac_keep_failure(&worker->failure, status);
    node->next = worker->spare;
    worker->spare = node;
    worker->finished++;
    pthread_cond_broadcast(&worker->work_done);
    pthread_mutex_unlock(&worker->lock);
  }
}

/* One size serves nearly every job, so a spare node nearly always fits. */
static struct sumac_node *take_node(struct sumac_worker *worker, size_t size) {
  struct sumac_node *spare = worker->spare;
  if (spare) {
    worker->spare = spare->next;
    if (spare->capacity >= size)
      return spare;
    free(spare);
  }
  size_t capacity = size > sizeof(struct sumac_job) ? size : sizeof(struct sumac_job);
  struct sumac_node *node = malloc(sizeof *node + capacity);
  if (node)
    node->capacity = capacity;
  return node;
}

/* A full queue drains by half, so that the submitter sleeps once for many calls. */
static void wait_for_room(struct sumac_worker *worker) {
  if (worker->submitted - worker->finished < MOST_BACKLOG)
    return;
  while (worker->submitted - worker->finished > MOST_BACKLOG / 2)
    pthread_cond_wait(&worker->work_done, &worker->lock);
}

sumac_status sumac_enqueue(struct sumac_worker *worker, const struct sumac_work *work) {
  if (!worker->has_thread && pthread_create(&worker->thread, NULL, serve, worker) != 0)
    return sumac_fail(SUMAC_ERROR_MEMORY, "q: out of memory for its thread");
  worker->has_thread = true;
  wait_for_room(worker);
  struct sumac_node *node = take_node(worker, work->size);
  if (!node)
    return sumac_fail(SUMAC_ERROR_MEMORY, "q: out of host memory for the call");
  node->next = NULL;
  node->work = *work;
  node->work.job = work->size ? memcpy(node->job, work->job, work->size) : NULL;
  *(worker->first ? &worker->last->next : &worker->first) = node;
  worker->last = node;
  worker->submitted++;
  pthread_cond_signal(&worker->work_came);
  return SUMAC_OK;
}

void sumac_begin_worker(struct sumac_worker *worker, struct sumac_workspace *workspace) {
  *worker = (struct sumac_worker){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .workspace = workspace,
                                  .work_came = PTHREAD_COND_INITIALIZER,
                                  .work_done = PTHREAD_COND_INITIALIZER};
}

void sumac_end_worker(struct sumac_worker *worker) {
  if (worker->has_thread) {
    /* A submission with no node tells the thread to stop. */
    pthread_mutex_lock(&worker->lock);
    worker->submitted++;
    pthread_cond_signal(&worker->work_came);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
  }
  while (worker->spare) {
    struct sumac_node *node = worker->spare;
    worker->spare = node->next;
    free(node);
  }
  pthread_cond_destroy(&worker->work_came);
  pthread_cond_destroy(&worker->work_done);
  pthread_mutex_destroy(&worker->lock);
}
