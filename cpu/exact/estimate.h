/* Many exact sums at once, each of which would spend most of its time on its long accumulator. */
#pragma once

#include "src/core/executor.h"

/* Has `run` do the reduction, or the segments, with estimates (<sumac/detail/estimate.h>) in place
 * of those. Then it sums again the few whose rounding is in doubt. */
sumac_status sumac_estimate_first(struct sumac_context *context, const struct sumac_task *task,
                                  sumac_status (*run)(struct sumac_context *context,
                                                      const struct sumac_task *task));
