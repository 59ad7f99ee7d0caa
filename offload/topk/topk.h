/* Top-k and bottom-k on a device. */
#ifndef SUMAC_OFFLOAD_TOPK_TOPK_H
#define SUMAC_OFFLOAD_TOPK_TOPK_H

#include "offload/executor.h"
#include "src/core/topk.h"

/* So that the kernels count within a line in 32 bits. */
#define SUMAC_TOPK_LONGEST_LINE (INT64_C(1) << 31)

/* Needs every array of the task within the device's reach. */
sumac_status sumac_offload_topk(struct sumac_device *device, const struct sumac_topk_task *task);

#endif
