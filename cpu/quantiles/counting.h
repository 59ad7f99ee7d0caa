/* A round's pass over long lines. Threads that share a line count into censuses of their own. */
#pragma once

#include "cpu/scratch.h"

sumac_status sumac_count_digits(struct sumac_cpu_scratch *scratch, const struct sumac_task *task);

/* Of one of the task's lines. */
struct sumac_search *sumac_search_of_line(const struct sumac_task *task, int64_t line);
struct sumac_census *sumac_census_of_line(const struct sumac_task *task, int64_t line);
