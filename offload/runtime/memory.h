/* A device's memory. */
#pragma once

#include "offload/runtime/scratch.h"

/* These are entries of the executor's table, which describes them. */
void *sumac_device_allocate(int owner, bool pinned, size_t bytes);
void sumac_device_free(int owner, bool pinned, void *data);
sumac_status sumac_device_copy(struct sumac_context *context, struct sumac_address to,
                               struct sumac_address from, size_t bytes);

/* Starts copying a few bytes to the device. `from` is read before it returns. */
sumac_status sumac_upload(struct sumac_device *device, void *to, const void *from, size_t bytes);

/* Starts clearing words within the device's reach. */
sumac_status sumac_clear(struct sumac_device *device, void *to, size_t bytes);

/* These two are done when they return, and pass by the context's stream and any graph. */
sumac_status sumac_upload_aside(struct sumac_device *device, void *to, const void *from,
                                size_t bytes);
sumac_status sumac_clear_aside(struct sumac_device *device, void *to, size_t bytes);
