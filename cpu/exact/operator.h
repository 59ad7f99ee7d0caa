/* The host's side of the exact operators. */
#pragma once

#include "src/core/operator.h"

/* Fills in the functions that an exact operator's descriptor leaves to the library. They round to
 * bound->op.result_type. */
void sumac_cpu_bind_exact(struct sumac_operator *bound, enum sumac_isa isa);
