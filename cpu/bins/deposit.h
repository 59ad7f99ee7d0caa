/* Adding a task's elements to its cells, on any number of threads. */
#pragma once

#include "cpu/bins/elements.h"
#include "cpu/scratch.h"

void sumac_deposit_elements(struct sumac_cpu_scratch *scratch, const struct sumac_bin_walk *walk);

/* What reading the elements costs, for sumac_cpu_threads(). Each is as slow as a few doubles. */
static inline int64_t sumac_bin_cost(const struct sumac_task *task) {
  return task->plan.reduced.count * 16;
}
