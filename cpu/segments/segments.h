/* Dealing segments to threads, for reductions and scans. A job takes the segments that start in
 * one window of a line that counts both elements and segments. A huge segment is left for later,
 * when all the threads share it. */
#pragma once

#include "src/core/executor.h"

sumac_starter sumac_cpu_segments;

int64_t sumac_count_windows(const struct sumac_task *task);

/* The first segment that starts in this window or a later one. */
int64_t sumac_first_segment(const struct sumac_task *task, int64_t window);

/* The first huge segment from number `segment` on; the number of segments if there is none. */
int64_t sumac_next_huge_segment(const struct sumac_task *task, int64_t segment);

/* The task of one segment alone, without offsets. */
void sumac_isolate_segment(const struct sumac_task *task, int64_t segment,
                           struct sumac_task *alone);
