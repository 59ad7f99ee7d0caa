/* Top-k of many short lines. Each lane of a vector keeps one line's best elements in order, and an
 * element that beats the last of them is inserted without a branch. */
#pragma once

#include "cpu/scratch.h"
#include "src/core/task.h"

bool sumac_suits_ladders(const struct sumac_task *task);
void sumac_run_ladders(struct sumac_cpu_scratch *scratch, const struct sumac_task *task);
