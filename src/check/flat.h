/* The one fast path. A flat call reads one contiguous array, or a pair, with no option but ddof. It
 * skips the planner, which takes longer than a short array on the CPU and adds a tenth to a short
 * kernel. Anything unusual, every refusal included, is left to the planner. */
#pragma once

#include "src/check/call.h"

/* As a view states it. */
struct sumac_home {
  int32_t memory, device;
};

struct sumac_flat_call {
  sumac_queue *q;
  const sumac_op *op;
  sumac_type type, out_type; /* which the operator gives, or a location's index */
  /* The caller sets `gives`, the inputs (the second only if there is one), count, ddof, out, its
   * size and any value. */
  struct sumac_flat flat;
  /* Once an input is looked up, its home and address say where it is, so that the planner need
   * not ask again. */
  struct sumac_home x, y, out;
};

/* Makes the call and sets *status, or returns false. */
bool sumac_try_flat(struct sumac_flat_call *call, sumac_status *status);

/* The same for a call with views, of which x is given again so that it can state its home. */
bool sumac_try_flat_views(const struct sumac_call *call, sumac_view *x, sumac_status *status);
