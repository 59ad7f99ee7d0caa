/* The thread of a non-blocking queue, which runs the work that no stream can take. It starts with
 * the first such work. */
#pragma once

#include "src/run/work.h"
#include <pthread.h>

/* A failure that waits to be reported. */
struct sumac_failure {
  sumac_status status;
  char message[SUMAC_MESSAGE_BYTES];
};

/* Keeps this thread's latest message with it, unless there is a failure already. */
void sumac_keep_failure(struct sumac_failure *failure, sumac_status status);

struct sumac_worker {
  /* While the thread has no work, whoever holds this may use the workspace. */
  pthread_mutex_t lock;
  struct sumac_workspace *workspace;
  struct sumac_failure failure; /* work behind it is dropped */

  bool has_thread;
  pthread_t thread;
  pthread_cond_t work_came, work_done;
  struct sumac_node *first, *last, *spare;
  /* Written under the lock, and also read without it. */
  _Atomic uint64_t submitted, finished;
};

void sumac_begin_worker(struct sumac_worker *worker, struct sumac_workspace *workspace);

/* For one that has no work. */
void sumac_end_worker(struct sumac_worker *worker);

bool sumac_try_lock_worker(struct sumac_worker *worker);
void sumac_lock_worker(struct sumac_worker *worker);

/* The same, once the thread has run all the work that it has now. */
void sumac_lock_after_work(struct sumac_worker *worker);

/* These take the lock to be held. */
static inline bool sumac_is_idle(const struct sumac_worker *worker) {
  return worker->submitted == worker->finished;
}
sumac_status sumac_enqueue(struct sumac_worker *worker, const struct sumac_work *work);
