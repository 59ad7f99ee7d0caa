/* The host's part of a job that runs ahead: functions that wait their turn behind a device's tasks.
 * The stream can call them, but that stalls it for far longer than a short kernel takes. So those
 * that no task depends on are left for whoever waits. */
#pragma once

#include "src/core/error.h"
#include "src/core/executor.h"

enum sumac_urgency {
  SUMAC_BY_THE_WAIT, /* or with the next step that cannot wait */
  SUMAC_BEFORE_THE_NEXT_TASK,
  SUMAC_AS_A_CHECK /* the same, and all that is behind it is dropped if it fails */
};

/* It must call no driver. `host` is the host's context. */
typedef sumac_status sumac_step_function(void *data, struct sumac_context *host);

struct sumac_steps {
  struct sumac_context *host;
  bool are_kept; /* by a graph, which runs them on every replay */
  struct sumac_step *first, *last;
  struct sumac_step *pending; /* the first that the stream has not been given */
  struct sumac_step *spares;  /* so that a repeated call allocates nothing */
  int spare_count;
  sumac_status failure;
  char message[SUMAC_MESSAGE_BYTES];
};

/* Copies the `size` bytes of data, aligned to 16. */
sumac_status sumac_add_step(struct sumac_steps *steps, struct sumac_context *device,
                            enum sumac_urgency urgency, sumac_step_function *function, void *data,
                            size_t size);

/* Gives the stream the steps that are pending. */
sumac_status sumac_flush_steps(struct sumac_steps *steps, struct sumac_context *device);

/* Once the stream has ended: runs those. */
void sumac_run_pending_steps(struct sumac_steps *steps);

/* Forgets all of them. None may still run. */
void sumac_clear_steps(struct sumac_steps *steps);

/* The same, and frees their memory. */
void sumac_release_steps(struct sumac_steps *steps);

/* The first failure among those that have run, which it clears. */
sumac_status sumac_take_step_failure(struct sumac_steps *steps);
