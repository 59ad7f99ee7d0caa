/* Selection on a device. */
#ifndef SUMAC_OFFLOAD_SELECT_SELECT_H
#define SUMAC_OFFLOAD_SELECT_SELECT_H

#include "offload/executor.h"
#include "src/run/select.h"

enum { SUMAC_OFFLOAD_SELECT_LIMIT = 1 << 30 };

/* For 1 to SUMAC_OFFLOAD_SELECT_LIMIT elements, with every array within the device's reach. */
sumac_status sumac_offload_select(struct sumac_device *device,
                                  const struct sumac_selection *selection, int64_t *count);

#endif
