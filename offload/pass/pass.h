/* A shared pass on a device. */
#ifndef SUMAC_OFFLOAD_PASS_PASS_H
#define SUMAC_OFFLOAD_PASS_PASS_H

#include "offload/executor.h"
#include "src/api/many.h"

/* Gives a result for each term, in host memory. Every operand is on the device. */
sumac_status sumac_offload_many(struct sumac_device *device, const struct sumac_pass *pass,
                                double *results);

#endif
