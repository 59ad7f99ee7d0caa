/* The CPU executor, as the rest of the library sees it. Every array is in host memory. */
#ifndef SUMAC_CPU_EXECUTOR_H
#define SUMAC_CPU_EXECUTOR_H

#include "cpu/scratch.h"

bool sumac_cpu_has(enum sumac_isa isa);

/* Fills in the host's side of bound->op for an ISA: the generic kernels, then any overrides.
 * With `in_double`, no kernel rounds to a float on the way. */
void sumac_cpu_bind(struct sumac_operator *bound, enum sumac_isa isa, bool in_double);

/* The fastest fold of an operator that is not exact. */
sumac_fold_kernel *sumac_cpu_fold_kernel(const sumac_op *op, enum sumac_isa isa, bool in_double);

/* Up to this many elements, a flat reduction is one call of its fold kernel. That reads it in
 * several sweeps, which come from memory a tenth slower if they are a power of two apart. */
enum { SUMAC_CPU_SPAN = 15 << 12 };

/* Short rows that are read in one sweep are fastest if their results leave between the reads, this
 * many at a time. It is a multiple of any kernel's unrolling, so each row meets the same code. */
enum { SUMAC_CPU_ROW_PIECE = 128 };

/* One call of a scan kernel takes this much input at most, which stays in the second-level cache
 * between its two readings. */
enum { SUMAC_CPU_SCAN_BYTES = 128 << 10 };

/* The most that a task takes for its partial results. */
enum { SUMAC_CPU_PARTIAL_BYTES = 4 << 20 };

sumac_status sumac_cpu_reduce(const struct sumac_task *task, struct sumac_cpu_scratch *scratch);
sumac_status sumac_cpu_segments(const struct sumac_task *task, struct sumac_cpu_scratch *scratch);
void sumac_cpu_scan(const struct sumac_task *task, struct sumac_cpu_scratch *scratch);
/* Writes the task's outputs from one accumulator for each, in the plan's order. Its initial values
 * enter here. */
void sumac_cpu_finish(const struct sumac_task *task, const void *accumulators,
                      struct sumac_cpu_scratch *scratch);

void sumac_cpu_copy(const struct sumac_copy *copy);

/* The first of offsets[0 .. segments] that is below its predecessor (or 0) or above `length`;
 * -1 if none is. */
int64_t sumac_cpu_find_bad_offset(struct sumac_offsets offsets, int64_t segments, int64_t length);

/* Makes the buffer hold `bytes`, aligned to 64. Its contents do not survive growing. */
sumac_status sumac_host_reserve(struct sumac_buffer *buffer, size_t bytes);

#endif
