/* Queues. A blocking one runs each call under its lock. A non-blocking one lets a call run ahead on
 * a stream if it can, and else gives it to a thread. One on the caller's stream has no thread. */
#include "src/run/queue.h"

#include "src/core/float_mode.h"
#include "src/run/graphs.h"
#include "src/run/pool.h"
#include "src/run/worker.h"
#include <stdlib.h>
#include <string.h>

struct sumac_queue {
  sumac_queue_options options;
  struct sumac_ordering ordering;
  struct sumac_worker worker;
};

static sumac_queue on_host = {
    .options = {.executor = SUMAC_EXECUTOR_CPU, .memory = SUMAC_MEMORY_UNMAPPED},
    .ordering = {.kind = SUMAC_DEFAULT_STREAM}};

sumac_queue *sumac_if_target(int condition) { return condition ? NULL : &on_host; }

/* Any other has no worker, and borrows a workspace for each call. */
static bool was_created(const sumac_queue *q) { return q && q != &on_host; }

const sumac_queue_options *sumac_options_of(const sumac_queue *q) {
  static const sumac_queue_options defaults;
  return q ? &q->options : &defaults;
}

const struct sumac_ordering *sumac_stream_of(const sumac_queue *q) {
  return q && q->ordering.kind == SUMAC_CALLERS_STREAM ? &q->ordering : NULL;
}

sumac_status sumac_open_queue(sumac_queue_options own, const struct sumac_ordering *stream,
                              sumac_queue **queue) {
  const struct sumac_ordering ordering =
      stream ? *stream
             : (struct sumac_ordering){.kind = own.non_blocking ? SUMAC_OWN_STREAM
                                                                : SUMAC_DEFAULT_STREAM};
  sumac_queue *q = malloc(sizeof *q);
  struct sumac_workspace *workspace = q ? sumac_create_workspace(ordering) : NULL;
  if (!workspace) {
    free(q);
    return sumac_fail(SUMAC_ERROR_MEMORY, "queue: out of host memory");
  }
  q->options = own;
  q->ordering = ordering;
  sumac_begin_worker(&q->worker, workspace);
  *queue = q;
  return SUMAC_OK;
}

static sumac_status refuse_capture(const char *reason) {
  return sumac_fail(SUMAC_ERROR_UNSUPPORTED, "q: its stream is being captured, but %s", reason);
}

/* Nobody need wait for a graph through the queue, so a failure to record is reported at once. */
static sumac_status record(sumac_queue *q, const struct sumac_work *work, uint64_t capture) {
  if (!sumac_devices->streams->run_ahead(q->ordering.device))
    return refuse_capture(
        "calls go through OpenMP's runtime; unset SUMAC_RUNTIME and SUMAC_ENGINE");
  struct sumac_workspace *workspace;
  const sumac_status status = sumac_get_graph_workspace(q, &q->ordering, capture, &workspace);
  if (status)
    return status;
  return sumac_work_can_run_ahead(work, workspace)
             ? sumac_perform(work, workspace, true)
             : refuse_capture(
                   "the call must wait, to stage its operands in pieces; keep them on the "
                   "stream's device, in the operator's own types");
}

static sumac_status submit_to_stream(sumac_queue *q, const struct sumac_work *work) {
  struct sumac_worker *worker = &q->worker;
  uint64_t capture;
  sumac_status status = sumac_devices->streams->capture(&q->ordering, &capture);
  if (status || capture)
    return status ? status : record(q, work, capture);
  if (worker->failure.status)
    return SUMAC_OK;
  const bool ahead = sumac_work_can_run_ahead(work, worker->workspace);
  status = ahead ? SUMAC_OK : sumac_devices->streams->await(&q->ordering);
  sumac_keep_failure(&worker->failure,
                     status ? status : sumac_perform(work, worker->workspace, ahead));
  return SUMAC_OK;
}

static sumac_status submit_without_blocking(struct sumac_worker *worker, struct sumac_work work) {
  /* The thread would take its own CUDA context for the submitter's. */
  if (work.site.device != SUMAC_HOST && !work.site.owner)
    work.site.owner = sumac_devices->owner_for(work.site.device);
  if (!sumac_is_idle(worker) || !sumac_work_can_run_ahead(&work, worker->workspace))
    return sumac_enqueue(worker, &work);
  if (!worker->failure.status)
    sumac_keep_failure(&worker->failure, sumac_perform(&work, worker->workspace, true));
  return SUMAC_OK;
}

sumac_status sumac_submit(sumac_queue *q, const struct sumac_work *work) {
  sumac_status status;
  if (was_created(q)) {
    sumac_lock_worker(&q->worker);
    status = sumac_stream_of(q)        ? submit_to_stream(q, work)
             : q->options.non_blocking ? submit_without_blocking(&q->worker, *work)
                                       : sumac_perform(work, q->worker.workspace, false);
    pthread_mutex_unlock(&q->worker.lock);
    return status;
  }
  struct sumac_loan *loan = sumac_borrow_workspace();
  if (!loan)
    return sumac_fail(SUMAC_ERROR_MEMORY, "scratch: out of host memory");
  status = sumac_perform(work, loan->workspace, false);
  sumac_return_workspace(loan);
  return status;
}

