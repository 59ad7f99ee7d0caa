/* Choosing and launching the kernel of a reduction. */
#pragma once

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_reduce;

bool sumac_offload_takes_flat(const struct sumac_flat *flat);
sumac_status sumac_offload_flat(struct sumac_context *context, const struct sumac_flat *flat);
