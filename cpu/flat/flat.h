/* A flat task that is short enough for one call of one kernel. */
#ifndef SUMAC_CPU_FLAT_FLAT_H
#define SUMAC_CPU_FLAT_FLAT_H

#include "src/core/executor.h"

bool sumac_cpu_takes_flat(const struct sumac_flat *flat);
sumac_status sumac_cpu_flat(struct sumac_context *context, const struct sumac_flat *flat);

#endif
