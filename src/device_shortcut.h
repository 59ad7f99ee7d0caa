/* The commonest call on a device skips the planner, which would add a tenth to a short kernel: a
 * built-in operator of one input, over one contiguous array there, with its result on the host. */
#ifndef SUMAC_SRC_DEVICE_SHORTCUT_H
#define SUMAC_SRC_DEVICE_SHORTCUT_H

#include <stdbool.h>
#include <sumac/reduce.h>

/* Makes the call and sets *status, or returns false. Anything unusual, every refusal included, is
 * left to the planner. If `out` is an index, `value` (may be NULL) takes the rest of the location.
 */
bool sumac_try_device_shortcut(sumac_queue *q, const sumac_op *op, const sumac_view *x,
                               const sumac_view *out, void *value, sumac_status *status);

#endif
