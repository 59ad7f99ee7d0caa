/* Quantiles of lines whose keys fit the cache. Short ones are sorted side by side, a line to each
 * lane of the vectors. A longer one is partitioned round pivots until its ranks are found. */
#pragma once

#include "cpu/scratch.h"

sumac_status sumac_answer_whole_lines(struct sumac_cpu_scratch *scratch,
                                      const struct sumac_task *task);
