/* Choosing an operator's CPU kernels. */
#pragma once

#include "src/core/operator.h"

/* The one that the settings chose. */
extern enum sumac_isa sumac_cpu_isa;

bool sumac_cpu_has(enum sumac_isa isa);

/* As the table's `bind`: the generic kernels, then any overrides. */
void sumac_cpu_bind(struct sumac_operator *bound, enum sumac_isa isa, bool in_double);
