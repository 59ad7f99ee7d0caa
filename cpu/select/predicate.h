/* Running a selection's predicate on the CPU. */
#pragma once

#include "src/core/task.h"

/* Writes a flag for each of the task's positions from `begin` up to `end`. */
void sumac_cpu_test_points(const struct sumac_task *task, int64_t begin, int64_t end,
                           uint8_t *flags);
