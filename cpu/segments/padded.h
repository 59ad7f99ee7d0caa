/* Short segments, padded to one length and turned into columns. Vectors then go across them, and no
 * branch depends on a length. */
#pragma once

#include "cpu/reduce/fold.h"
#include "cpu/segments/batch.h"

/* Whether the batch suits that. If so, it leaves whole vectors of segments in it. The line has
 * `readable` elements from the batch's first on. */
bool sumac_trim_for_padding(const struct sumac_task *task, struct sumac_segment_batch *batch,
                            int64_t readable);

/* Appends the batch, which is in the room's block, to its accumulators. */
void sumac_fold_padded(const struct sumac_operator *bound, const struct sumac_segment_batch *batch,
                       void *accumulators, struct sumac_fold_room *room);