sumac_status sumac_submit_flat(sumac_queue *q, struct sumac_flat *flat) {
  if (was_created(q) || flat->device != SUMAC_HOST)
    return sumac_submit(q, &(struct sumac_work){sumac_run_flat, flat, sizeof *flat,
                                                .site = sumac_site_on(flat->device, flat->owner)});
  /* Borrowing a workspace would take longer than a short array. */
  const sumac_float_mode mode = sumac_enter_default_float_mode();
  const sumac_status status = sumac_host->flat(NULL, flat);
  sumac_restore_float_mode(mode);
  return status;
}

/* Ends what has run ahead, and keeps its failure. That came ahead of any that the host has met. */
static void settle(sumac_queue *q) {
  struct sumac_worker *worker = &q->worker;
  const struct sumac_ordering *stream = sumac_stream_of(q);
  sumac_status status = stream ? sumac_devices->streams->await(stream) : SUMAC_OK;
  const sumac_status ahead = sumac_settle(worker->workspace);
  if (ahead)
    worker->failure.status = SUMAC_OK;
  sumac_keep_failure(&worker->failure, ahead ? ahead : status);
  if (stream && !worker->failure.status)
    sumac_keep_failure(&worker->failure, sumac_take_graph_failure(q));
}

static sumac_status do_nothing(void *job, struct sumac_workspace *workspace) {
  return (void)job, (void)workspace, SUMAC_OK;
}

static sumac_status check_not_captured(const sumac_queue *q) {
  uint64_t capture = 0;
  const sumac_status status =
      sumac_stream_of(q) ? sumac_devices->streams->capture(&q->ordering, &capture) : SUMAC_OK;
  return capture ? refuse_capture("that rules out waiting for it") : status;
}

/* Returns with the lock held. */
static sumac_status lock_drained(sumac_queue *q) {
  struct sumac_worker *worker = &q->worker;
  sumac_lock_after_work(worker);
  sumac_status status = check_not_captured(q);
  if (status)
    return status;
  if (sumac_is_idle(worker)) {
    settle(q);
    return SUMAC_OK;
  }
  /* Others have submitted since, so the thread has the workspace. It waits ahead of host work. */
  status =
      sumac_enqueue(worker, &(struct sumac_work){do_nothing, .site = sumac_site_on(SUMAC_HOST, 0)});
  pthread_mutex_unlock(&worker->lock);
  sumac_lock_after_work(worker);
  return status;
}

void sumac_drain(sumac_queue *q) {
  if (!was_created(q))
    return;
  (void)lock_drained(q);
  pthread_mutex_unlock(&q->worker.lock);
}

sumac_status sumac_queue_wait(sumac_queue *q) {
  if (!was_created(q))
    return SUMAC_OK;
  struct sumac_failure *failure = &q->worker.failure;
  sumac_status status = lock_drained(q);
  if (!status && failure->status) {
    status = sumac_fail(failure->status, "%s", failure->message);
    failure->status = SUMAC_OK;
  }
  pthread_mutex_unlock(&q->worker.lock);
  return status;
}

sumac_status sumac_queue_poll(sumac_queue *q, int *done) {
  if (!done)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "done: null pointer");
  *done = !was_created(q);
  if (*done || !sumac_is_idle(&q->worker) || !sumac_try_lock_worker(&q->worker))
    return SUMAC_OK;
  const struct sumac_ordering *stream = sumac_stream_of(q);
  const sumac_status status = check_not_captured(q);
  *done =
      !status && sumac_is_idle(&q->worker) &&
      (stream ? sumac_devices->streams->has_ended(stream) : sumac_has_ended(q->worker.workspace));
  /* So that the results in host memory are there. */
  if (*done)
    settle(q);
  pthread_mutex_unlock(&q->worker.lock);
  return status;
}

sumac_status sumac_queue_destroy(sumac_queue *q) {
  if (!was_created(q))
    return SUMAC_OK;
  /* Earlier calls may still use its scratch, and cannot be waited for now. */
  if (check_not_captured(q) == SUMAC_ERROR_UNSUPPORTED)
    return SUMAC_ERROR_UNSUPPORTED;
  const sumac_status status = sumac_queue_wait(q);
  sumac_end_worker(&q->worker);
  sumac_disown_graphs(q);
  sumac_destroy_workspace(q->worker.workspace);
  free(q);
  return status;
}

struct callback {
  sumac_status (*function)(void *data);
  void *data;
};

static sumac_status call_back(void *job, struct sumac_context *host) {
  (void)host;
  const struct callback *callback = job;
  /* A function that failed in a call of its own has left the message that explains it. */
  char before[SUMAC_MESSAGE_BYTES];
  (void)snprintf(before, sizeof before, "%s", sumac_last_error());
  sumac_status status = callback->function(callback->data);
  if (status && strcmp(before, sumac_last_error()) == 0)
    sumac_set_error("function: it returned %s", sumac_status_name(status));
  return status;
}

static sumac_status run_callback(void *job, struct sumac_workspace *workspace) {
  return sumac_then(workspace, SUMAC_AS_A_CHECK, call_back, job, sizeof(struct callback));
}

sumac_status sumac_queue_call(sumac_queue *q, sumac_status (*function)(void *data), void *data) {
  if (!function)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "function: null pointer");
  struct callback callback = {function, data};
  const int device = sumac_stream_of(q) ? q->ordering.device : SUMAC_HOST;
  return sumac_submit(q, &(struct sumac_work){run_callback, &callback, sizeof callback,
                                              sumac_site_on(device, 0), .is_callers = true});
}
