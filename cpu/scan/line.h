/* Scanning one long line. It is cut into chunks by its shape alone. Each chunk first finds its own
 * sum, then takes its turn to learn what precedes it, then writes its results. One thread does the
 * same arithmetic as many. Where that rounds, a chunk ends on the very number that the next one
 * starts from, so a running sum of terms that are not negative never falls. */
#pragma once

#include "cpu/scan/room.h"

/* Rows of `width` elements, from `start` on; one row for a segment. */
struct sumac_scan_line {
  const struct sumac_task *task;
  struct sumac_cursor start;
  int64_t width, rows;
  bool continues; /* from task->fold.accumulators, if there are any */
  bool is_last;   /* of the task */
};

/* Scans a line that has elements, and writes its total. With a `team`, it may start threads. */
void sumac_scan_line(const struct sumac_scan_line *line, struct sumac_scan_room *room,
                     struct sumac_cpu_scratch *team);
