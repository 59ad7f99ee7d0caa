/* A device's memory. These are entries of the executor's table, which describes them. */
#pragma once

#include "src/core/port.h"

void *sumac_device_allocate(int device, bool pinned, size_t bytes);
void sumac_device_free(int device, bool pinned, void *data);
sumac_status sumac_device_memcpy(struct sumac_address to, struct sumac_address from, size_t bytes);
