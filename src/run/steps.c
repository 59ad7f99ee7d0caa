#include "src/run/steps.h"

#include "src/core/float_mode.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPARES = 16 };

struct sumac_step {
  struct sumac_step *next;
  struct sumac_steps *steps;
  sumac_step_function *function;
  struct sumac_refusal *refusal;
  size_t room;
  uint32_t checks; /* that are ahead of it */
  bool is_check, ends_batch;
  _Atomic bool is_done;
  _Alignas(16) char data[];
};

static void run(const struct sumac_step *step, void *data) {
  struct sumac_steps *steps = step->steps;
  if (step->refusal->check && step->refusal->check <= step->checks)
    return;
  sumac_status status;
  if (step->is_check) {
    /* It is the caller's own function, which keeps the thread's mode. */
    status = step->function(data, steps->host);
  } else {
    const sumac_float_mode mode = sumac_enter_default_float_mode();
    status = step->function(data, steps->host);
    sumac_restore_float_mode(mode);
  }
  if (status && step->is_check)
    step->refusal->check = step->checks + 1;
  if (status && !steps->failure) {
    steps->failure = status;
    (void)snprintf(steps->message, sizeof steps->message, "%s", sumac_last_error());
  }
}

/* The submitter may free a step as soon as it is done, and may be adding one behind the batch. */
static void run_batch(void *first) {
  for (struct sumac_step *step = first, *next; step; step = next) {
    run(step, step->data);
    next = step->ends_batch ? NULL : step->next;
    step->is_done = true;
  }
}

static void retire_first(struct sumac_steps *steps) {
  struct sumac_step *step = steps->first;
  steps->first = step->next;
  if (steps->spare_count == MOST_SPARES) {
    free(step);
    return;
  }
  step->next = steps->spares;
  steps->spares = step;
  steps->spare_count++;
}

/* *size becomes its room. */
static struct sumac_step *find_room(struct sumac_steps *steps, size_t *size) {
  for (struct sumac_step **link = &steps->spares; *link; link = &(*link)->next) {
    struct sumac_step *spare = *link;
    if (spare->room >= *size && spare->room <= 2 * *size) {
      *link = spare->next;
      *size = spare->room;
      steps->spare_count--;
      return spare;
    }
  }
  return malloc(sizeof(struct sumac_step) + *size);
}

static sumac_status flush(struct sumac_steps *steps, struct sumac_context *device, bool checks) {
  struct sumac_step *batch = steps->pending;
  if (!batch)
    return SUMAC_OK;
  steps->last->ends_batch = true;
  steps->pending = NULL;
  return device->executor->streams->then(device, run_batch, batch, checks);
}

sumac_status sumac_flush_steps(struct sumac_steps *steps, struct sumac_context *device) {
  return flush(steps, device, false);
}

/* Without memory to put it off. Outputs may have been written by now, so the call must go on. */
static sumac_status run_after_all(struct sumac_context *device, const struct sumac_step *step,
                                  void *data) {
  sumac_status status = flush(step->steps, device, false);
  if (!status)
    status = device->executor->wait(device);
  if (!status)
    run(step, data);
  return status;
}

sumac_status sumac_add_step(struct sumac_steps *steps, struct sumac_context *device,
                            enum sumac_urgency urgency, sumac_step_function *function, void *data,
                            size_t size) {
  while (!steps->are_kept && steps->first && steps->first->is_done)
    retire_first(steps);
  struct sumac_step own = {.steps = steps,
                           .function = function,
                           .refusal = device->refusal,
                           .room = size,
                           .checks = device->checks,
                           .is_check = urgency == SUMAC_AS_A_CHECK};
  struct sumac_step *step = find_room(steps, &own.room);
  if (!step)
    return steps->are_kept || own.is_check
               ? sumac_fail(SUMAC_ERROR_MEMORY, "q: out of host memory for the call")
               : run_after_all(device, &own, data);
  memcpy(step, &own, sizeof own);
  memcpy(step->data, data, size);
  *(steps->first ? &steps->last->next : &steps->first) = step;
  steps->last = step;
  if (!steps->pending)
    steps->pending = step;
  return urgency == SUMAC_BY_THE_WAIT ? SUMAC_OK : flush(steps, device, step->is_check);
}

void sumac_run_pending_steps(struct sumac_steps *steps) {
  if (steps->pending) {
    steps->last->ends_batch = true;
    run_batch(steps->pending);
  }
}

void sumac_clear_steps(struct sumac_steps *steps) {
  while (steps->first)
    retire_first(steps);
  steps->pending = NULL;
}

void sumac_release_steps(struct sumac_steps *steps) {
  sumac_clear_steps(steps);
  for (struct sumac_step *step; (step = steps->spares); free(step))
    steps->spares = step->next;
}

sumac_status sumac_take_step_failure(struct sumac_steps *steps) {
  const sumac_status status = steps->failure;
  steps->failure = SUMAC_OK;
  return status ? sumac_fail(status, "%s", steps->message) : SUMAC_OK;
}
