/* Queues. A non-blocking one has a thread that runs its jobs as blocking calls: chained `nowait`
 * launches cost about twice as much. */
#include "src/run/queue.h"

#include "src/core/error.h"
#include "src/core/float_mode.h"
#include "src/run/job.h"
#include <pthread.h>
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

struct node {
  struct node *next;
  sumac_job_function *run;
  size_t capacity;
  _Alignas(16) char job[];
};

struct sumac_queue {
  sumac_queue_options options;
  struct sumac_workspace *workspace;
  /* A blocking queue holds this while a job runs. */
  pthread_mutex_t lock;

  pthread_t worker;
  pthread_cond_t work_came, work_done;
  struct node *first, *last, *spare;
  /* Written under the lock, and also read without it.  */
  _Atomic uint64_t submitted, finished;

  sumac_status failure;
  char message[SUMAC_MESSAGE_BYTES];
};

/* A non-blocking queue's lock is held only for moments, but a thread that finds it taken would
 * sleep at once. That is the usual case: the counters change under the lock. */
static void lock_awake(sumac_queue *q) {
  for (int look = 0; look < LOOKS_BEFORE_SLEEP; look++) {
    if (pthread_mutex_trylock(&q->lock) == 0)
      return;
    sched_yield();
  }
  pthread_mutex_lock(&q->lock);
}

/* Returns with the lock held, once *counter has reached `target`. */
static void lock_when(sumac_queue *q, _Atomic uint64_t *counter, uint64_t target,
                      pthread_cond_t *changed) {
  uint64_t seen = *counter;
  for (int look = 0; look < LOOKS_BEFORE_SLEEP && seen < target; look++) {
    sched_yield();
    /* While short jobs keep ending, the last is not far off. */
    const uint64_t now = *counter;
    look = now == seen ? look : 0;
    seen = now;
  }
  lock_awake(q);
  while (*counter < target)
    pthread_cond_wait(changed, &q->lock);
}

static sumac_job_function run_callback;

static sumac_status perform(sumac_job_function *run, void *job, struct sumac_workspace *workspace) {
  /* The caller's own function keeps the thread's mode. */
  if (run == run_callback)
    return run(job, workspace);
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  const sumac_status status = run(job, workspace);
  const sumac_status ending = sumac_wait(workspace);
  sumac_restore_float_mode(mode);
  return status ? status : ending;
}

static void *work(void *queue) {
  sumac_queue *q = queue;
  for (;;) {
    lock_when(q, &q->submitted, q->finished + 1, &q->work_came);
    struct node *node = q->first;
    const bool dropped = q->failure != SUMAC_OK;
    if (node)
      q->first = node->next;
    pthread_mutex_unlock(&q->lock);
    if (!node)
      return NULL;

    sumac_status status = dropped ? SUMAC_OK : perform(node->run, node->job, q->workspace);

    lock_awake(q);
    if (status) {
      q->failure = status;
      (void)snprintf(q->message, sizeof q->message, "%s", sumac_last_error());
    }
    node->next = q->spare;
    q->spare = node;
    q->finished++;
    pthread_cond_broadcast(&q->work_done);
    pthread_mutex_unlock(&q->lock);
  }
}

/* One size serves nearly every job, so a spare node nearly always fits. */
static struct node *take_node(sumac_queue *q, size_t size) {
  struct node *spare = q->spare;
  if (spare) {
    q->spare = spare->next;
    if (spare->capacity >= size)
      return spare;
    free(spare);
  }
  size_t capacity = size > sizeof(struct sumac_job) ? size : sizeof(struct sumac_job);
  struct node *node = malloc(sizeof *node + capacity);
  if (node)
    node->capacity = capacity;
  return node;
}

/* A full queue drains by half, so that the submitter sleeps once for many calls. */
static void wait_for_room(sumac_queue *q) {
  if (q->submitted - q->finished < MOST_BACKLOG)
    return;
  while (q->submitted - q->finished > MOST_BACKLOG / 2)
    pthread_cond_wait(&q->work_done, &q->lock);
}

static sumac_status enqueue(sumac_queue *q, sumac_job_function *run, const void *job, size_t size) {
  wait_for_room(q);
  struct node *node = take_node(q, size);
  if (!node)
    return sumac_fail(SUMAC_ERROR_MEMORY, "q: out of host memory for the call");
  node->next = NULL;
  node->run = run;
  memcpy(node->job, job, size);
  *(q->first ? &q->last->next : &q->first) = node;
  q->last = node;
  q->submitted++;
  pthread_cond_signal(&q->work_came);
  return SUMAC_OK;
}

