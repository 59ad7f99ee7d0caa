/* The order of a context's work, and waiting for it. */
#pragma once

#include "offload/runtime/scratch.h"

/* Around each use of the context's stream: makes its CUDA context current, and puts back what that
 * gave. */
void *sumac_turn_to(struct sumac_device *device);
void sumac_turn_back(const struct sumac_device *device, void *previous);

/* Waits for the stream, in between those two. libomptarget launches on streams of its own, so this
 * goes ahead of each use of it too. */
sumac_status sumac_drain_stream(const struct sumac_device *device);

/* Has a launch with one result, and an epoch, write that to the mailbox. */
void sumac_ask_for_result(struct sumac_device *device, const sumac_op *op,
                          struct sumac_launch *launch);

/* Once that launch has started: has the wait copy out two parts of its `size` bytes. */
void sumac_owe_result(struct sumac_device *device, const struct sumac_launch *launch, size_t size,
                      struct sumac_delivery first, struct sumac_delivery second);

/* These are entries of the executor's tables, which describe them. */
sumac_status sumac_wait_for_device(struct sumac_context *context);
sumac_status sumac_device_then(struct sumac_context *context, void (*function)(void *data),
                               void *data, bool checks);
bool sumac_device_is_idle(struct sumac_context *context);
