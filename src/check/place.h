/* Where a call's operands live, and so where it runs. */
#pragma once

#include "src/check/validate.h"
#include "src/run/settings.h"

/* Bits of sumac_operand.use. */
enum {
  SUMAC_READ = 0,
  SUMAC_WRITTEN = 1,
  SUMAC_IN_PLACE = 2 /* a written operand that may be exactly the first one */,
  SUMAC_ADDRESS = 4, /* only its start is known, or it is read first, so overlaps go unchecked */
  SUMAC_UPDATED = 8  /* an input and an output that both have this may be exactly the same */
};

struct sumac_operand {
  const char *name;
  const sumac_view *view; /* checked, or absent */
  unsigned use;
  struct sumac_port *port; /* takes the result of the look-up */
};

/* Finds where a checked view with elements lives. Of several mappings it takes the one on the
 * device `preferred`. */
sumac_status sumac_locate_view(const sumac_queue_options *queue, const char *name,
                               const sumac_view *view, int preferred, struct sumac_address *at);

/* The view of a result that the caller gives as a plain pointer. */
static inline sumac_view sumac_result_at(void *result, sumac_type type) {
  sumac_view view = sumac_scalar(result, type);
  view.memory = SUMAC_MEMORY_UNMAPPED;
  return view;
}

/* site->executor comes in as the main input's home, and site->device as any operand's device. */
sumac_status sumac_choose_executor(const sumac_queue_options *queue, struct sumac_site *site);

/* Finds where each operand lives, refuses outputs that overlap themselves or another operand, and
 * chooses the executor from the queue, the environment and the first operand that has elements. An
 * operand that is absent or empty gets no data. No port converts yet. */
sumac_status sumac_place(const sumac_queue *q, const struct sumac_operand *operands, int count,
                         struct sumac_site *site);

/* Logs a planned call on x, if SUMAC_VERBOSE asks for that. */
void sumac_log_call(const char *call, const char *op, const sumac_view *x,
                    const struct sumac_site *site);

/* Where a queue allocates, and runs what has no operand to follow. */
sumac_status sumac_choose_home(const sumac_queue *q, int *home);
