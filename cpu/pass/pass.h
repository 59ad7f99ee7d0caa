/* A shared pass on the CPU. */
#ifndef SUMAC_CPU_PASS_PASS_H
#define SUMAC_CPU_PASS_PASS_H

#include "cpu/scratch.h"
#include "src/api/many.h"

/* Gives a result for each term. Every operand is in host memory. */
sumac_status sumac_cpu_many(const struct sumac_pass *pass, enum sumac_isa isa,
                            struct sumac_cpu_scratch *scratch, double *results);

#endif
