/* Calls that are captured. Each graph has a workspace of its own for as long as it lives, so that
 * no call between its replays or beside them can disturb it. */
#pragma once

#include "src/run/workspace.h"

/* The workspace for a queue's calls in a capture of its stream. */
sumac_status sumac_get_graph_workspace(const sumac_queue *q, const struct sumac_ordering *stream,
                                       uint64_t capture, struct sumac_workspace **workspace);

/* The first failure in a replay of the queue's graphs that has ended, which it clears. */
sumac_status sumac_take_graph_failure(const sumac_queue *q);

/* Its graphs outlive it. */
void sumac_disown_graphs(const sumac_queue *q);
