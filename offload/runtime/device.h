/* Inside the device executor: a workspace's scratch on one device, and how kernels are sized. */
#ifndef SUMAC_OFFLOAD_RUNTIME_DEVICE_H
#define SUMAC_OFFLOAD_RUNTIME_DEVICE_H

#include "offload/executor.h"

/* One row of the tuning table. */
struct sumac_tuning {
  const char *architecture; /* a prefix of its name */
  int warp_size;
  /* Teams for each multiprocessor. Heavy kernels need many registers: flat ones with a large
   * accumulator or narrow elements, and folds of exact operators or of bands. */
  int flat_teams, heavy_flat_teams, directive_teams, fold_teams, heavy_fold_teams;
};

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
  int number;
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

  struct sumac_buffer buffers[SUMAC_DEVICE_BUFFERS];

  char *constants_on_device;
  uint64_t clock;
  struct sumac_constant {
    uint64_t last_used;
    size_t size;
    char bytes[SUMAC_CONSTANT_BYTES];
  } constants[SUMAC_CONSTANTS];
};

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

/* Sets what all of an operator's kernels take from a task: arrays, arguments, flags and scratch. */
sumac_status sumac_begin_launch(struct sumac_device *device, const struct sumac_task *task,
                                struct sumac_launch *launch);

/* For a kernel that has no plan: points the launch at the task's first initial value. */
void sumac_aim_initial(const struct sumac_task *task, struct sumac_launch *launch);

/* Sends the task's plan and a geometry, and points the launch at them. */
sumac_status sumac_send_layout(struct sumac_device *device, const struct sumac_task *task,
                               const struct sumac_geometry *geometry, struct sumac_launch *launch);

/* Copies just the axes that a space has into a zeroed one, so that equal spaces have equal bytes.
 */
void sumac_copy_space(struct sumac_space *to, const struct sumac_space *from);

struct sumac_tuning sumac_tuning_of(const char *architecture);

/* Facts about a checked device. */
void sumac_device_facts(int number, int *multiprocessors, struct sumac_tuning *tuning);

#endif
