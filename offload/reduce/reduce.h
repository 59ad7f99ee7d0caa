/* Choosing and launching the kernel of a reduction. */
#ifndef SUMAC_OFFLOAD_REDUCE_REDUCE_H
#define SUMAC_OFFLOAD_REDUCE_REDUCE_H

#include "offload/runtime/launch.h"

sumac_starter sumac_offload_reduce;

bool sumac_offload_takes_flat(const struct sumac_flat *flat);
sumac_status sumac_offload_flat(struct sumac_context *context, const struct sumac_flat *flat);

#endif