sumac_status sumac_submit(sumac_queue *q, sumac_job_function *run, void *job, size_t size) {
  sumac_status status;
  if (q) {
    lock_awake(q);
    status = q->options.non_blocking ? enqueue(q, run, job, size) : perform(run, job, q->workspace);
    pthread_mutex_unlock(&q->lock);
    return status;
  }
  struct sumac_workspace *workspace = sumac_borrow_workspace();
  if (!workspace)
    return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of host memory");
  status = perform(run, job, workspace);
  sumac_return_workspace(workspace);
  return status;
}

static sumac_status run_flat(void *flat, struct sumac_workspace *workspace) {
  return sumac_start_flat(workspace, flat);
}

sumac_status sumac_submit_flat(sumac_queue *q, struct sumac_flat *flat) {
  if (q || flat->device != SUMAC_HOST)
    return sumac_submit(q, run_flat, flat, sizeof *flat);
  /* Borrowing a workspace would take longer than a short array. */
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  const sumac_status status = sumac_host->flat(NULL, flat);
  sumac_restore_float_mode(mode);
  return status;
}

const sumac_queue_options *sumac_options_of(const sumac_queue *q) {
  static const sumac_queue_options defaults;
  return q ? &q->options : &defaults;
}

sumac_status sumac_open_queue(sumac_queue_options own, sumac_queue **queue) {
  sumac_queue *q = malloc(sizeof *q);
  struct sumac_workspace *workspace = q ? sumac_create_workspace() : NULL;
  if (!workspace) {
    free(q);
    return sumac_fail(SUMAC_ERROR_MEMORY, "queue: out of host memory");
  }
  *q = (sumac_queue){.options = own,
                     .workspace = workspace,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .work_came = PTHREAD_COND_INITIALIZER,
                     .work_done = PTHREAD_COND_INITIALIZER};
  if (own.non_blocking && pthread_create(&q->worker, NULL, work, q) != 0) {
    sumac_destroy_workspace(workspace);
    free(q);
    return sumac_fail(SUMAC_ERROR_MEMORY, "queue: out of memory for its thread");
  }
  *queue = q;
  return SUMAC_OK;
}

void sumac_drain(sumac_queue *q) {
  if (!q)
    return;
  lock_when(q, &q->finished, q->submitted, &q->work_done);
  pthread_mutex_unlock(&q->lock);
}

sumac_status sumac_queue_wait(sumac_queue *q) {
  if (!q)
    return SUMAC_OK;
  lock_when(q, &q->finished, q->submitted, &q->work_done);
  sumac_status status = q->failure ? sumac_fail(q->failure, "%s", q->message) : SUMAC_OK;
  q->failure = SUMAC_OK;
  pthread_mutex_unlock(&q->lock);
  return status;
}

sumac_status sumac_queue_poll(sumac_queue *q, int *done) {
  if (!done)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "done: null pointer");
  if (q && !q->options.non_blocking) {
    *done = pthread_mutex_trylock(&q->lock) == 0;
    if (*done)
      pthread_mutex_unlock(&q->lock);
    return SUMAC_OK;
  }
  uint64_t target = q ? q->submitted : 0;
  *done = !q || q->finished >= target;
  return SUMAC_OK;
}

sumac_status sumac_queue_destroy(sumac_queue *q) {
  if (!q)
    return SUMAC_OK;
  sumac_status status = sumac_queue_wait(q);
  if (q->options.non_blocking) {
    /* A submission with no node tells the worker to stop. */
    pthread_mutex_lock(&q->lock);
    q->submitted++;
    pthread_cond_signal(&q->work_came);
    pthread_mutex_unlock(&q->lock);
    pthread_join(q->worker, NULL);
  }
  while (q->spare) {
    struct node *node = q->spare;
    q->spare = node->next;
    free(node);
  }
  sumac_destroy_workspace(q->workspace);
  pthread_cond_destroy(&q->work_came);
  pthread_cond_destroy(&q->work_done);
  pthread_mutex_destroy(&q->lock);
  free(q);
  return status;
}

struct callback {
  sumac_status (*function)(void *data);
  void *data;
};

static sumac_status run_callback(void *job, struct sumac_workspace *workspace) {
  (void)workspace;
  const struct callback *callback = job;
  /* A function that failed in a call of its own has left the message that explains it. */
  char before[SUMAC_MESSAGE_BYTES];
  (void)snprintf(before, sizeof before, "%s", sumac_last_error());
  sumac_status status = callback->function(callback->data);
  if (status && strcmp(before, sumac_last_error()) == 0)
    sumac_set_error("function: it returned %s", sumac_status_name(status));
  return status;
}

sumac_status sumac_queue_call(sumac_queue *q, sumac_status (*function)(void *data), void *data) {
  if (!function)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "function: null pointer");
  struct callback callback = {function, data};
  return sumac_submit(q, run_callback, &callback, sizeof callback);
}
