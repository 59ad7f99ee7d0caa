/* A flat task that is short enough for one call of one kernel. */
#pragma once

#include "src/core/executor.h"

bool sumac_cpu_takes_flat(const struct sumac_flat *flat);
sumac_status sumac_cpu_flat(struct sumac_context *context, const struct sumac_flat *flat);
