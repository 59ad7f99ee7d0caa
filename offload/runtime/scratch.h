/* A context on a device: its scratch, and the replies that it owes the host. */
#pragma once

#include "offload/runtime/tuning.h"
#include "src/core/executor.h"

enum {
  SUMAC_TICKETS = 1 << 16,
  SUMAC_SHARED_EXACT_SUMS = 1024,
  SUMAC_PARTIAL_BYTES = 3 << 20,
  SUMAC_NODE_BYTES = 2 << 20,
  SUMAC_CONSTANTS = 32,
  SUMAC_CONSTANT_BYTES = 2048,
  SUMAC_REPLY_BYTES = 4096
};

struct sumac_device {
  struct sumac_context context;
  int multiprocessors;
  struct sumac_tuning tuning;

  /* Device memory. Tickets and exact sums are zero between kernels. Partials hold anything. Nodes
   * hold only the tagged words of lookback.h, none with an epoch above this one. */
  uint32_t *tickets;
  sumac_exact *exact_sums;
  void *partials;
  uint64_t *nodes;
  uint32_t epoch;

  /* Pinned host memory, for what a kernel has to tell the host. */
  void *reply;
  int delivery_count;
  struct sumac_delivery {
    void *to;
    size_t offset, size;
  } deliveries[2];

  char *constants_on_device;
  uint64_t clock;
  struct sumac_constant {
    uint64_t last_used;
    size_t size;
    char bytes[SUMAC_CONSTANT_BYTES];
  } constants[SUMAC_CONSTANTS];
};

static inline struct sumac_device *sumac_device_of(struct sumac_context *context) {
  return (struct sumac_device *)context;
}

sumac_status sumac_open_device(int number, struct sumac_context **context);
void sumac_close_device(struct sumac_context *context);
sumac_status sumac_wait_for_device(struct sumac_context *context);

/* Has the wait copy some bytes of the reply, unless the launch failed or `to` is NULL. Gives
 * `launched`. */
sumac_status sumac_expect_reply(struct sumac_device *device, sumac_status launched, void *to,
                                size_t offset, size_t size);

/* A device copy of at most SUMAC_CONSTANT_BYTES, valid for the next few calls of this function.
 * Bytes that are there already are not sent again, so clear any padding. NULL gives NULL. */
sumac_status sumac_device_constant(struct sumac_device *device, const void *bytes, size_t size,
                                   const void **copy);

/* How many nodes of this size there is room for: each word holds four of its bytes. */
static inline int64_t sumac_most_nodes(int64_t size) {
  return SUMAC_NODE_BYTES / ((size + 3) / 4 * 8);
}

/* The flags that carry a fresh epoch, for one launch that publishes nodes. */
sumac_status sumac_device_next_epoch(struct sumac_device *device, int64_t *flags);
